import { isInput, type Node, rowName, type Scalar, SHORT, slotId } from "./node";
import type { Tree } from "./tree";

/** The shapes of a script file, which also serve for the clipboard and for blocks that do not exist yet. */
export interface BlockItem {
  uid?: string;
  category: string;
  id: string;
  inputs?: Record<string, Scalar | BlockItem>;
  /** By the number of the slot. No row is empty. */
  rows?: Record<string, BlockItem[]>;
}

export interface SentenceItem {
  uid?: string;
  name?: string;
  note?: string;
  page?: string;
  disabled?: boolean;
  otherwise?: boolean;
  when?: BlockItem[];
  then?: BlockItem[];
  sentences?: SentenceItem[];
}

export type Item = BlockItem | SentenceItem;

export interface ScriptFile {
  format: 1;
  sentences: SentenceItem[];
  loose?: Item[];
}

export const ROWS = ["when", "then"] as const;
export type Row = (typeof ROWS)[number];

export const TEXT_FIELDS = ["name", "note", "page"] as const;
export const FLAG_FIELDS = ["disabled", "otherwise"] as const;

export const isBlockItem = (item: Item): item is BlockItem => "category" in item;

export const kindOf = (block: BlockItem): string => `${block.category}.${block.id}`;

export function blockOfKind(kind: string): BlockItem {
  const [category = "", ...id] = kind.split(".");
  return { category, id: id.join(".") };
}

export function toBlock(node: Node): BlockItem {
  const block: BlockItem = { uid: node.id, ...blockOfKind(node.kind ?? "") };
  for (const slot of node.inputs()) {
    const inner = node.inner(slot);
    block.inputs ??= {};
    block.inputs[slot] = inner ? toBlock(inner) : (node.values.get(slot) as Scalar);
  }
  for (const row of node.rows()) {
    block.rows ??= {};
    block.rows[slotId(row)] = node.children(row).map(toBlock);
  }
  return block;
}

/** A sentence without its sub-sentences. */
export function toBareSentence(node: Node): SentenceItem {
  const sentence: SentenceItem = { uid: node.id };
  for (const field of TEXT_FIELDS) if (node.text(field)) sentence[field] = node.text(field);
  for (const field of FLAG_FIELDS) if (node.flag(field)) sentence[field] = true;
  for (const row of ROWS) sentence[row] = node.children(row).map(toBlock);
  return sentence;
}

function toSentence(node: Node): SentenceItem {
  const sentences = node.children("sub").map(toSentence);
  return sentences.length > 0 ? { ...toBareSentence(node), sentences } : toBareSentence(node);
}

export const toItem = (node: Node): Item => (node.isSentence ? toSentence(node) : toBlock(node));

export function toFile(tree: Tree): ScriptFile {
  const file: ScriptFile = { format: 1, sentences: tree.root.children().map(toSentence) };
  if (tree.tray.members.size > 0) file.loose = tree.tray.children().map(toItem);
  return file;
}

/** What an item holds, slot by slot. */
export function contents(item: Item): [slot: string, items: Item[]][] {
  if (!isBlockItem(item)) {
    return [...ROWS.map((row): [string, Item[]] => [row, item[row] ?? []]), ["sub", item.sentences ?? []]];
  }
  const inner = Object.entries(item.inputs ?? {}).flatMap(([slot, input]): [string, Item[]][] =>
    isInput(slot) && typeof input === "object" ? [[slot, [input]]] : [],
  );
  return [...inner, ...Object.entries(item.rows ?? {}).map(([id, row]): [string, Item[]] => [rowName(id), row])];
}

/** The inputs and rows that have something to show, as `Node.held` gives them. */
export const heldBy = ({ inputs = {}, rows = {} }: BlockItem): string[] => [
  ...Object.keys(inputs).filter((slot) => inputs[slot] !== SHORT),
  ...Object.keys(rows).map(rowName),
];

/** How many levels some items take up. */
export const height = (items: readonly Item[]): number =>
  items.reduce((most, item) => Math.max(most, 1 + height(contents(item).flatMap(([, inside]) => inside))), 0);
