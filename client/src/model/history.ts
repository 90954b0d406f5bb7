import { type Gesture, TRASHED } from "./gesture";
import type { Node } from "./node";
import type { Script } from "./script";

export const HISTORY = ":history";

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
  async revert(direction: "undo" | "redo", step = this.steps[direction].at(-1)): Promise<Reverted | undefined> {
    if (!step || !this.steps[direction].includes(step)) return undefined;
    this.steps[direction] = this.steps[direction].filter((other) => other !== step);
    const opposite = this.steps[direction === "undo" ? "redo" : "undo"];
    const { label } = step;
    try {
      if (!("gesture" in step)) {
        const outcome = (await step[direction]()) ?? { skipped: false };
        if (!outcome.skipped) opposite.push(step);
        return { label, ...outcome };
      }
      const gesture = this.script.edit((inverse) => invert(step.gesture, inverse));
      if (!gesture.isEmpty) opposite.push({ label, gesture });
      const ids = [...gesture.places.keys(), ...gesture.values.keys()].map((key) => key.split("|")[0]);
      return { label, skipped: gesture.isEmpty, node: ids.map((id) => this.script.tree.find(id)).find(Boolean) };
    } catch (error) {
      this.steps[direction].push(step);
      throw error;
    } finally {
      this.script.signals.emit([HISTORY]);
    }
  }
}

function invert(done: Gesture, gesture: Gesture): void {
  const { tree } = gesture;
  for (const [id, { before, after }] of done.kinds) {
    if (before && tree.node(id).kind === after) gesture.writeKind(id, before);
  }
  for (const [key, { before, after }] of done.values) {
    if (gesture.valueAt(key) === after) gesture.writeValue(key, before);
  }
  const moved: Node[] = [];
  for (const [id, { before, after }] of done.places) {
    const node = tree.node(id);
    if (gesture.placeOf(node) !== after) continue;
    gesture.writePlace(node, before);
    moved.push(node);
  }
  for (const node of moved) {
    const { claimed, slot } = node;
    if (gesture.placeOf(node) === TRASHED) {
      const own = done.arrivals.get(node);
      const added = (other: Node): boolean => own?.has(other) === false && own.has(other.parent as Node);
      gesture.toTray(node.family().filter(added));
    } else if (claimed?.isBlock && [...claimed.claimants].some((other) => other !== node && other.slot === slot)) {
      // Someone has filled the slot meanwhile, and keeps it.
      gesture.toTray([node]);
    }
  }
  // The old place may have been deleted meanwhile.
  const isLost = (node: Node): boolean => !node.visible && node.claimed !== tree.trash && !done.unearthed.has(node);
  for (const node of moved) if (isLost(node)) gesture.toTray([node]);
}
