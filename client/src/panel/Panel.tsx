import { useEffect, useLayoutEffect } from "react";
import { useProject } from "../api/project";
import { CommentCount } from "../comments/CommentCount";
import { wish } from "../comments/threads";
import { useEditor } from "../editor";
import { useDraftNames } from "../local/drafts";
import { useAnswer } from "../project/answers";
import { Boundary, lazy } from "../ui/states";
import { type Tab, Tabs } from "../ui/Tabs";
import { chosenTab } from "./chosenTab";
import { Find } from "./Find";
import { Problems } from "./Problems";
import { Prose, ProseEditing } from "./prose/Prose";
import { StageTab } from "./stage/StageTab";
import "./panel.css";

const Comments = lazy(() => import("../comments/Comments"));

export function showComments(wanted: "read" | "write"): void {
  wish.set(wanted);
  chosenTab.set("comments");
}

const TABS: Tab[] = [
  { id: "stage", label: "Stage", content: <StageTab /> },
  { id: "prose", label: "Prose", content: <Prose /> },
  { id: "problems", label: <ProblemsLabel />, content: <Problems /> },
  { id: "comments", label: <CommentsLabel />, content: <Comments /> },
  { id: "find", label: "Find", content: <Find /> },
];

const TaskPanel = lazy(() => import("../classes/task/TaskPanel"));
const TASK: Tab = { id: "task", label: "Task", content: <TaskPanel /> };

/** By then the script and the compiler have come, on most networks. */
const PREFETCH_AFTER_MS = 5000;

/** The editor's right-hand panel. */
export function Panel() {
  // Text that was typed and not applied must not be forgotten behind another tab.
  const hasTyped = useDraftNames(`${useEditor().scriptId}/text`).length > 0;
  useLayoutEffect(() => {
    if (hasTyped && !chosenTab.get()) chosenTab.set("prose");
  }, [hasTyped]);
  const { assignment, canEdit } = useProject();
  // The text editor is big and seldom needed at once, but must be there if the network goes.
  useEffect(() => {
    const timer = canEdit ? setTimeout(ProseEditing.preload, PREFETCH_AFTER_MS) : undefined;
    return () => clearTimeout(timer);
  }, [canEdit]);
  return (
    <div className={assignment ? "side-panel plain with-task" : "side-panel plain"}>
      <Boundary>
        <Tabs
          label="Side panel"
          tabs={assignment ? [TASK, ...TABS] : TABS}
          chosen={chosenTab.use()}
          onChoose={chosenTab.set}
        />
      </Boundary>
    </div>
  );
}

function CommentsLabel() {
  return (
    <>
      Comments <CommentCount script={useEditor().scriptId} brief />
    </>
  );
}

function ProblemsLabel() {
  const { data, error } = useAnswer(useProject().id, "problems_of", { key: useEditor().scriptId });
  const own = data ?? [];
  return (
    <>
      Problems{" "}
      {!data && error && (
        <span className="badge error" role="img" aria-label="could not be checked">
          ?
        </span>
      )}
      {own.length > 0 && (
        <span className={`badge ${own.some(({ severity }) => severity === "error") ? "error" : "hint"}`}>
          {own.length}
        </span>
      )}
    </>
  );
}
