import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { navigate } from "wouter/use-browser-location";
import type { Schemas } from "../../api/client";
import { queryClient } from "../../api/client";
import { createScript, scriptPath } from "../../api/project";
import type { Project } from "../../api/queries";
import { CodeEditor } from "../../code";
import { type Marked, markRefusal } from "../../code/marks";
import type { Category } from "../../model/registry";
import { Card } from "../../ui/Card";
import { Dialog } from "../../ui/Dialog";
import { Form, Input, type Read } from "../../ui/Form";
import { Icon } from "../../ui/Icon";
import { Menu } from "../../ui/Menu";
import { attempt, toast } from "../../ui/toast";
import { type Assignment, assignmentQuery, changeAssignment, checksQuery } from "../queries";
import { Verdict } from "../task/Outcomes";
import { ReadyCheck } from "./ReadyCheck";

type Check = Schemas["TextCheck"];

interface Props {
  assignment: Assignment;
  starter: Project;
  categories: Category[];
}

const EXAMPLE: Check = {
  name: "",
  prose: 'hold("right");\nrun(60);\nif (wbget(world, "score") < 1) fail("The score is still 0.");\n',
};

async function openBlockChecks({ id, scripts }: Project): Promise<void> {
  const existing = scripts.find(({ name }) => name.toLowerCase() === "checks");
  navigate(scriptPath(id, existing?.id ?? (await createScript(id, "checks"))));
}

export function Checks({ assignment: { id, checks }, starter, categories }: Props) {
  const outcomes = useQuery(checksQuery(starter.id)).data ?? [];
  const [editing, setEditing] = useState<Check | "ready">();
  const save = (checks: Check[]): Promise<unknown> => changeAssignment(id, { checks });
  const remove = async (check: Check): Promise<void> => {
    await save(checks.filter((other) => other !== check));
    toast(`Deleted “${check.name}”.`, async () => {
      // The other checks may have been changed since.
      const now = await queryClient.fetchQuery(assignmentQuery(id));
      if (
        now.checks.some(({ name }) => name === check.name) &&
        !checks.some((other) => other !== check && other.name === check.name)
      )
        throw new Error(`There is a new check called “${check.name}”, so nothing was undone.`);
      await save(now.checks.toSpliced(checks.indexOf(check), 0, check));
    });
  };
  const close = (): void => setEditing(undefined);
  const inBlocks = { label: "Edit in blocks", run: () => openBlockChecks(starter) };
  return (
    <Card
      title="Checks"
      about="Students see these pass as they work. Below is how the starter does, so most should not pass yet."
    >
      <ul className="rows">
        {outcomes.map((outcome, index) => {
          const check = checks[index];
          const actions = check && [
            { label: "Edit", run: () => setEditing(check) },
            { label: "Delete", danger: true, run: () => remove(check) },
          ];
          return (
            // biome-ignore lint/suspicious/noArrayIndexKey: two checks in blocks may have one name
            <li key={index}>
              <Verdict outcome={outcome} />
              <Menu label={`Actions for ${outcome.name}`} actions={actions ?? [inBlocks]} />
            </li>
          );
        })}
      </ul>
      <div className="line-up">
        <button type="button" className="button" onClick={() => setEditing("ready")}>
          <Icon name="plus" /> Add a ready check
        </button>
        <button type="button" className="button" onClick={() => attempt(inBlocks.run)}>
          <Icon name="script" /> Write in blocks
        </button>
        <button type="button" className="button" onClick={() => setEditing(EXAMPLE)}>
          <Icon name="text" /> Write in text
        </button>
      </div>
      {editing === "ready" && (
        <ReadyCheck starter={starter} categories={categories} add={(check) => save([...checks, check])} close={close} />
      )}
      {typeof editing === "object" && (
        <TextCheck
          check={editing}
          save={(written) =>
            save(
              editing === EXAMPLE
                ? [...checks, written]
                : checks.map((old) => (old.name === editing.name ? written : old)),
            )
          }
          close={close}
        />
      )}
    </Card>
  );
}

function TextCheck({ check, save, close }: { check: Check; save(check: Check): Promise<unknown>; close(): void }) {
  const [prose, setProse] = useState(check.prose);
  const [marked, setMarked] = useState<Marked>();
  const submit = async (read: Read): Promise<void> => {
    try {
      await save({ name: read("name"), prose });
      close();
    } catch (error) {
      const refusal = markRefusal(prose, error);
      setMarked(refusal);
      throw refusal ? new Error("Mend the text, then save it again.") : error;
    }
  };
  return (
    <Dialog title="A check in text" onClose={close}>
      <Form submit="Save check" run={submit} onCancel={close}>
        <Input label="Name" name="name" help="Students see it." defaultValue={check.name} required />
        <div className="check-text">
          <CodeEditor
            label="The check’s text"
            text={prose}
            marked={marked}
            onChange={setProse}
            onSubmit={() => document.querySelector(".check-text")?.closest("form")?.requestSubmit()}
          />
        </div>
        <small>
          It passes unless it calls <code>fail("why")</code>. Play with <code>run</code>, <code>press</code>,{" "}
          <code>hold</code>, <code>place</code> and <code>tell_all</code>. Look with <code>wbget</code>,{" "}
          <code>x_of</code>, <code>count_of</code>, <code>said</code>, <code>uses</code> and <code>errors</code>.
        </small>
      </Form>
    </Dialog>
  );
}
