import { api } from "../../api/client";
import { Form, Input, type Read, TextArea } from "../../ui/Form";
import { toast } from "../../ui/toast";
import { changeWork, inWork, namesOf, type Work } from "../queries";

/** What has been typed and not returned yet, by student, so that stepping to the next one loses nothing. */
const drafts = new Map<string, string>();

export function MarkForm({ assignment, work, onReturned }: { assignment: string; work: Work; onReturned?(): void }) {
  const keyOf = (name: string): string => `${assignment} ${work.members[0]?.id} ${name}`;
  const field = (name: "mark" | "feedback") => ({
    name,
    defaultValue: drafts.get(keyOf(name)) ?? work[name],
    onChange: ({ target }: { target: { value: string } }) => drafts.set(keyOf(name), target.value),
  });
  const send = async (read: Read): Promise<void> => {
    const body = { mark: read("mark"), feedback: read("feedback") };
    await changeWork(
      api.PUT("/assignments/{assignment}/students/{username}/feedback", { ...inWork(assignment, work), body }),
    );
    for (const name of Object.keys(body)) drafts.delete(keyOf(name));
    toast(`Returned to ${namesOf(work)}.`);
    onReturned?.();
  };
  return (
    <Form submit={work.returned_at === null ? "Return" : "Return again"} run={send}>
      <Input label="Mark" maxLength={100} {...field("mark")} />
      <TextArea label="Feedback" rows={3} {...field("feedback")} />
    </Form>
  );
}
