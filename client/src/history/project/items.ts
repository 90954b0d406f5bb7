// An item is one part of a project that has a history, such as `scripts/ID`, `scenes/level_1` or `host`.

import type { OpenProject } from "../../api/project";
import type { Way } from "../words";
import type { Action, NamedItem } from "./queries";

/** What each kind of item is called, by the start of its name, in the order in which they are shown. */
const KINDS: [start: string, noun: string][] = [
  ["scenes/", "Scene"],
  ["scripts/", "Script"],
  ["prefabs/", "Prefab"],
  ["uploads/images/", "Picture"],
  ["uploads/sounds/", "Sound file"],
  ["uploads/music/", "Music file"],
  ["text/", "Text file"],
  ["host", "Text file"],
  ["variables/", "Variable"],
  ["objects/", "Named object"],
  ["sounds/", "Sound"],
  ["music/", "Music"],
  ["assets/", "Asset"],
  ["blocks/", "Block category"],
  ["name", "Project name"],
  ["", "List"],
];

const rankOf = (item: string): number => KINDS.findIndex(([start]) => item.startsWith(start));

export const nounOf = (item: string): string => KINDS[rankOf(item)]?.[1] ?? "";

export const byKind = <T extends NamedItem>(items: readonly T[]): T[] =>
  items.toSorted((a, b) => rankOf(a.item) - rankOf(b.item));

/** The id in an item of this kind, such as `scripts`. */
export const idIn = (kind: string, item: string): string | undefined =>
  item.startsWith(`${kind}/`) ? item.slice(kind.length + 1) : undefined;

export const wayOf = (action: Action): Way => (action === "renamed" ? "changed" : action);

export const ACTIONS: Record<Action, string> = {
  added: "Added",
  changed: "Changed",
  renamed: "Renamed",
  moved: "Moved",
  removed: "Deleted",
};

/** Only an owner renames the project. An assignment's palette fixes its blocks, and lets text files only be deleted. */
export function mayRestore({ canEdit, role, fixed_blocks }: OpenProject, item: string, action?: Action): boolean {
  if (item === "name") return role === "owner";
  const evadesPalette = item.startsWith("blocks/") || (item.startsWith("text/") && action !== "removed");
  return canEdit && !(fixed_blocks && evadesPalette);
}

/** Whether an item is the `whole`, or an entry of that list. */
export const isWithin = (whole: string, item: string): boolean => item === whole || idIn(whole, item) !== undefined;
