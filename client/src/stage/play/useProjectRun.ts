import { useProject } from "../../api/project";
import { usePlayable } from "../../project/playable";
import { baseOf } from "../art/uploads";
import { useStage } from "../paths";
import type { Run } from "./run";
import { usePrefetch } from "./usePrefetch";
import { usePrivateRun, useRemoteRun } from "./useRun";

export type Mode = "alone" | "together";

/** The open project's game, with each edit as it is made, for as long as there is a mode. */
export function useProjectRun(mode: Mode | undefined, scene?: string): Run | undefined {
  const { id } = useProject();
  const place = { base: baseOf(id), scene };
  usePrefetch(place.base, useStage(id)?.uploads);
  const { playable, error } = usePlayable(id, mode === "alone");
  const own = usePrivateRun(mode === "alone" ? { ...place, playable, error: error?.message } : undefined);
  const shared = useRemoteRun(mode === "together" ? { ...place, together: true } : undefined);
  return own ?? shared;
}
