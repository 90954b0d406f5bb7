import type { Schemas } from "../../api/client";
import type { Figure } from "../art/paint";

export type Frame = Schemas["Frame"];
type Timed = Omit<Extract<Schemas["PlayReport"], { type: "frame" }>, "type" | "number">;

type Pose = Pick<Figure, "x" | "y" | "heading">;

/** How many of the last frames' delays are weighed, and what share of them must have come in time. */
const REMEMBERED = 120;
const IN_TIME = 0.97;
/** The picture follows a change of delay by running this much slower or faster, up to a point past which it jumps. */
const SLOWING = 0.25;
const HURRYING = 0.05;
const JUMP_MS = 400;
/** A longer gap between two refreshes of the screen. */
const STALL_MS = 36;
/** In steps. Something that goes further in one frame was put there, and does not glide. */
const LEAP = 2;

const turnBetween = (from: number, to: number): number => ((to - from + 540) % 360) - 180;

/**
 * Turns frames that arrive unevenly into steady movement. It plays them as late as the network's recent delays call
 * for and no later, and glides from each to the next.
 */
export class JitterBuffer {
  /** From the back to the front. */
  readonly figures = new Map<number, Figure>();
  private waiting: Timed[] = [];
  private moving: { figure: Figure; from: Pose; to: Pose }[] = [];
  private current?: Timed;
  /** Our clock less the run's, as each frame arrived. */
  private delays: number[] = [];
  private wanted = 0;
  private delay?: number;
  private last = 0;
  private stalledUntil = 0;

  constructor(private onFrame: (frame: Frame) => void = () => {}) {}

  /** The figures of a picture that stands still. */
  static still(frame: Frame): Figure[] {
    const buffer = new JitterBuffer();
    buffer.apply({ frame, at: 0, span: 0, whole: true });
    return [...buffer.figures.values()];
  }

  /** For frames of another run, which has its own clock. */
  forgetClock(): void {
    this.waiting = [];
    this.delays = [];
    this.delay = undefined;
  }

  receive(timed: Timed, now: number): void {
    this.waiting.push(timed);
    // A frame that waited while this page was busy says nothing against the network.
    const wasHeldUp =
      this.delay !== undefined && (now - this.last > STALL_MS || timed.at + this.wanted < this.stalledUntil);
    const delay = wasHeldUp ? Math.min(now - timed.at, this.wanted) : now - timed.at;
    this.delays = [...this.delays.slice(1 - REMEMBERED), delay];
    this.wanted = this.delays.toSorted((a, b) => a - b)[Math.floor((this.delays.length - 1) * IN_TIME)] as number;
    this.delay ??= this.wanted;
  }

  /** Moves the figures on to this moment, and says whether anything changed. */
  advance(now: number): boolean {
    const passed = Math.max(0, now - this.last);
    this.last = now;
    if (passed > STALL_MS) this.stalledUntil = now;
    if (this.delay === undefined) return false;
    const gap = this.wanted - this.delay;
    this.delay += Math.abs(gap) > JUMP_MS ? gap : Math.max(-passed * HURRYING, Math.min(gap, passed * SLOWING));
    const time = now - this.delay;
    const notDue = this.waiting.findIndex(({ at }) => at > time);
    const due = this.waiting.splice(0, notDue < 0 ? this.waiting.length : notDue);
    for (const timed of due) this.apply(timed);
    const changed = due.length + this.moving.length > 0;
    if (this.current) this.glide((time - this.current.at) / this.current.span);
    return changed;
  }

  private glide(progress: number): void {
    const part = Math.max(0, Math.min(progress, 1));
    for (const { figure, from, to } of this.moving) {
      figure.x = from.x + (to.x - from.x) * part;
      figure.y = from.y + (to.y - from.y) * part;
      figure.heading = (from.heading + turnBetween(from.heading, to.heading) * part + 360) % 360;
    }
    if (part === 1) this.moving = [];
  }

  private apply(timed: Timed): void {
    const { frame } = timed;
    const fresh = new Set<number>();
    this.glide(1);
    this.current = timed;
    if (timed.whole) this.figures.clear();
    for (const id of frame.gone ?? []) this.figures.delete(id);
    for (const { id, ...looks } of frame.looks ?? []) {
      const figure = this.figures.get(id);
      if (figure) figure.looks = looks;
      else this.figures.set(id, { looks, x: 0, y: 0, heading: 0 });
      if (!figure) fresh.add(id);
    }
    const moves = frame.moves ?? [];
    for (let at = 0; at < moves.length; at += 4) {
      const [id = 0, x = 0, y = 0, heading = 0] = moves.slice(at, at + 4);
      const [figure, to] = [this.figures.get(id), { x: x / 100, y: y / 100, heading }];
      if (figure) this.send(figure, to, fresh.has(id));
    }
    this.onFrame(frame);
  }

  private send(figure: Figure, to: Pose, isFresh: boolean): void {
    const from = { x: figure.x, y: figure.y, heading: figure.heading };
    const distance = Math.hypot(to.x - from.x, to.y - from.y);
    if (isFresh || distance > LEAP) Object.assign(figure, to);
    else {
      figure.gaze = distance > 0 ? (Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI : undefined;
      this.moving.push({ figure, from, to });
    }
  }
}
