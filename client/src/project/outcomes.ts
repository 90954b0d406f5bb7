import type { Outcome } from "../model/history";
import { toast } from "../ui/toast";
import { count, listed } from "../ui/words";

const MOST_NAMED = 5;

const SKIPPED = {
  undo: "There was nothing to take back, because someone else has changed that since.",
  redo: "Someone else has changed that since, so it stays as it is.",
};

/** Names what a restore or an undo left as others have made it. */
export function sayKept(kept: string[]): string {
  const names = kept.slice(0, MOST_NAMED).map((name) => `“${name}”`);
  if (kept.length > MOST_NAMED) names.push(count(kept.length - MOST_NAMED, "other item"));
  return `Later changes to ${listed(names)} were kept.`;
}

/** Something that was deleted comes back with a number after its name if that has been taken. */
export const sayBack = (name: string, now: string): string =>
  now === name ? `“${name}” is back.` : `“${name}” is back, and is now called “${now}”.`;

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
