import type { Schemas } from "../api/client";
import { listed } from "../ui/words";

type Places = Schemas["Places"];

/** What a rename, or its undoing, came to. */
export interface Report {
  extent: "all" | "some" | "none";
  message: string;
}

const namesOf = ({ scripts, whiteboards }: Places): string[] => [
  ...scripts.map((name) => `“${name}”`),
  ...(whiteboards ? ["the objects’ starting whiteboards"] : []),
];

/** `success` is the message when every use, and nothing else, went from one name to the other. */
export function report(taken: Schemas["Taken"], from: string, to: string, success: string): Report {
  const [changed, left, remaining, joined] = [taken.changed, taken.left, taken.remaining, taken.joined].map((places) =>
    listed(namesOf(places)),
  );
  const stays = remaining && `“${from}” is still used in ${remaining}.`;
  if (!changed) {
    const nothing = `Nothing was renamed, because those uses of “${from}” have been changed or deleted since.`;
    return { extent: "none", message: `${nothing} ${stays}`.trim() };
  }
  const caveats = [
    left && `Uses that were changed or deleted since were left alone in ${left}.`,
    stays,
    joined && `“${to}” was already used in ${joined}.`,
  ].filter(Boolean);
  if (caveats.length === 0) return { extent: "all", message: success };
  return { extent: "some", message: [`Renamed “${from}” to “${to}” in ${changed}.`, ...caveats].join(" ") };
}
