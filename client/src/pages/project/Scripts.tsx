import { type ComponentProps, useState } from "react";
import { Link } from "wouter";
import { useHistoryState } from "wouter/use-browser-location";
import { scriptPath, undelete, useProject, useVisitors } from "../../api/project";
import { useUser } from "../../api/session";
import { CommentCount } from "../../comments/CommentCount";
import { useAnswer } from "../../project/answers";
import { useDocumentHandle } from "../../project/handle";
import { Deleted } from "../../ui/Deleted";
import { Faces } from "../../ui/Faces";
import { Icon } from "../../ui/Icon";
import { Menu } from "../../ui/Menu";
import { Search } from "../../ui/Search";
import { Some } from "../../ui/Some";
import { Empty } from "../../ui/states";
import { Tally } from "../../ui/Tally";
import { attempt } from "../../ui/toast";
import { matches } from "../../ui/words";
import { askForNewScript, moveScript, scriptActions } from "./scriptActions";

const takeFocus = (link: HTMLElement | null): void => link?.focus();

/** The project's scripts, in the order in which they run. */
export function Scripts() {
  const project = useProject();
  const handle = useDocumentHandle();
  const user = useUser();
  const others = useVisitors().filter(({ id }) => id !== user.id);
  const groups = useAnswer(project.id, "problems", {}).data?.groups;
  const problems = new Map(groups?.map((found) => [found.script, found.diagnostics]));
  const cameFrom = useHistoryState<{ script?: string } | null>()?.script;
  const [typed, setTyped] = useState("");
  const draggable = useDragToReorder();
  const shown = [...project.scripts.entries()].filter(([, { name }]) => matches(name, typed));
  return (
    <>
      <div className="line-up">
        <div className="wide">
          <h2>Scripts</h2>
          {project.scripts.length > 0 && <small>They run from the top.</small>}
        </div>
        {project.canEdit && (
          <button type="button" className="button primary" onClick={() => askForNewScript(project.id)}>
            <Icon name="plus" /> New script
          </button>
        )}
      </div>
      <Search label="Search scripts" among={project.scripts.length} value={typed} onChange={setTyped} />
      <Some
        items={shown}
        first={Math.max(100, shown.findIndex(([, { id }]) => id === cameFrom) + 1)}
        className="choices-list script-list"
      >
        {([index, script]) => (
          <li key={script.id} {...(project.canEdit && draggable(index))}>
            <Link href={scriptPath(project.id, script.id)} ref={script.id === cameFrom ? takeFocus : undefined}>
              <Icon name="script" />
              <span className="wide">{script.name}</span>
              <CommentCount script={script.id} />
              <Tally diagnostics={problems.get(script.id)} />
              <Faces people={others.filter((person) => person.script === script.id)} />
            </Link>
            {project.canEdit && (
              <Menu label={`Actions for ${script.name}`} actions={scriptActions(handle, project, script, index)} />
            )}
          </li>
        )}
      </Some>
      {shown.length === 0 && (
        <Empty title={typed ? "No script has that name" : "No scripts yet"}>
          <p>
            A script tells objects what to do: WHEN something happens, THEN do this.{" "}
            {project.canEdit ? "Press “New script” to write one." : "They show up here as soon as an editor makes one."}
          </p>
        </Empty>
      )}
      {project.canEdit && (
        <Deleted
          title="Deleted scripts"
          items={project.deleted_scripts}
          restore={(id) => undelete(project.id, `scripts/${id}`)}
        />
      )}
    </>
  );
}

/** Gives the props that let a row be dragged to another place. The row's menu does the same by key or touch. */
function useDragToReorder(): (index: number) => ComponentProps<"li"> {
  const project = useProject();
  const [drag, setDrag] = useState<{ id: string; over: number }>();
  const from = project.scripts.findIndex(({ id }) => id === drag?.id);
  const script = project.scripts[from];
  return (index) => ({
    className: drag?.over === index && index !== from ? (index < from ? "drop-before" : "drop-after") : undefined,
    onDragStart: () => setDrag({ id: project.scripts[index]?.id ?? "", over: index }),
    onDragEnd: () => setDrag(undefined),
    onDragOver(event) {
      if (!drag) return;
      event.preventDefault();
      if (drag.over !== index) setDrag({ ...drag, over: index });
    },
    onDrop(event) {
      event.preventDefault();
      if (script && index !== from) attempt(() => moveScript(project, script, index));
    },
  });
}
