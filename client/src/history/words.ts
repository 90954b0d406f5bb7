import type { Schemas } from "../api/client";
import type { Catalog } from "../model/catalog";
import { type BlockItem, contents, type Item, isBlockItem, kindOf, type SentenceItem } from "../model/file";
import { type Scalar, SHORT } from "../model/node";
import { nameOf, sayInput } from "../model/speech";

export type Mark = Schemas["DiffMark"];
export type Marks = Partial<Record<string, Mark>>;
export type Author = Schemas["Author"];
type Credit = Schemas["Credit"];
export type Credits = Partial<Record<string, Credit>>;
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

const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });

/** The server's clock may have been put back between the two. */
export const showPeriod = (start: number, end: number): string => CLOCK.formatRange(Math.min(start, end), end);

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
  if (!slot && [was, item.inputs?.[field]].includes(SHORT)) return "the braces in its Prose";
  if (!slot) return `input ${field}`;
  return `${slot.label} from ${sayInput(catalog, slot, was)} to ${sayInput(catalog, slot, item.inputs?.[field])}`;
}

/** One change in words. It has no authors when they are not known. */
export interface Remark {
  way: Way;
  text: string;
  authors?: Author[];
  /** That of its mark on a picture. */
  number?: number;
}

const known = (author: Author | undefined): Author[] => (author === undefined ? [] : [author]);

export const distinct = (authors: (Author | undefined)[]): Author[] => [
  ...new Map(authors.flatMap(known).map((author) => [author?.id, author])).values(),
];

/** How a node came to be where it is. An added one has no other marks, so what others did to it is told here too. */
function remarksOnFate(name: string, fate: Schemas["Fate"], credit: Credit | undefined): Remark[] {
  const { added, placed, others = [] } = credit ?? {};
  const by = (way: Way, author: Author | undefined): Remark => ({
    way,
    text: `${WAYS[way].word} ${name}`,
    authors: known(author),
  });
  if (fate !== "added") return [by(fate, placed)];
  const remarks = [by("added", added)];
  if (placed !== undefined && added !== undefined && placed?.id !== added?.id) remarks.push(by("moved", placed));
  if (others.length > 0) remarks.push({ way: "changed", text: `Worked on ${name}`, authors: others });
  return remarks;
}

/** Each change on a line of a diff, in words and under its own author. */
export function remarksOn(catalog: Catalog, marks: Marks, credits: Credits, item: Item): Remark[] {
  const [mark, credit] = [marks[item.uid ?? ""], credits[item.uid ?? ""]];
  const name = nameOf(catalog, [item]);
  const before = Object.keys(mark?.was ?? {}).map((field) => [field, heldBefore(mark, field) ?? undefined] as const);
  const own = mark?.fate ? remarksOnFate(name, mark.fate, credit) : [];
  for (const [field, was] of mark?.changed ? before : []) {
    if (typeof was === "object") continue;
    const text = `Changed ${name}: ${sayField(catalog, item, field, was)}`;
    own.push({ way: "changed", text, authors: known(credit?.fields[field]) });
  }
  // What left it before it went is remarked on where it is now.
  if (mark?.fate === "removed") return own;
  const gone = before.flatMap(([, was]) => (typeof was === "object" ? [was] : []));
  const inside = [...gone, ...contents(item).flatMap(([, items]) => items)];
  return [...own, ...inside.flatMap((inner) => remarksOn(catalog, marks, credits, inner))];
}
