/** Why the server closed the socket for good. */
export interface Closure {
  cause: "signed-out" | "deleted" | "refused";
  reason: string;
}

/** The phases of a connection, and the events that lead out of each. Other events leave it where it is. */
const TRANSITIONS = {
  /** The local copy is being read. It comes first, so that what the server then sends can be seen to override it. */
  opening: { read: "connecting" },
  connecting: { synced: "online", dropped: "offline", closed: "closed", refused: "settingAside" },
  online: { dropped: "offline", closed: "closed", refused: "settingAside" },
  /** Trying again, until the server is heard from. */
  offline: { heard: "connecting", synced: "online", closed: "closed", refused: "settingAside" },
  /** The server refused what the copy holds, and the copy is being put away. */
  settingAside: { setAside: "replaced", notSetAside: "closed" },
  /** A new connection would start from an empty copy. */
  replaced: {},
  closed: {},
} as const;

export type Phase = keyof typeof TRANSITIONS;

export type Event =
  | { type: "read"; hasCopy: boolean }
  | { type: "closed" | "refused"; closure: Closure }
  | { type: "heard" | "synced" | "dropped" | "setAside" | "notSetAside" | "released" | "destroyed" };

export interface State {
  phase: Phase;
  /** What first filled the document. */
  source: "nothing" | "copy" | "server";
  /** In the background, a connection lasts until its work is sent. */
  owner: "page" | "background" | "nobody";
  closure?: Closure;
}

export const START: State = { phase: "opening", source: "nothing", owner: "page" };

/** Gives the same state if the event changes nothing. */
export function advance(state: State, event: Event): State {
  if (state.owner === "nobody") return state;
  if (event.type === "destroyed") return { ...state, owner: "nobody" };
  if (event.type === "released") return { ...state, owner: "background" };
  const exits: Partial<Record<Event["type"], Phase>> = TRANSITIONS[state.phase];
  const phase = exits[event.type];
  if (!phase) return state;
  if (event.type === "read" && event.hasCopy) return { ...state, phase, source: "copy" };
  if (event.type === "synced" && state.source === "nothing") return { ...state, phase, source: "server" };
  return "closure" in event ? { ...state, phase, closure: event.closure } : { ...state, phase };
}
