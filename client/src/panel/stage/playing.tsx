import { createContext, type ReactNode, use, useEffect, useMemo, useState } from "react";
import { useSearchParams } from "wouter";
import type { Run } from "../../stage/play/run";
import { type Mode, useProjectRun } from "../../stage/play/useProjectRun";

/** The game beside the editor. It carries on from one script to the next, and whichever tab is chosen. */
interface Playing {
  run?: Run;
  mode?: Mode;
  setMode(mode: Playing["mode"]): void;
  /** Where a run starts, if not in the first scene. */
  scene?: string;
  setScene(scene: string): void;
  /** The object that the person chose to look into. */
  object?: number;
  setObject(object: number): void;
  breakpoints: string[];
  setBreakpoints(sentences: string[]): void;
}

const Context = createContext<Playing | undefined>(undefined);

export const usePlaying = (): Playing => use(Context) as Playing;

export function PlayingScope({ script, children }: { script: string; children: ReactNode }) {
  const [search] = useSearchParams();
  const [mode, setMode] = useState<Playing["mode"]>();
  const [scene, setScene] = useState(search.get("scene") ?? undefined);
  const [object, setObject] = useState<number>();
  const [breakpoints, setBreakpoints] = useState<string[]>([]);
  const run = useProjectRun(mode, scene);
  // biome-ignore lint/correctness/useExhaustiveDependencies: both choices are about one script
  useEffect(() => {
    setObject(undefined);
    setBreakpoints([]);
  }, [script]);
  useEffect(() => run?.send({ type: "inspect", script, object, breakpoints }), [run, script, object, breakpoints]);
  useEffect(
    () =>
      run?.cleared.subscribe(() => setBreakpoints((all) => all.filter((uid) => uid !== run.cleared.get()?.sentence))),
    [run],
  );
  const playing = useMemo(
    () => ({ run, mode, setMode, scene, setScene, object, setObject, breakpoints, setBreakpoints }),
    [run, mode, scene, object, breakpoints],
  );
  return <Context value={playing}>{children}</Context>;
}
