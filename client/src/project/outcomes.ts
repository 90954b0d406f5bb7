import type { Outcome } from "../model/history";
import { toast } from "../ui/toast";
import { count, listed } from "../ui/words";

const MOST_NAMED = 5;

/** Names what a restore or an undo left as others have made it. */
export function sayKept(kept: string[]): string {
  const names = kept.slice(0, MOST_NAMED).map((name) => `“${name}”`);
  if (kept.length > MOST_NAMED) names.push(count(kept.length - MOST_NAMED, "other item"));
  return `Later changes to ${listed(names)} were kept.`;
}

/** Something that was deleted comes back with a number after its name if that has been taken. */
export const sayBack = (name: string, now: string): string =>
  now === name ? `“${name}” is back.` : `“${name}” is back, and is now called “${now}”.`;

/** Says that something was deleted, and offers it back. `undo` gives nothing if it has been undone already. */
export const toastDeletion = (name: string, undo: () => Promise<Outcome | undefined>): void =>
  toast(`Deleted “${name}”.`, async () => {
    const outcome = await undo();
    const surprise = outcome ? outcome.message : "There is nothing left to undo.";
    if (surprise) toast(surprise);
  });
