import { isRow, type Node } from "../../model/node";
import { END_OF_SCRIPT, siblingsOf, targetKey, targetOf } from "../../model/placing";
import type { Tree } from "../../model/tree";
import type { Viewport } from "./viewport";

/** Where a stop's node, and each node around it, stood before an edit. */
export type Trail = { node: Node; parent: Node; slot: string; siblings: readonly Node[] }[];

/** A gap counts as the block that it stands before. */
export function trailOf(tree: Tree, stop = ""): Trail {
  const { parent, before } = targetOf(stop);
  const lineage = (tree.find(before) ?? tree.find(parent))?.lineage() ?? [];
  return lineage.map((node) => ({ node, parent: node.parent as Node, slot: node.slot, siblings: siblingsOf(node) }));
}

/** The stop that is now nearest to where a trail began: the slot or the gap that was left, or else a neighbour. */
export function stopAlong(trail: Trail, viewport: Viewport, mayEnterSlot: boolean): string | undefined {
  const position = trail.find(({ parent }) => parent.visible);
  if (!position) return undefined;
  const { node, parent, slot, siblings } = position;
  if (parent.isBlock && !isRow(slot)) return mayEnterSlot ? `${parent.id}|${slot}` : parent.id;
  const stays = (other: Node): boolean => other.parent === parent && other.slot === slot && viewport.shows(other);
  const next = siblings.slice(siblings.indexOf(node)).find(stays);
  if (node.isBlock && parent.kind !== undefined) return targetKey({ parent: parent.id, slot, before: next?.id });
  return (next ?? siblings.findLast(stays))?.id ?? (parent.isSentence ? parent.id : targetKey(END_OF_SCRIPT));
}
