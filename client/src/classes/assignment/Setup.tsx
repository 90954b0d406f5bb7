import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { navigate } from "wouter/use-browser-location";
import { api, change } from "../../api/client";
import { projectQuery, registryQuery } from "../../api/queries";
import { useDraft } from "../../local/drafts";
import { Card } from "../../ui/Card";
import { ask } from "../../ui/Dialog";
import { Form, Input, Note, type Read, TextArea } from "../../ui/Form";
import { Menu } from "../../ui/Menu";
import { toast } from "../../ui/toast";
import { type Assignment, changeAssignment, inAssignment } from "../queries";
import { Checks } from "./Checks";
import { Groups } from "./Groups";
import { Palette } from "./Palette";

/** As a `datetime-local` field holds it. */
const localTime = (time: number): string =>
  new Date(time - new Date(time).getTimezoneOffset() * 60_000).toISOString().slice(0, 16);

const askToDelete = (assignment: Assignment): void =>
  ask({
    title: `Delete “${assignment.name}”?`,
    body: <p>Its instructions, its checks and its copy of the starter go for good.</p>,
    submit: "Delete",
    danger: true,
    async run() {
      await change(
        api.DELETE("/assignments/{assignment}", inAssignment(assignment.id)),
        "/classes/{class}/assignments",
      );
      navigate(`/classes/${assignment.class}`);
    },
  });

export default function Setup({ assignment }: { assignment: Assignment }) {
  const { id, name, instructions, due_at } = assignment;
  const starterId = assignment.starter ?? "";
  const starter = useQuery({ ...projectQuery(starterId), staleTime: 0 }).data;
  const categories = useQuery({ ...registryQuery(starterId), staleTime: 0 }).data?.categories;
  const offered = categories?.filter((category) => category.id !== "checks");
  const [draft, setDraft] = useDraft<string>(`${id}/instructions`);
  const save = async (read: Read): Promise<void> => {
    const due_at = read("due") ? new Date(read("due")).getTime() : null;
    await changeAssignment(id, { name: read("name"), instructions: read("instructions"), due_at });
    setDraft(undefined);
    toast(assignment.hidden ? "Saved." : "Saved. Students see it at once.");
  };
  const menu = (
    <Menu
      label="Assignment actions"
      actions={[
        !assignment.hidden && { label: "Hide from students", run: () => changeAssignment(id, { hidden: true }) },
        { label: "Delete assignment", danger: true, run: () => askToDelete(assignment) },
      ]}
    />
  );
  return (
    <div className="with-aside">
      <div className="stack">
        <Card title="The task" action={menu}>
          <Form submit="Save" run={save}>
            <Input label="Name" name="name" defaultValue={name} required />
            <TextArea
              label="Instructions"
              name="instructions"
              help="Students see these beside the editor. Start a line with # for a heading or - for a list, and put ** round bold words."
              rows={9}
              value={draft ?? instructions}
              onChange={({ target }) => setDraft(target.value === instructions ? undefined : target.value)}
            />
            {draft !== undefined && <Note tone="hint">These instructions are not saved yet.</Note>}
            <Input
              label="Due"
              name="due"
              type="datetime-local"
              help="Work that comes later is marked as late."
              defaultValue={due_at === null ? "" : localTime(due_at)}
            />
          </Form>
        </Card>
        {starter && offered && <Checks assignment={assignment} starter={starter} categories={offered} />}
      </div>
      <div className="stack">
        <Card title="Starter" about="Each student or group gets a copy, as it is when they start.">
          <Link href={`/projects/${starterId}`} className="button">
            Edit the starter
          </Link>
        </Card>
        {offered && <Palette assignment={assignment} categories={offered} />}
        <Groups assignment={id} />
      </div>
    </div>
  );
}
