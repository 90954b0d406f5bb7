import { useEffect, useState } from "react";
import type { Link, Listener } from "./link";
import { type PrivateGame, PrivateLink } from "./private";
import { RemoteLink } from "./remote";
import { Run, soundOff } from "./run";
import { useHold } from "./useHold";

/** The run that `start` makes, until the `key` changes. Without a key there is none. */
function useStarted<L extends Link>(key: string | undefined, start: () => Run<L>): Run<L> | undefined {
  const [run, setRun] = useState<Run<L>>();
  // biome-ignore lint/correctness/useExhaustiveDependencies: the key stands for all that `start` uses
  useEffect(() => {
    const started = key === undefined ? undefined : start();
    setRun(started);
    return () => started?.close();
  }, [key]);
  const isOff = soundOff.use();
  useEffect(() => run?.mute(isOff), [run, isOff]);
  return run;
}

interface Place {
  /** The address under which `/uploads` is, and for a run on the server, `/play`. */
  base: string;
  scene?: string;
}

/** A run on the server for as long as there are options, and a new one whenever they change. */
export function useRemoteRun(options: (Place & { together?: boolean }) | undefined): Run | undefined {
  const { base = "", together = false, scene = "" } = options ?? {};
  const path = `${base}/play?${new URLSearchParams({ together: String(together), scene })}`;
  return useStarted(options && path, () => new Run(base, (listener) => new RemoteLink(path, listener), together));
}

/** A run in this browser for as long as there are options, and a new one whenever its place changes. */
export function usePrivateRun(options: (Place & PrivateGame) | undefined): Run | undefined {
  const { base = "", scene, playable, error } = options ?? {};
  const connect = (listener: Listener) => new PrivateLink(scene, listener);
  const run = useStarted(options && `${base} ${scene}`, () => new Run(base, connect));
  const hold = useHold();
  const { paused = false, muted = false } = hold ?? {};
  const allowed = hold && playable;
  useEffect(() => run?.send({ type: "hold", paused, muted }), [run, paused, muted]);
  useEffect(() => run?.link.follow({ playable: allowed, error }), [run, allowed, error]);
  return run;
}
