const BEAT_MS = 1000 / 60;
/** A screen whose refreshes are this near to a whole number of beats apart sets the pace itself. */
const IN_STEP = 0.07;
/** Time that is lost beyond this many beats is not made up for. */
const MAX_BEATS = 6;

/**
 * Takes a game's beat from the screen. The beats for a refresh are asked for at the one before, so a key shows by the
 * second refresh after it, and a game that nobody can see waits.
 */
export class Metronome {
  /** What the next refresh is to show, in beats. */
  private position = 0;
  private last?: number;

  /** The same in milliseconds. */
  get time(): number {
    return this.position * BEAT_MS;
  }

  /** Lets the game stand still until this refresh. */
  skip(now: number): void {
    this.last = now;
  }

  /** Gives the times of the beats that are needed by the refresh after this one. */
  advance(now: number): number[] {
    const passed = Math.min(this.last === undefined ? 1 : (now - this.last) / BEAT_MS, MAX_BEATS);
    const [first, whole] = [Math.ceil(this.position), Math.round(passed)];
    this.last = now;
    this.position = whole > 0 && Math.abs(passed - whole) < IN_STEP ? first + whole : this.position + passed;
    return Array.from({ length: Math.ceil(this.position) - first }, (_, at) => (first + at) * BEAT_MS);
  }
}
