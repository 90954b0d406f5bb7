// Edits that were worked out from the script as their author last saw it, such as those of applied text or of a restore.

import { contents, type Item, isBlockItem, type ScriptFile } from "./file";
import type { Gesture } from "./gesture";
import type { Cause } from "./losses";
import { isInput, type Node } from "./node";
import { keysAt } from "./order";
import { applyEdits, type Edit, keyOf } from "./problems";
import type { Tree } from "./tree";

export interface Plan {
  edits: readonly Edit[];
  /** The script as the author last saw it. */
  seen: ScriptFile;
  /** It also takes back work that the author has seen, but has not gone through. */
  isWholesale?: boolean;
}

/** With "partly", the rest is among the losses. */
export type PlanOutcome = "done" | "partly" | "same";

interface Standing {
  item: Item;
  parent: string;
  slot: string;
  siblings: readonly Item[];
}

/** What an author saw, to tell from it what others have done since. */
class Seen {
  private nodes = new Map<string, Standing>();

  constructor(
    private tree: Tree,
    { sentences = [], loose = [] }: ScriptFile,
  ) {
    this.add(sentences, "root", "sub");
    this.add(loose, "loose", "");
  }

  /** Whether a node was added, or moved to another list, since. */
  isMoved(node: Node): boolean {
    const was = this.nodes.get(node.id);
    // What was in the trash all along is nobody's new work, but what went there with a node that was seen may be.
    const counts = node.visible || this.nodes.has(node.parent?.id ?? "");
    return counts && !(was && standsIn(node, was.parent, was.slot));
  }

  isRewritten(node: Node, field: string): boolean {
    const [item, value] = [this.nodes.get(node.id)?.item, node.values.get(field)];
    if (!item) return node.visible && value !== undefined;
    if (!isBlockItem(item)) return (value || undefined) !== (item[field as "name"] || undefined);
    const input = item.inputs?.[field];
    return typeof input === "object" ? value !== undefined && !node.inner(field) : value !== input;
  }

  holdsNewWork(outermost: Node): boolean {
    const isChanged = (node: Node): boolean => [...node.values.keys()].some((field) => this.isRewritten(node, field));
    return outermost.family().some((node) => this.isMoved(node) || isChanged(node));
  }

  /** A place for a node where it stood, among the siblings that are still there. */
  homeOf({ id }: Node): string | undefined {
    const was = this.nodes.get(id);
    if (!was) return undefined;
    const present = this.tree.node(was.parent).children(was.slot || undefined);
    const later = new Set(was.siblings.slice(was.siblings.indexOf(was.item)).map(({ uid }) => uid));
    const next = present.findIndex((node) => later.has(node.id));
    const index = next < 0 ? present.length : next;
    const orders = present.map(({ order }) => order);
    const { from, keys } = keysAt(orders, index, 1);
    return `${was.parent}|${was.slot}|${keys[index - from]}`;
  }

  private add(siblings: readonly Item[], parent: string, slot: string): void {
    for (const item of siblings) {
      const { uid = "" } = item;
      this.nodes.set(uid, { item, parent, slot, siblings });
      for (const [slot, inside] of contents(item)) this.add(inside, uid, slot);
    }
  }
}

const standsIn = (node: Node, parent: string, slot: string): boolean =>
  node.parent?.id === parent && (parent === "loose" || node.slot === slot);

/** The edits that would take work which their author has not seen. One without a cause is not worth offering back. */
function findContested(tree: Tree, edits: readonly Edit[], seen: Seen): Map<Edit, Cause | undefined> {
  const contested = new Map<Edit, Cause | undefined>();
  for (const edit of edits) {
    if (edit.op !== "set_place") continue;
    const [node, [parent = "", slot = ""]] = [tree.node(edit.id), edit.place.split("|")];
    if (parent === "trash") {
      if (seen.holdsNewWork(node)) contested.set(edit, "spared");
    } else if (node.visible && seen.isMoved(node) && !standsIn(node, parent, slot)) {
      // A move to the tray only makes way for another edit, which is contested too.
      contested.set(edit, parent === "loose" ? undefined : "held");
    }
  }
  const staying = new Set([...contested.keys()].map(keyOf));
  for (const edit of edits) {
    if (edit.op === "set_kind" || contested.has(edit)) continue;
    const [id = "", field = ""] = (edit.op === "set_place" ? edit.place : edit.key).split("|");
    if (edit.op === "set_place" && !isInput(field)) continue;
    const node = tree.node(id);
    const inner = isInput(field) ? node.inner(field) : undefined;
    if (inner?.id === keyOf(edit)) continue;
    const isTaken = inner ? staying.has(inner.id) || seen.isMoved(inner) : seen.isRewritten(node, field);
    if (isTaken) contested.set(edit, "held");
  }
  return contested;
}

/** Makes those edits that take nothing from anyone. The rest, and any that land in something deleted, become losses. */
export function applyPlan(gesture: Gesture, { edits, seen: file, isWholesale }: Plan): void {
  const { tree } = gesture;
  const seen = new Seen(tree, file);
  const contested = findContested(tree, edits, seen);
  const made = edits.filter((edit) => !contested.has(edit));
  applyEdits(gesture, made);
  if (isWholesale && made.length > 0) gesture.markAsWholesale();

  const nodeOf = (edit: Edit): Node => tree.node(keyOf(edit).split("|")[0] as string);
  const homeOf = (node: Node): string | undefined => (node.visible ? gesture.placeOf(node) : seen.homeOf(node));
  for (const [edit, cause] of contested) {
    const { id } = nodeOf(edit);
    if (cause) gesture.offer(cause, id, { edits: [edit], needs: cause === "spared" ? [] : [id], homeOf });
  }
  const placed = new Set(edits.flatMap((edit) => (edit.op === "set_place" ? edit.id : [])));
  const isDeletion = (edit: Edit): boolean => edit.op === "set_place" && edit.place.startsWith("trash|");
  for (const node of new Set(made.filter((edit) => !isDeletion(edit)).map(nodeOf))) {
    if (!placed.has(node.lineage().at(-1)?.id ?? "")) gesture.offerIfMissing(node.id, homeOf);
  }
}
