// Taking one gesture back, without touching what has been done since.

import type { Gesture } from "./gesture";
import { isNameTaken } from "./listEdits";
import { parseEntryKey, readList } from "./lists";
import { isInput, type Node } from "./node";
import type { Tree } from "./tree";
import { asEntry, cellsOf, parseKey, type Subject, twinOf } from "./work";

/** What the gesture brought into view and has been worked on since. It stays, with all that came with it. */
function findKept(done: Gesture): Set<Subject> {
  const { tree } = done;
  const kept = new Set<Subject>();
  for (const subject of done.unearthed) {
    if (kept.has(subject) || cellsOf(tree, subject).every((cell) => done.isAsLeft(cell))) continue;
    kept.add(subject);
    if (asEntry(subject)) continue;
    const node = tree.node(subject);
    // Blocks that came to a row together need each other, such as an action and its "just once".
    const row = node.isBlock && node.parent?.kind && !node.isInner ? node.parent.children(node.slot) : [node];
    const arrivals = row.filter(({ id }) => done.unearthed.has(id));
    for (const { id } of arrivals.flatMap((arrival) => arrival.family())) kept.add(id);
  }
  return kept;
}

/** Whether a write would give an entry the name that another has got since. */
function takesName(tree: Tree, key: string, name: unknown): boolean {
  const { list, field, id } = parseEntryKey(key) ?? {};
  if (!list || field !== "name" || typeof name !== "string") return false;
  const kind = readList(tree, list).find((entry) => entry.id === id)?.kind;
  return isNameTaken(tree, list, { id, name, kind });
}

/** Writes the inverse of `done`. Says whether it left some of it, because that has been changed since. */
export function invert(done: Gesture, gesture: Gesture): boolean {
  const { tree } = gesture;
  const kept = findKept(done);
  const isUntouched = (key: string): boolean => gesture.valueAt(key) === done.values.get(key)?.after;
  const kinds = [...done.kinds].filter(([id, { after }]) => !kept.has(id) && tree.node(id).kind === after);
  const values = [...done.values].filter(([key, { before }]) => {
    const twin = twinOf(key) ?? key;
    return (
      !kept.has(parseKey(tree, key).subject) &&
      isUntouched(key) &&
      (!done.values.has(twin) || isUntouched(twin)) &&
      !takesName(tree, key, before)
    );
  });
  const places = [...done.places].filter(
    ([id, { after }]) => !kept.has(id) && gesture.placeOf(tree.node(id)) === after,
  );
  const refilled = new Set([...done.vacated].filter((key) => !done.isAsLeft(["values", key])));

  for (const [id, { before }] of kinds) if (before) gesture.writeKind(id, before);
  for (const [key, { before }] of values) gesture.writeValue(key, before);
  for (const [id, { before }] of places) gesture.writePlace(tree.node(id), before);
  const moved = places.map(([id]) => tree.node(id));
  // Whoever has filled a slot meanwhile keeps it.
  const isCrowding = (node: Node): boolean =>
    node.claimed?.isBlock === true &&
    isInput(node.slot) &&
    (refilled.has(`${node.claimed.id}|${node.slot}`) ||
      [...node.claimed.claimants].some((other) => other !== node && other.slot === node.slot));
  for (const node of moved) if (isCrowding(node)) gesture.toTray([node]);
  // The old place may have been deleted meanwhile.
  const isLost = (node: Node): boolean => !node.visible && node.claimed !== tree.trash && !done.unearthed.has(node.id);
  for (const node of moved) if (isLost(node)) gesture.toTray([node]);
  if (done.isWholesale && !gesture.isEmpty) gesture.markAsWholesale();
  gesture.losses.push(...done.settled);
  return kinds.length + values.length + places.length < done.kinds.size + done.values.size + done.places.size;
}
