import type { Schemas } from "../../api/client";
import type { Figure } from "../art/paint";

export type Frame = Schemas["Frame"];
type Timed = Omit<Extract<Schemas["PlayReport"], { type: "frame" }>, "type" | "number">;

/** In steps. Something that goes further in one frame was put there, and does not glide. */
const LEAP = 2;

const wrapped = (degrees: number): number => degrees - 360 * Math.floor(degrees / 360);

/** A figure with the ends of its glide. A crowd has thousands of glides in each frame, so none makes an object. */
class Mover implements Figure {
  x = 0;
  y = 0;
  heading = 0;
  gaze?: number;
  private isPlaced = false;
  private toX = 0;
  private toY = 0;
  private toHeading = 0;
  private byX = 0;
  private byY = 0;
  private turn = 0;

  constructor(public looks: Figure["looks"]) {}

  /** Says whether it glides there. */
  send(x: number, y: number, heading: number): boolean {
    this.toX = x;
    this.toY = y;
    this.toHeading = heading;
    this.byX = x - this.x;
    this.byY = y - this.y;
    this.turn = wrapped(heading - this.heading + 180) - 180;
    const square = this.byX ** 2 + this.byY ** 2;
    const glides = this.isPlaced && square <= LEAP ** 2;
    if (glides) this.gaze = square > 0 ? (Math.atan2(this.byY, this.byX) * 180) / Math.PI : undefined;
    else this.glide(0);
    this.isPlaced = true;
    return glides;
  }

  /** Goes to where this share of its glide is left. */
  glide(left: number): void {
    this.x = this.toX - this.byX * left;
    this.y = this.toY - this.byY * left;
    this.heading = wrapped(this.toHeading - this.turn * left);
  }
}

/** Plays a run's frames, and glides from each to the next. */
export class Playback {
  /** From the back to the front. */
  readonly figures = new Map<number, Mover>();
  private waiting: Timed[] = [];
  private moving: Mover[] = [];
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
    // Times are sums of sixtieths, which may fall a hair short of a glide's end.
    const left = progress > 0.999 ? 0 : 1 - Math.max(0, progress);
    for (const figure of this.moving) figure.glide(left);
    if (left === 0) this.moving = [];
  }

  private apply(timed: Timed): void {
    const { frame } = timed;
    this.glide(1);
    this.current = timed;
    if (timed.whole) this.figures.clear();
    for (const id of frame.gone ?? []) this.figures.delete(id);
    for (const { id, ...looks } of frame.looks ?? []) {
      const figure = this.figures.get(id);
      if (figure) figure.looks = looks;
      else this.figures.set(id, new Mover(looks));
    }
    const moves = frame.moves ?? [];
    for (let at = 0; at < moves.length; at += 4) {
      const figure = this.figures.get(moves[at] as number);
      if (figure?.send((moves[at + 1] as number) / 100, (moves[at + 2] as number) / 100, moves[at + 3] as number))
        this.moving.push(figure);
    }
    this.onFrame(frame);
  }
}
