import type { Outcome } from "../model/history";
import { toast } from "../ui/toast";

const SKIPPED = {
  undo: "There was nothing to take back, because someone else has changed that since.",
  redo: "Someone else has changed that since, so it stays as it is.",
};

/** What people must be told about an undo or a redo that did not simply work. */
export const surpriseOf = (direction: "undo" | "redo", { skipped, message }: Outcome): string | undefined =>
  skipped ? SKIPPED[direction] : message;

/** Says that something was deleted, and offers it back. `undo` gives nothing if it has been undone already. */
export const toastDeletion = (name: string, undo: () => Promise<Outcome | undefined>): void =>
  toast(`Deleted “${name}”.`, async () => {
    const outcome = await undo();
    const surprise = outcome ? surpriseOf("undo", outcome) : "There is nothing left to undo.";
    if (surprise) toast(surprise);
  });
