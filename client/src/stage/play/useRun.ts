import { useEffect, useState } from "react";
import { createStore } from "../../ui/store";
import { Run, type RunOptions } from "./run";

export interface Hold {
  paused?: boolean;
  muted?: boolean;
}

/** Holds every game on this page, as a teacher may. */
export const hold = createStore<Hold>({});

/** The person's own choice, which outlasts a run. */
export const soundOff = createStore(false);

/** A run for as long as there are options, and a new one whenever they change. */
export function useRun(options: RunOptions | undefined, own: Hold = {}): Run | undefined {
  const { base, together, scene } = options ?? {};
  const [run, setRun] = useState<Run>();
  useEffect(() => {
    const started = base ? new Run({ base, together, scene }) : undefined;
    setRun(started);
    return () => started?.close();
  }, [base, together, scene]);

  const held = hold.use();
  const [paused, muted] = [own.paused || held.paused, soundOff.use() || own.muted || held.muted];
  useEffect(() => run?.mute(Boolean(muted)), [run, muted]);
  useEffect(() => {
    if (!paused) return;
    run?.send({ type: "pause", paused: true });
    return () => run?.send({ type: "pause", paused: false });
  }, [run, paused]);
  return run;
}
