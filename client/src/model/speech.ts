import type { Catalog } from "./catalog";
import { type BlockItem, heldBy, type Item, isBlockItem, kindOf, type SentenceItem, toItem } from "./file";
import { isInput, isRow, type Node, type Scalar, slotId } from "./node";
import { siblingsOf, type Target } from "./placing";
import { holdsRow, isSlot, type Slot } from "./registry";
import type { Tree } from "./tree";

/** Screen readers skip or mangle these signs. */
export const SIGNS = new Map(
  Object.entries({
    "<": "is less than",
    ">": "is greater than",
    "≤": "is at most",
    "≥": "is at least",
    "=": "equals",
    "≠": "does not equal",
    "+": "plus",
    "-": "minus",
    "−": "minus",
    "×": "times",
    "÷": "divided by",
  }),
);

const LONGEST_VALUE = 80;

/** Within a default block, a further one is only named, since defaults may lead round in a circle. */
export function sayInput(
  catalog: Catalog,
  slot: Slot,
  input: Scalar | BlockItem | undefined,
  inDefault = false,
): string {
  const value = input ?? catalog.fallback(slot);
  if (typeof value === "object") {
    if (inDefault && !input) return catalog.type(kindOf(value))?.name ?? kindOf(value);
    return sayBlock(catalog, value, inDefault || !input);
  }
  if (value === undefined || value === "") return `empty ${slot.label}`;
  const choices = catalog.choices(slot);
  if (choices) return choices.find((choice) => choice.id === value)?.name ?? `missing ${value}`;
  return String(value).slice(0, LONGEST_VALUE);
}

/** A row says where it ends, or what comes after it would seem to be inside. */
function sayRow(catalog: Catalog, slot: Slot, row: readonly BlockItem[], inDefault: boolean): string {
  if (row.length === 0) return `empty ${slot.label}`;
  const blocks = row.map((block) => sayBlock(catalog, block, inDefault)).join(", ");
  return `${slot.label}: ${blocks}, end of ${slot.label}`;
}

function sayBlock(catalog: Catalog, block: BlockItem, inDefault = false): string {
  const kind = kindOf(block);
  const words = catalog.pieces(kind, heldBy(block)).map((piece) => {
    if (!isSlot(piece)) return SIGNS.get(piece.text) ?? piece.text;
    return holdsRow(piece)
      ? sayRow(catalog, piece, block.rows?.[piece.id] ?? [], inDefault)
      : sayInput(catalog, piece, block.inputs?.[piece.id], inDefault);
  });
  return (catalog.type(kind) ? words : ["Unknown block", ...words]).join(" ");
}

function saySentence(catalog: Catalog, sentence: SentenceItem): string {
  const { when = [], then = [] } = sentence;
  const say = (block: BlockItem): string =>
    sayBlock(catalog, block).replace(/^\p{Lu}(?=\p{Ll})/u, (first) => first.toLowerCase());
  const isEvent = (block: BlockItem): boolean => catalog.type(kindOf(block))?.event === true;
  const events = when.filter(isEvent).map(say).join(" or ");
  const conditions = [events, ...when.filter((block) => !isEvent(block)).map(say)].filter(Boolean).join(" and ");
  return [
    sentence.name && `${sentence.name}.`,
    sentence.disabled && "Turned off.",
    sentence.otherwise && "Otherwise.",
    conditions ? `When ${conditions},` : "Always,",
    `then ${then.map(say).join(", ") || "nothing yet"}`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** A block or a sentence in words: "When told take_damage, then ...". */
export const say = (catalog: Catalog, item: Item): string =>
  isBlockItem(item) ? sayBlock(catalog, item) : saySentence(catalog, item);

/** A short name for what a person is handling. */
export function nameOf(catalog: Catalog, items: readonly Item[]): string {
  const [first] = items;
  const noun = first && isBlockItem(first) ? "block" : "sentence";
  if (items.length !== 1) return `${items.length} ${noun}s`;
  return first && isBlockItem(first) ? `“${catalog.type(kindOf(first))?.name ?? kindOf(first)}”` : "the sentence";
}

/** A sentence's number, such as 3.1. */
export const numberOf = (sentence: Node): string =>
  sentence
    .lineage()
    .map((node) => siblingsOf(node).indexOf(node) + 1)
    .reverse()
    .join(".");

export function sayTarget(tree: Tree, catalog: Catalog, target: Target): string {
  const parent = tree.node(target.parent);
  const before = tree.find(target.before);
  if (parent === tree.tray) return "with the loose blocks";
  if (parent === tree.trash) return "in the bin";
  if (isInput(target.slot)) {
    return `in the ${catalog.slot(parent.kind, target.slot)?.label} slot of ${say(catalog, toItem(parent))}`;
  }
  if (target.slot === "sub") {
    if (before) return `above sentence ${numberOf(before)}`;
    return parent === tree.root ? "at the end of the script" : `inside sentence ${numberOf(parent)}`;
  }
  const label = catalog.slot(parent.kind, target.slot)?.label ?? slotId(target.slot);
  const row = isRow(target.slot)
    ? `the ${label} row of ${nameOf(catalog, [toItem(parent)])}`
    : `${target.slot.toUpperCase()} of sentence ${numberOf(parent)}`;
  return before ? `in ${row}, before ${say(catalog, toItem(before))}` : `at the end of ${row}`;
}
