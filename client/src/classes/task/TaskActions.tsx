import { useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { Link } from "wouter";
import { api, queryClient, type Schemas } from "../../api/client";
import { useProject } from "../../api/project";
import { projectQuery, registryQuery } from "../../api/queries";
import { Icon } from "../../ui/Icon";
import { attempt } from "../../ui/toast";
import { changeWork, inAssignment, namesOf, taskQuery, type Work, wallQuery } from "../queries";
import { lowerHand, useMarking, visit, watching } from "./visiting";

type Task = Schemas["Task"];

/** The header's buttons in a class's project. */
export function TaskActions() {
  const task = useQuery(taskQuery(useProject().id)).data;
  const isMarking = useMarking(task?.work);
  if (!task) return null;
  if (task.class.role === "student") return <StudentActions task={task} />;
  const [section, label] = !task.work ? ["/setup", "Assignment"] : isMarking ? ["/marks", "Marks"] : ["", "Wall"];
  const back = (
    <Link href={`/assignments/${task.assignment.id}${section}`} className="button">
      {label}
    </Link>
  );
  if (!task.work) return back;
  return (
    <div className="visiting">
      {back}
      <Stepper task={task} work={task.work} />
    </div>
  );
}

/** The way back from a class's project. */
export function ClassCrumb() {
  const group = useQuery(taskQuery(useProject().id)).data?.class;
  return (
    <Link href={group ? `/classes/${group.id}` : "/classes"} className="crumb">
      {group?.name ?? "Class"}
    </Link>
  );
}

function StudentActions({ task }: { task: Task }) {
  const raised = task.work?.hand_raised_at != null;
  const toggle = (): Promise<unknown> =>
    changeWork(
      api.PUT("/assignments/{assignment}/hand", { ...inAssignment(task.assignment.id), body: { raised: !raised } }),
    );
  if (task.class.archived_at !== null) return null;
  const label = raised ? "Lower hand" : "Raise hand";
  return (
    <button
      type="button"
      className={raised ? "button hand raised" : "button hand"}
      aria-label={label}
      onClick={() => attempt(toggle)}
    >
      <Icon name="hand" /> <span>{label}</span>
    </button>
  );
}

/** By the sign or, for keyboards on which it takes two keys, by the place. */
const STEPS: Partial<Record<string, number>> = { "]": 1, "[": -1, BracketRight: 1, BracketLeft: -1 };

function Stepper({ task: { assignment, class: group }, work }: { task: Task; work: Work }) {
  const tiles = useQuery(wallQuery(assignment.id, 10)).data?.tiles.filter((tile) => tile.project) ?? [];
  const isCopy = useProject().id === work.project;
  const [onlyLooks, purpose] = [watching.use(), useMarking(work) ? "marking" : "watching"] as const;
  const at = tiles.findIndex((tile) => tile.project === work.project);
  const step = (by: number): void => {
    const tile = tiles.at((at + by) % tiles.length);
    if (tile) attempt(() => visit(tile, purpose));
  };
  const next = tiles[at + 1]?.project;
  useEffect(() => {
    if (!next) return;
    queryClient.prefetchQuery(projectQuery(next));
    queryClient.prefetchQuery(registryQuery(next));
    queryClient.prefetchQuery(taskQuery(next));
  }, [next]);
  useEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      const by = STEPS[event.key] ?? STEPS[event.code];
      const target = event.composedPath()[0] as HTMLElement;
      const isTyping = target.isContentEditable || target.closest("dialog, :is(input, textarea):read-write");
      if (!by || isTyping || event.metaKey || event.ctrlKey !== event.altKey) return;
      event.preventDefault();
      step(by);
    };
    // Before the editor, to which any sign starts a search for a block.
    addEventListener("keydown", onKey, { capture: true });
    return () => removeEventListener("keydown", onKey, { capture: true });
  });
  return (
    <>
      <nav className="stepper" aria-label="Students">
        <button
          type="button"
          aria-label="Previous student"
          title="Previous student: ["
          data-repeats
          onClick={() => step(-1)}
        >
          <Icon name="fold" />
        </button>
        <b role="status" title={namesOf(work)}>
          {namesOf(work)}
        </b>
        <button type="button" aria-label="Next student" title="Next student: ]" data-repeats onClick={() => step(1)}>
          <Icon name="fold" />
        </button>
      </nav>
      {work.hand_raised_at !== null && (
        <button
          type="button"
          className="button hand raised"
          aria-label="Lower hand"
          title="Lower their hand"
          onClick={() => attempt(() => lowerHand(assignment.id, work))}
        >
          <Icon name="hand" />
        </button>
      )}
      {isCopy && group.archived_at === null && (
        <button type="button" className="button" onClick={() => watching.set(!onlyLooks)}>
          {onlyLooks ? "Join in" : "Just watch"}
        </button>
      )}
    </>
  );
}
