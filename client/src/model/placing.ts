import type { Catalog } from "./catalog";
import { MAX_DEPTH } from "./constants";
import {
  contents,
  FLAG_FIELDS,
  height,
  type Item,
  isBlockItem,
  kindOf,
  ROWS,
  type Row,
  TEXT_FIELDS,
  toItem,
} from "./file";
import type { Gesture } from "./gesture";
import { isInput, isRow, type Node, type Scalar, SENTENCE } from "./node";
import { keysAt } from "./order";
import { fitsRow, fitsSlot } from "./placement";
import type { Tree } from "./tree";

/** What is being put somewhere: all blocks or all sentences. With `nodes` they move, and without they are new. */
export interface Cargo {
  items: readonly Item[];
  nodes?: readonly Node[];
  /** The nodes are in the trash, where a cut left them. */
  wasCut?: boolean;
}

/** Whether someone has taken away what was to be moved. */
export const isGone = ({ nodes = [], wasCut }: Cargo): boolean =>
  nodes.some((node) => (wasCut ? !node.isCut : !node.visible));

/** A place: a slot of a parent (which may be the root, the tray or the trash), before a child or else at the end. */
export interface Target {
  parent: string;
  slot: string;
  before?: string;
}

export const END_OF_SCRIPT: Target = { parent: "root", slot: "sub" };
export const TO_TRAY: Target = { parent: "loose", slot: "" };
export const TO_TRASH: Target = { parent: "trash", slot: "" };

/** The `ticket` goes on the clipboard too, and lets one paste move the nodes out again. */
export const toCut = (ticket: string): Target => ({ parent: "trash", slot: "cut", before: ticket });

export const targetKey = ({ parent, slot, before = "" }: Target): string => `${parent}|${slot}|${before}`;

export function targetOf(key: string): Target {
  const [parent = "", slot = "", before] = key.split("|");
  return { parent, slot, before: before || undefined };
}

export const JUST_ONCE = "logic.on_start";
const ALL_THE_TIME = "logic.on_update";
const TIMINGS = [JUST_ONCE, ALL_THE_TIME, "logic.on_end"];

export const cargoOf = (nodes: readonly Node[]): Cargo => ({ items: nodes.map(toItem), nodes });

export const siblingsOf = (node: Node): readonly Node[] =>
  node.parent?.children(node.parent.kind === undefined ? undefined : node.slot) ?? [];

/** The place just after a node; for an inner block, after the nearest block around it that stands in a row. */
export function after(node: Node): Target {
  const outer = node.lineage().find((around) => !around.isInner) ?? node;
  const siblings = siblingsOf(outer);
  const parent = outer.parent?.id ?? "loose";
  return { parent, slot: parent === "loose" ? "" : outer.slot, before: siblings[siblings.indexOf(outer) + 1]?.id };
}

/** Whether putting the cargo there would leave it where it is. */
export function staysPut({ nodes = [] }: Cargo, target: Target): boolean {
  const [node] = nodes;
  if (!node || nodes.length > 1 || node.parent?.id !== target.parent) return false;
  if (target.parent === "loose") return true;
  return node.slot === target.slot && (isInput(node.slot) || [node.id, after(node).before].includes(target.before));
}

/** The row that some blocks would best start a new sentence in. */
function homeRow(catalog: Catalog, items: readonly Item[]): Row | undefined {
  const types = items.map((item) => (isBlockItem(item) ? catalog.type(kindOf(item)) : undefined));
  const rows = types[0]?.argument ? ROWS : ROWS.toReversed();
  return rows.find((row) => types.every((type) => !type || fitsRow(type, row)));
}

/** The test of whether the cargo may go to a place. A block that the registry does not know goes where any block can. */
export function welcome(tree: Tree, catalog: Catalog, cargo: Cargo): (target: Target) => boolean {
  const { items, nodes } = cargo;
  if (items.length === 0 || isGone(cargo)) return () => false;
  const moving = new Set(nodes);
  const levels = height(items);
  const blocks = items.filter(isBlockItem);
  const types = [...new Set(blocks.flatMap((block) => catalog.type(kindOf(block)) ?? []))];
  return (target) => {
    const parent = tree.node(target.parent);
    if (parent === tree.trash) return nodes !== undefined;
    if (parent === tree.tray) return true;
    if (!parent.visible || parent.lineage().some((around) => moving.has(around))) return false;
    const startsSentence = blocks.length > 0 && target.slot === "sub";
    if (parent.depth + levels + Number(startsSentence) > MAX_DEPTH) return false;
    if (blocks.length === 0) return target.slot === "sub" && !parent.isBlock;
    if (startsSentence) return parent === tree.root && !target.before && homeRow(catalog, items) !== undefined;
    if (!parent.isBlock) return types.every((type) => fitsRow(type, target.slot as Row));
    const slot = catalog.slot(parent.kind, target.slot);
    // A timing divides the THEN of a sentence, and means nothing further in.
    const suitsPlace = isRow(target.slot) ? !types.some(({ kind }) => TIMINGS.includes(kind)) : blocks.length === 1;
    return suitsPlace && slot !== undefined && types.every((type) => fitsSlot(type, slot));
  };
}

/**
 * Puts cargo in a place where it is welcome, and gives its nodes. Dragging, tapping, typing and pasting all end here.
 * A sentence that lands at the top level joins `page`, if one is being shown.
 */
export function place(
  gesture: Gesture,
  catalog: Catalog,
  cargo: Cargo,
  target: Target,
  page?: string,
): readonly Node[] {
  const { tree } = gesture;
  const parent = tree.node(target.parent);
  const row = target.slot === "sub" && cargo.items.some(isBlockItem) && homeRow(catalog, cargo.items);
  if (row) {
    const [sentence] = place(gesture, catalog, { items: [{}] }, target, page) as [Node];
    return place(gesture, catalog, cargo, { parent: sentence.id, slot: row });
  }
  const nodes = cargo.nodes ?? cargo.items.map((item) => build(gesture, item));
  if (parent === tree.trash) {
    for (const node of nodes) gesture.writePlace(node, targetKey(target));
    return [];
  }
  const newcomers = nodes.filter((node) => node.parent !== parent || node.slot !== target.slot);
  if (isInput(target.slot)) gesture.toTray(parent.children(target.slot).filter((node) => !nodes.includes(node)));
  gesture.insert(nodes, parent, target.slot, tree.find(target.before));
  if (parent === tree.root && page) for (const node of nodes) gesture.setValue(node, "page", page);
  const oneShot = target.slot === "then" && newcomers.find((node) => catalog.type(node.kind)?.once);
  if (oneShot) bringTiming(gesture, catalog, oneShot, parent);
  return nodes;
}

/** A one-shot action would repeat on every tick under a WHEN without an event, so "just once" comes with it. */
function bringTiming(gesture: Gesture, catalog: Catalog, action: Node, sentence: Node): void {
  const isTiming = (node: Node): boolean => TIMINGS.includes(node.kind ?? "");
  const hasEvent = (around: Node): boolean => around.children("when").some((node) => catalog.type(node.kind)?.event);
  const row = sentence.children("then");
  const index = row.indexOf(action);
  if (!catalog.type(JUST_ONCE) || sentence.lineage().some(hasEvent) || row.slice(0, index).some(isTiming)) return;
  gesture.insert([gesture.create(JUST_ONCE, [])], sentence, "then", action);
  // The lasting actions after it keep the timing that they had.
  const next = row.slice(index).find((node) => !catalog.type(node.kind)?.once);
  if (next && !isTiming(next) && catalog.type(ALL_THE_TIME)) {
    gesture.insert([gesture.create(ALL_THE_TIME, [])], sentence, "then", next);
  }
}

function build(gesture: Gesture, item: Item, at?: string): Node {
  const fields: [string, unknown][] = isBlockItem(item)
    ? Object.entries(item.inputs ?? {})
    : [...TEXT_FIELDS, ...FLAG_FIELDS].map((field) => [field, item[field]]);
  const values = fields.filter(
    (field): field is [string, Scalar] => !["object", "undefined"].includes(typeof field[1]),
  );
  const node = gesture.create(isBlockItem(item) ? kindOf(item) : SENTENCE, values, at);
  for (const [slot, inside] of contents(item)) {
    const { keys } = keysAt([], 0, inside.length);
    for (const [index, child] of inside.entries()) build(gesture, child, `${node.id}|${slot}|${keys[index]}`);
  }
  return node;
}
