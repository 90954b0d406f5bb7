import { useEffect, useState } from "react";
import { createStore } from "../../ui/store";
import { RemoteLink } from "./remote";
import { hold, Run } from "./run";

export interface RunOptions {
  /** The address under which `/play` and `/uploads` are. */
  base: string;
  together?: boolean;
  scene?: string;
}

/** The person's own choice, which outlasts a run. */
export const soundOff = createStore(false);

/** A run for as long as there are options, and a new one whenever they change. */
export function useRun(options: RunOptions | undefined): Run | undefined {
  const { base, together = false, scene = "" } = options ?? {};
  const [run, setRun] = useState<Run>();
  useEffect(() => {
    const path = `${base}/play?${new URLSearchParams({ together: String(together), scene })}`;
    const started = base ? new Run(base, (listener) => new RemoteLink(path, listener), together) : undefined;
    setRun(started);
    return () => started?.close();
  }, [base, together, scene]);

  const [isOff, held] = [soundOff.use(), hold.use()];
  const muted = isOff || held.muted;
  useEffect(() => run?.mute(muted), [run, muted]);
  return run;
}
