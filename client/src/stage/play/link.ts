import type { Schemas } from "../../api/client";

/** The way to wherever a game is running. */
export interface Link {
  send(command: Schemas["PlayCommand"]): void;
  /** Called at each refresh of the screen. It gives the time of the run's clock that is to be shown. */
  advance(now: number): number;
  close(): void;
}

export interface Listener {
  /** A new game is at the other end, with a clock of its own. */
  opened(): void;
  receive(report: Schemas["PlayReport"]): void;
  /** There is no game to show, for this reason. With `canRestart`, the command `restart` may bring one. */
  interrupted(why: string, canRestart?: boolean): void;
}
