import * as Y from "yjs";
import type { Gesture, SharedMaps } from "./gesture";
import { entryKey, type ListEntry, parseEntryKey, readDeleted } from "./lists";
import { isInput, type Node, type Scalar } from "./node";
import type { ListName } from "./registry";
import type { Tree } from "./tree";

/** The Yjs client ids under which this person has written: each visit to a script takes a new one. */
export interface Mine {
  ever: ReadonlySet<number>;
  /** This visit and the last few, and any whose work has not been sent. */
  lately: ReadonlySet<number>;
}

/** Something of mine that another person's edit took away. */
export type Loss =
  | { type: "value"; node: Node; field: string; value: Scalar }
  | { type: "moved" | "displaced" | "deleted"; node: Node; places: Map<Node, string> };

/** An entry of a list that someone else deleted, while it held work of mine. */
export interface DeletedEntry {
  type: "entry";
  list: ListName;
  entry: ListEntry;
}

interface Arrival {
  transaction: Y.Transaction;
  keys: { places: Set<string>; values: Set<string> };
  maps: SharedMaps;
  tree: Tree;
  mine: Mine;
}

/** The write that a key held before the transaction. Yjs has no public way to ask who wrote a key, or over what. */
function earlierWrite<T>(map: Y.Map<T>, key: string, transaction: Y.Transaction): Y.Item | undefined {
  let item = map._map.get(key) ?? null;
  while (item && item.id.clock >= (transaction.beforeState.get(item.id.client) ?? 0)) item = item.left;
  return item ?? undefined;
}

const written = (item: Y.Item | undefined): unknown =>
  item?.content instanceof Y.ContentAny ? item.content.getContent().at(-1) : undefined;

/** Whether the next write was made without having seen this one. */
const wasRaced = (item: Y.Item): boolean => item.right !== null && !Y.compareIDs(item.right.origin, item.lastId);

/** Runs `read`, which takes a remote transaction into the tree, and reports what that cost me. */
export function findLosses({ transaction, keys, maps, tree, mine }: Arrival, read: () => void): Loss[] {
  const placeBefore = (node: Node) => earlierWrite(maps.places, node.id, transaction);
  const isRecent = (item?: Y.Item): boolean => item !== undefined && mine.lately.has(item.id.client);
  const lostToRace = (item: Y.Item | undefined, now: unknown): boolean =>
    item !== undefined && mine.ever.has(item.id.client) && wasRaced(item) && (written(item) ?? now) !== now;
  const hasMyWork = (node: Node): boolean =>
    isRecent(placeBefore(node)) ||
    [...node.values.keys()].some((field) => isRecent(earlierWrite(maps.values, `${node.id}|${field}`, transaction)));
  const placesBefore = (nodes: Node[]) =>
    new Map(nodes.map((node) => [node, String(written(placeBefore(node)) ?? "")]));

  const moved = [...keys.places].flatMap((id) => tree.find(id) ?? []);
  const looseBefore = new Set(tree.tray.members);
  read();

  const losses: Loss[] = [];
  const gone = moved.filter((node) => !node.visible);
  const missed = gone.find((node) => node.family().some(hasMyWork));
  if (missed) losses.push({ type: "deleted", node: missed, places: placesBefore(gone) });
  for (const node of moved) {
    const before = placeBefore(node);
    if (!node.visible || !lostToRace(before, maps.places.get(node.id))) continue;
    losses.push({ type: "moved", node, places: placesBefore([node]) });
  }
  for (const node of tree.tray.members) {
    if (looseBefore.has(node) || !node.outbid || keys.places.has(node.id)) continue;
    if (isRecent(placeBefore(node))) losses.push({ type: "displaced", node, places: placesBefore([node]) });
  }
  for (const key of keys.values) {
    const before = earlierWrite(maps.values, key, transaction);
    if (!lostToRace(before, maps.values.get(key))) continue;
    const [id = "", field = ""] = key.split(/\|(.*)/s);
    // The values of scenes, prefabs and lists belong to no node that stands anywhere. Of an entry, only the name is work.
    const isPlaceless = id === "scene" || id === "prefab" || parseEntryKey(key)?.field === "name";
    const node = isPlaceless ? tree.node(id) : tree.find(id);
    if (node) losses.push({ type: "value", node, field, value: written(before) as Scalar });
  }
  return losses;
}

/** The entries that a transaction deleted, and that I had lately made, renamed or put something in. The tree has read it. */
export function findDeletedEntries(
  transaction: Y.Transaction,
  { maps, tree }: Pick<Arrival, "maps" | "tree">,
  mine: Mine,
): DeletedEntry[] {
  const isRecent = <T>(map: Y.Map<T>, key: string): boolean =>
    mine.lately.has(earlierWrite(map, key, transaction)?.id.client ?? -1);
  const wroteUnder = (node: Node, prefix = ""): boolean =>
    [...node.values.keys()].some((field) => field.startsWith(prefix) && isRecent(maps.values, `${node.id}|${field}`));
  const wroteInScene = (id: string): boolean =>
    wroteUnder(tree.node("scene"), `${id}|`) ||
    [...tree.tray.members].some(
      (node) => node.values.get("scene") === id && (isRecent(maps.places, node.id) || wroteUnder(node)),
    );
  const hasMyWork = (list: ListName, id: string): boolean =>
    isRecent(maps.values, entryKey(list, "name", id)) ||
    (list === "prefabs" && wroteUnder(tree.node("prefab"), `${id}|`)) ||
    (list === "scenes" && wroteInScene(id));

  const keys = (transaction.changed.get(transaction.doc.get("values")) ?? []) as Iterable<string>;
  return [...keys].flatMap((key) => {
    const { list, field, id = "" } = parseEntryKey(key) ?? {};
    if (!list || field !== "deleted" || mine.ever.has(maps.values._map.get(key)?.id.client ?? -1)) return [];
    const entry = hasMyWork(list, id) && readDeleted(tree, list).find((other) => other.id === id);
    return entry ? { type: "entry" as const, list, entry } : [];
  });
}

export function takeBack(gesture: Gesture, loss: Loss): void {
  if (loss.type === "value") {
    gesture.setValue(loss.node, loss.field, loss.value);
    return;
  }
  for (const [node, place] of loss.places) {
    // Written anew even when it is the same, so that the node does not count as a stray that must stay in the tray.
    gesture.toTray([node]);
    gesture.writePlace(node, place);
    const { claimed, slot } = node;
    if (!claimed?.isBlock || !isInput(slot)) continue;
    gesture.toTray([...claimed.claimants].filter((other) => other !== node && other.slot === slot));
  }
  gesture.toTray([...loss.places.keys()].filter((node) => !node.visible && node.claimed !== gesture.tree.trash));
}
