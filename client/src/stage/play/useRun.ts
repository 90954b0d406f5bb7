import { useEffect, useState } from "react";
import { createStore } from "../../ui/store";
import { hold, Run, type RunOptions } from "./run";

/** The person's own choice, which outlasts a run. */
export const soundOff = createStore(false);

/** A run for as long as there are options, and a new one whenever they change. */
export function useRun(options: RunOptions | undefined): Run | undefined {
  const { base, together, scene } = options ?? {};
  const [run, setRun] = useState<Run>();
  useEffect(() => {
    const started = base ? new Run({ base, together, scene }) : undefined;
    setRun(started);
    return () => started?.close();
  }, [base, together, scene]);

  const [isOff, held] = [soundOff.use(), hold.use()];
  const muted = isOff || held.muted;
  useEffect(() => run?.mute(muted), [run, muted]);
  return run;
}
