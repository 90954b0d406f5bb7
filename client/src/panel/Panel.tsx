import { useQuery } from "@tanstack/react-query";
import { useLayoutEffect } from "react";
import { useProject } from "../api/project";
import { problemsQuery } from "../api/queries";
import { CommentCount } from "../comments/CommentCount";
import { wish } from "../comments/threads";
import { useEditor } from "../editor";
import { useDraftNames } from "../local/drafts";
import { Boundary, lazy } from "../ui/states";
import { type Tab, Tabs } from "../ui/Tabs";
import { chosenTab } from "./chosenTab";
import { Find } from "./Find";
import { Problems } from "./Problems";
import { Prose } from "./prose/Prose";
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

/** The editor's right-hand panel. */
export function Panel() {
  // Text that was typed and not applied must not be forgotten behind another tab.
  const hasTyped = useDraftNames(`${useEditor().scriptId}/text`).length > 0;
  useLayoutEffect(() => {
    if (hasTyped && !chosenTab.get()) chosenTab.set("prose");
  }, [hasTyped]);
  const { assignment } = useProject();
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
  const own = useQuery(problemsQuery(useProject().id, useEditor().scriptId)).data?.[0]?.diagnostics ?? [];
  return (
    <>
      Problems{" "}
      {own.length > 0 && (
        <span className={`badge ${own.some(({ severity }) => severity === "error") ? "error" : "hint"}`}>
          {own.length}
        </span>
      )}
    </>
  );
}
