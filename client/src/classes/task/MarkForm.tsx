import { api } from "../../api/client";
import { useDraft } from "../../local/drafts";
import { Form, Input, TextArea } from "../../ui/Form";
import { toast } from "../../ui/toast";
import { changeWork, inWork, namesOf, type Work } from "../queries";

type Assessment = Pick<Work, "mark" | "feedback">;

interface Props {
  assignment: string;
  work: Work;
  onClose?(): void;
}

export const MarkForm = (props: Props) => <Fields key={props.work.members[0]?.id} {...props} />;

function Fields({ assignment, work, onClose }: Props) {
  const [draft, setDraft] = useDraft<Assessment>(`${assignment}/mark/${work.members[0]?.id}`);
  const body = draft ?? { mark: work.mark, feedback: work.feedback };
  const field = (name: keyof Assessment) => ({
    value: body[name],
    onChange({ target }: { target: { value: string } }) {
      const typed = { ...body, [name]: target.value };
      setDraft(typed.mark === work.mark && typed.feedback === work.feedback ? undefined : typed);
    },
  });
  const send = async (): Promise<void> => {
    await changeWork(
      api.PUT("/assignments/{assignment}/students/{username}/feedback", { ...inWork(assignment, work), body }),
    );
    setDraft(undefined);
    toast(`Returned to ${namesOf(work)}.`);
    onClose?.();
  };
  return (
    <Form submit={work.returned_at === null ? "Return to student" : "Return again"} run={send} onCancel={onClose}>
      <Input label="Mark" maxLength={100} {...field("mark")} />
      <TextArea label="Feedback" help="They see both once you return the work." rows={3} {...field("feedback")} />
    </Form>
  );
}
