import type { Session } from "../state/session";
import { Drag } from "./drag";
import { Keyboard } from "./keyboard";
import { attachTaps } from "./taps";
import { Zones } from "./zones";

/** Listens once, at the editor's root, for everything done to blocks and sentences. Gives the way to stop. */
export function attachInput(session: Session, root: HTMLElement, ghost: HTMLElement): () => void {
  const listening = new AbortController();
  const { signal } = listening;
  const zones = new Zones(session, root);
  const drag = new Drag(session, zones, ghost);
  const detach = [zones.attach(), drag.attach(root, signal)];
  attachTaps(session, root, zones, drag, signal);
  new Keyboard(session, root, zones).attach(signal);
  return () => {
    listening.abort();
    for (const stop of detach) stop();
  };
}
