import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { $api, api, type Schemas } from "../../api/client";
import { useProject } from "../../api/project";
import { inProject } from "../../api/queries";
import { useEditor } from "../../editor";
import { ask } from "../../ui/Dialog";
import { Note } from "../../ui/Form";
import { Loaded } from "../../ui/states";
import { attempt, toast } from "../../ui/toast";
import { count, showTime } from "../../ui/words";
import { changeWork, checksQuery, inAssignment, namesOf, taskQuery, type Work } from "../queries";
import { Feedback } from "./Feedback";
import { Instructions } from "./Instructions";
import { MarkForm } from "./MarkForm";
import { Outcomes } from "./Outcomes";
import { openProject } from "./visiting";

/** The editor's tab for the assignment that the project belongs to. */
export default function TaskPanel() {
  return <Loaded query={useQuery(taskQuery(useProject().id))}>{(task) => <Task task={task} />}</Loaded>;
}

function Task({ task: { assignment, work, class: group } }: { task: Schemas["Task"] }) {
  const { id } = useProject();
  const teaches = group.role === "teacher";
  const isActive = group.archived_at === null;
  const frozen = work?.hand_ins.find(({ project }) => project === id);
  return (
    <div className="task">
      {frozen && <Note tone="hint">This is what was handed in on {showTime(frozen.at)}.</Note>}
      {!work && (
        <Note tone="hint">
          <p>
            This is the starter. To make a check, give a sentence the block <b>Check</b> as its WHEN. In its THEN,{" "}
            <b>Run the game</b> and <b>Expect</b> something. Students get its result, not its blocks.
          </p>
        </Note>
      )}
      {work && !teaches && <Feedback work={work} />}
      {assignment.gallery && !teaches && (
        <Link href={`/assignments/${assignment.id}/gallery`} className="button">
          Play the class’s games
        </Link>
      )}
      <Outcomes />
      {work && teaches && isActive && <MarkForm assignment={assignment.id} work={work} />}
      {work && <HandIns work={work} />}
      {work && !teaches && work.members.length > 1 && <small>Your group: {namesOf(work)}</small>}
      {assignment.instructions && <h2>What to do</h2>}
      {assignment.instructions && <Instructions text={assignment.instructions} />}
      {work && !teaches && !frozen && isActive && <HandInBar assignment={assignment} work={work} />}
    </div>
  );
}

function HandIns({ work }: { work: Work }) {
  const { id, scripts } = useProject();
  const { scriptId } = useEditor();
  const open = (project: string) => () =>
    attempt(() => openProject(project, scripts.find((script) => script.id === scriptId)?.name));
  return (
    <ul className="hand-ins">
      {work.project && work.project !== id && (
        <li>
          <button type="button" onClick={open(work.project)}>
            Go to the work as it is now
          </button>
        </li>
      )}
      {work.hand_ins
        .filter(({ project }) => project !== id)
        .map(({ project, at, late }, index) => (
          <li key={project}>
            <button type="button" onClick={open(project)}>
              Handed in {showTime(at)}
            </button>
            {late && <span className="badge hint">Late</span>}
            {index === 0 && <Unread project={project} />}
          </li>
        ))}
    </ul>
  );
}

/** A teacher comments on what was handed in, where its makers would not look. */
function Unread({ project }: { project: string }) {
  const counts = $api.useQuery("get", "/projects/{project}/comments", inProject(project), { refetchInterval: 15_000 });
  const unread = counts.data?.reduce((sum, script) => sum + script.unread, 0);
  return unread ? <span className="badge unread">{count(unread, "new comment")}</span> : null;
}

function HandInBar({ assignment, work }: { assignment: Schemas["Assignment"]; work: Work }) {
  const { whenSaved } = useEditor();
  const failing = useQuery(checksQuery(useProject().id)).data?.filter(({ passed }) => !passed).length;
  const label = work.hand_ins.length > 0 ? "Hand in again" : "Hand in";
  const confirm = (): void =>
    ask({
      title: `Hand in “${assignment.name}”?`,
      body: (
        <>
          <p>Your teacher gets your work as it is now. You can keep going, and hand it in again later.</p>
          {failing ? <Note tone="hint">You still have {count(failing, "check")} to pass.</Note> : null}
        </>
      ),
      submit: "Hand in",
      async run() {
        await whenSaved();
        await changeWork(api.POST("/assignments/{assignment}/hand-in", inAssignment(assignment.id)));
        toast("Handed in. Well done!");
      },
    });
  return (
    <div className="hand-in-bar">
      <small className="wide">{assignment.due_at !== null && `Due ${showTime(assignment.due_at)}`}</small>
      <button type="button" className="button primary" onClick={confirm}>
        {label}
      </button>
    </div>
  );
}
