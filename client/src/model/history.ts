import type { Gesture } from "./gesture";
import type { Node } from "./node";
import type { Script } from "./script";
import { invert } from "./undo";

export const HISTORY = ":history";

const SKIPPED = {
  undo: "Someone has worked on that since, so Undo left it as it is.",
  redo: "Someone has worked on that since, so Redo left it as it is.",
};

const PARTIAL = {
  undo: "Undo took back only a part of that, and left what someone has worked on since.",
  redo: "Redo did only a part of that, and left what someone has worked on since.",
};

export interface Outcome {
  /** Others had changed all of it since, so nothing was left to take back. */
  skipped: boolean;
  /** What to say, where the label would not tell all. */
  message?: string;
}

/** A change made outside this document, such as a rename across the project, that undo should take back too. */
export interface ExternalStep {
  label: string;
  undo(): Promise<Outcome> | Promise<void>;
  redo(): Promise<Outcome> | Promise<void>;
}

export type Step = { label: string; gesture: Gesture; run?: unknown } | ExternalStep;

interface Reverted extends Outcome {
  label: string;
  /** A node that changed, to look at. */
  node?: Node;
}

/**
 * My own gestures, to undo and redo. Y.UndoManager will not do: undoing a write that had won a conflict, it deletes
 * the key.
 */
export class History {
  private steps: Record<"undo" | "redo", Step[]> = { undo: [], redo: [] };
  private waiting?: Promise<unknown>;

  constructor(private script: Script) {}

  /** The label of what would be undone or redone. */
  next(direction: "undo" | "redo"): string | undefined {
    return this.steps[direction].at(-1)?.label;
  }

  onChange(listener: () => void): void {
    this.script.signals.subscribe(HISTORY, listener);
  }

  /**
   * Makes an edit, and gives its step unless it changed nothing. Edits of values that share a `run`, like the keystrokes
   * of one word, are undone as one.
   */
  perform(label: string, make: (gesture: Gesture) => void, run?: unknown): Step | undefined {
    const gesture = this.script.edit(make);
    if (gesture.isEmpty) return undefined;
    const last = this.steps.undo.at(-1);
    if (run !== undefined && last && "gesture" in last && last.run === run) {
      this.steps.undo.pop();
      for (const [key, change] of gesture.values) {
        const earlier = last.gesture.values.get(key);
        if (earlier && earlier.after === change.before) change.before = earlier.before;
        if (change.before === change.after) gesture.values.delete(key);
        last.gesture.values.delete(key);
      }
      for (const [key, change] of last.gesture.values) gesture.values.set(key, change);
      gesture.settled.push(...last.gesture.settled);
      if (gesture.isEmpty) this.script.offer(gesture.settled);
    }
    const step = gesture.isEmpty ? undefined : { label, gesture, run };
    if (step) this.push(step);
    else this.script.signals.emit([HISTORY]);
    return step;
  }

  push(step: Step): void {
    this.steps.undo.push(step);
    this.steps.redo = [];
    this.script.signals.emit([HISTORY]);
  }

  /** Reverts the last step, or an earlier one that is still on the stack. */
  async revert(direction: "undo" | "redo", wanted?: Step): Promise<Reverted | undefined> {
    // A step that waits for the server must end first, or the stacks would get out of order.
    while (this.waiting) await this.waiting;
    const step = wanted ?? this.steps[direction].at(-1);
    if (!step || !this.steps[direction].includes(step)) return undefined;
    this.steps[direction] = this.steps[direction].filter((other) => other !== step);
    const opposite = this.steps[direction === "undo" ? "redo" : "undo"];
    const { label } = step;
    try {
      if (!("gesture" in step)) {
        const reverting = step[direction]();
        this.waiting = Promise.allSettled([reverting]);
        const outcome: Outcome = (await reverting) ?? { skipped: false };
        if (!outcome.skipped) opposite.push(step);
        return { label, ...outcome, message: outcome.message ?? (outcome.skipped ? SKIPPED[direction] : undefined) };
      }
      let isPartial = false;
      const gesture = this.script.edit((inverse) => {
        isPartial = invert(step.gesture, inverse);
      });
      if (!gesture.isEmpty) opposite.push({ label, gesture });
      const keys = [gesture, step.gesture].flatMap(({ places, values }) => [...places.keys(), ...values.keys()]);
      const node = keys.map((key) => this.script.tree.find(key.split("|")[0])).find(Boolean);
      const message = gesture.isEmpty ? SKIPPED[direction] : isPartial ? PARTIAL[direction] : undefined;
      return { label, skipped: gesture.isEmpty, message, node };
    } catch (error) {
      this.steps[direction].push(step);
      throw error;
    } finally {
      this.waiting = undefined;
      this.script.signals.emit([HISTORY]);
    }
  }
}
