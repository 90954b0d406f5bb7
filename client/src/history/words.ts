import type { Schemas } from "../api/client";
import type { Catalog } from "../model/catalog";
import { type BlockItem, contents, type Item, isBlockItem, kindOf, type SentenceItem } from "../model/file";
import type { Scalar } from "../model/node";
import { nameOf, sayInput } from "../model/speech";

export type Mark = Schemas["DiffMark"];
export type Marks = Partial<Record<string, Mark>>;
export type Author = Schemas["Author"];
export type Way = Schemas["Fate"] | "changed";

/** Each kind of change has a sign, a word and a style of line, so that none is told by its colour alone. */
export const WAYS: Record<Way, { sign: string; word: string }> = {
  added: { sign: "+", word: "Added" },
  removed: { sign: "−", word: "Removed" },
  moved: { sign: "→", word: "Moved" },
  changed: { sign: "≠", word: "Changed" },
};

export const waysOf = (mark: Mark | undefined): Way[] => [
  ...(mark?.fate ? [mark.fate] : []),
  ...(mark?.changed ? (["changed"] as const) : []),
];

export const nameOfAuthor = (author: Author): string => author?.name ?? "A former user";

/** What a slot or a field held before: nothing if it is the same, and null if it was empty. */
export const heldBefore = (mark: Mark | undefined, field: string): Scalar | BlockItem | null | undefined =>
  mark?.was[field] as Scalar | BlockItem | null | undefined;

const FLAGS: Partial<Record<string, [on: string, off: string]>> = {
  disabled: ["turned off", "turned on"],
  otherwise: ["now an “otherwise”", "no longer an “otherwise”"],
};

function sayField(catalog: Catalog, item: Item, field: string, was: Scalar | undefined): string {
  if (field === "kind") return `was “${catalog.type(String(was))?.name ?? was}”`;
  if (!isBlockItem(item)) {
    const quote = (text: unknown): string => (text ? `“${text}”` : "none");
    return FLAGS[field]?.[was ? 1 : 0] ?? `${field} from ${quote(was)} to ${quote(item[field as keyof SentenceItem])}`;
  }
  const slot = catalog.slot(kindOf(item), field);
  if (!slot) return `input ${field}`;
  return `${slot.label} from ${sayInput(catalog, slot, was)} to ${sayInput(catalog, slot, item.inputs?.[field])}`;
}

interface Remark {
  uid: string;
  way: Way;
  text: string;
}

/** Each change on a line of a diff, in words. */
export function remarksOn(catalog: Catalog, marks: Marks, item: Item): Remark[] {
  const uid = item.uid ?? "";
  const mark = marks[uid];
  const before = Object.keys(mark?.was ?? {}).map((field) => [field, heldBefore(mark, field) ?? undefined] as const);
  const own = waysOf(mark).map((way) => {
    const fields = before.flatMap(([field, was]) =>
      typeof was === "object" ? [] : sayField(catalog, item, field, was),
    );
    const details = way === "changed" ? `: ${fields.join("; ")}` : "";
    return { uid, way, text: `${WAYS[way].word} ${nameOf(catalog, [item])}${details}` };
  });
  // What left it before it went is remarked on where it is now.
  if (mark?.fate === "removed") return own;
  const gone = before.flatMap(([, was]) => (typeof was === "object" ? [was] : []));
  const inside = [...gone, ...contents(item).flatMap(([, items]) => items)];
  return [...own, ...inside.flatMap((inner) => remarksOn(catalog, marks, inner))];
}
