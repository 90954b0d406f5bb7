import type { Schemas } from "../../api/client";
import type { Figure } from "../art/paint";

export type Frame = Schemas["Frame"];
type Timed = Omit<Extract<Schemas["PlayReport"], { type: "frame" }>, "type" | "number">;

type Pose = Pick<Figure, "x" | "y" | "heading">;

/** In steps. Something that goes further in one frame was put there, and does not glide. */
const LEAP = 2;

const turnBetween = (from: number, to: number): number => ((to - from + 540) % 360) - 180;

/** Plays a run's frames, and glides from each to the next. */
export class Playback {
  /** From the back to the front. */
  readonly figures = new Map<number, Figure>();
  private waiting: Timed[] = [];
  private moving: { figure: Figure; from: Pose; to: Pose }[] = [];
  private current?: Timed;

  constructor(private onFrame: (frame: Frame) => void = () => {}) {}

  /** The figures of a picture that stands still. */
  static still(frame: Frame): Figure[] {
    const playback = new Playback();
    playback.apply({ frame, at: 0, span: 0, whole: true });
    return [...playback.figures.values()];
  }

  receive(timed: Timed): void {
    this.waiting.push(timed);
  }

  /** For when another run takes over, which has its own clock. */
  dropWaiting(): void {
    this.waiting = [];
  }

  /** Moves the figures on to a time of the run's clock, and says whether anything changed. */
  advance(time: number): boolean {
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
