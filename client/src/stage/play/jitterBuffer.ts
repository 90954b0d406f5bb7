/** How many of the last frames' delays are weighed, and what share of them must have come in time. */
const REMEMBERED = 120;
const IN_TIME = 0.97;
/** The picture follows a change of delay by running this much slower or faster, up to a point past which it jumps. */
const SLOWING = 0.25;
const HURRYING = 0.05;
const JUMP_MS = 400;
/** A longer gap between two refreshes of the screen. */
const STALL_MS = 36;

/** Plays frames that arrive unevenly as late as the network's recent delays call for, and no later. */
export class JitterBuffer {
  /** Our clock less the run's, as each frame arrived. */
  private delays: number[] = [];
  private wanted = 0;
  private delay?: number;
  private last = 0;
  private stalledUntil = 0;

  /** The frame for the time `at` of the run's clock has arrived. */
  arrived(at: number, now: number): void {
    // A frame that waited while this page was busy says nothing against the network.
    const wasHeldUp = this.delay !== undefined && (now - this.last > STALL_MS || at + this.wanted < this.stalledUntil);
    const delay = wasHeldUp ? Math.min(now - at, this.wanted) : now - at;
    this.delays = [...this.delays.slice(1 - REMEMBERED), delay];
    this.wanted = this.delays.toSorted((a, b) => a - b)[Math.floor((this.delays.length - 1) * IN_TIME)] as number;
    this.delay ??= this.wanted;
  }

  /** The time of the run's clock to show at this moment. */
  advance(now: number): number {
    const passed = Math.max(0, now - this.last);
    this.last = now;
    if (passed > STALL_MS) this.stalledUntil = now;
    if (this.delay === undefined) return -Infinity;
    const gap = this.wanted - this.delay;
    this.delay += Math.abs(gap) > JUMP_MS ? gap : Math.max(-passed * HURRYING, Math.min(gap, passed * SLOWING));
    return now - this.delay;
  }
}
