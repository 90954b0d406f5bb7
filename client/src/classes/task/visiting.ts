import { navigate } from "wouter/use-browser-location";
import { api, queryClient } from "../../api/client";
import { scriptPath, useProject } from "../../api/project";
import { projectQuery } from "../../api/queries";
import { createStore } from "../../ui/store";
import { changeWork, inWork, type Tile, type Work } from "../queries";

/** Whether the teacher only looks at students' work, so that a slip of the hand changes nothing. */
export const watching = createStore(false);

/** Whether stepping goes through what was handed in, rather than through the copies. */
const marking = createStore(false);

/** It always does in a hand-in, which a reload may open without the Marks page. */
export function useMarking(work: Work | null | undefined): boolean {
  const { id } = useProject();
  return marking.use() || Boolean(work && work.project !== id);
}

/** The script that the student edited last. */
export const pathOf = ({ project, script }: Tile): string =>
  project && script ? scriptPath(project, script) : `/projects/${project}`;

/** Opens a project at the script with this name, or else at its first. */
export async function openProject(id: string, scriptName?: string): Promise<void> {
  const { scripts } = await queryClient.fetchQuery(projectQuery(id));
  const script = scripts.find(({ name }) => name === scriptName) ?? scripts[0];
  navigate(script ? scriptPath(id, script.id) : `/projects/${id}`);
}

export async function visit(tile: Tile, purpose: "marking" | "watching"): Promise<void> {
  const [handedIn] = tile.hand_ins;
  marking.set(purpose === "marking");
  watching.set(true);
  if (purpose === "marking" && handedIn) await openProject(handedIn.project, tile.thumbnail?.name);
  else navigate(pathOf(tile));
}

export const lowerHand = (assignment: string, work: Work): Promise<unknown> =>
  changeWork(api.DELETE("/assignments/{assignment}/students/{username}/hand", inWork(assignment, work)));

/** For a link on the wall. */
export function beginWatching(): void {
  marking.set(false);
  watching.set(true);
}
