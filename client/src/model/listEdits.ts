// Changes to a project's lists. Each throws, with a message for people, before it writes anything.

import { MAX_LIST_ENTRIES } from "./constants";
import type { Gesture } from "./gesture";
import { faultOfName, freshId } from "./ids";
import { entryKey, type ListEntry, readList, storedEntries } from "./lists";
import { keysAt, randomText } from "./order";
import type { ListName } from "./registry";
import type { Tree } from "./tree";

/** Its id is made from its name, unless it is something built in, which has its own. */
export type NewEntry = Omit<ListEntry, "id"> & { id?: string };

/** The lists whose entries have content or objects of their own, and so are more than their names. */
const WITH_IDENTITY: ListName[] = ["scenes", "prefabs", "objects"];

export const isNameTaken = (tree: Tree, list: ListName, { id, name, kind }: NewEntry): boolean =>
  readList(tree, list).some((other) => other.id !== id && other.name === name && other.kind === kind);

function check(tree: Tree, list: ListName, { id, name, kind }: NewEntry): void {
  const fault = faultOfName(name) ?? (list === "assets" ? faultOfName(kind ?? "") : undefined);
  if (fault) throw new Error(fault);
  if (isNameTaken(tree, list, { id, name, kind })) throw new Error(`“${name}” is already in this list.`);
}

function checkRoom(tree: Tree, list: ListName): void {
  if (readList(tree, list).length >= MAX_LIST_ENTRIES)
    throw new Error(`A list can have ${MAX_LIST_ENTRIES} entries at most.`);
}

/** The ids of the scenes or prefabs that have something in them, whether or not a list names them. */
function idsWithContent(tree: Tree, owner: "scene" | "prefab"): string[] {
  const ids = [...tree.node(owner).values.keys()].map((field) => field.split("|")[0] ?? "");
  const homes = owner === "scene" ? tree.tray.children().map((object) => String(object.values.get("scene"))) : [];
  return [...new Set([...ids, ...homes])];
}

/** A deleted scene, prefab or name keeps its id, so that it can come back. Other ids are free again, which mends blocks. */
function takenIds(tree: Tree, list: ListName): string[] {
  const keepsIds = WITH_IDENTITY.includes(list);
  return [
    ...storedEntries(tree, list).flatMap(({ id, deleted }) => (deleted && !keepsIds ? [] : id)),
    ...(list === "scenes" || list === "prefabs" ? idsWithContent(tree, list === "scenes" ? "scene" : "prefab") : []),
  ];
}

export function moveEntry(gesture: Gesture, list: ListName, id: string, to: "first" | "last"): void {
  const others = storedEntries(gesture.tree, list).filter((other) => other.id !== id);
  const index = to === "first" ? 0 : others.length;
  const orders = others.map(({ order }) => order);
  const { from, keys } = keysAt(orders, index, 1);
  const line = others.map((other) => other.id).toSpliced(index, 0, id);
  for (const [at, key] of keys.entries()) gesture.writeValue(entryKey(list, "order", line[from + at] as string), key);
}

/**
 * Adds an entry at the end, with what `fill` puts in it. Undo only marks it as deleted, so it can come back whole, with
 * all that others have added to it meanwhile.
 */
export function addEntry(
  gesture: Gesture,
  list: ListName,
  wanted: NewEntry,
  fill?: (gesture: Gesture, id: string) => void,
): ListEntry {
  const { tree } = gesture;
  check(tree, list, wanted);
  checkRoom(tree, list);
  // Someone out of reach may be adding the same name, and with one id the two would be merged.
  const tail = gesture.isApart && WITH_IDENTITY.includes(list) ? `_${randomText(4).toLowerCase()}` : "";
  const { name, kind, id = freshId(list, name, kind, takenIds(tree, list), tail) } = wanted;
  const present = readList(tree, list).find((entry) => entry.id === id);
  if (present) return present;
  gesture.withoutUndo((lasting) => {
    lasting.writeValue(entryKey(list, "name", id), name);
    lasting.writeValue(entryKey(list, "kind", id), kind);
    moveEntry(lasting, list, id, "last");
    deleteEntry(lasting, list, id);
    fill?.(lasting, id);
  });
  restoreEntry(gesture, list, id);
  return { id, name, kind };
}

/** `entry` is as the person saw it. If someone has renamed it since, the new name is held back. */
export function renameEntry(gesture: Gesture, list: ListName, entry: ListEntry, name: string): void {
  if (gesture.valueAt(entryKey(list, "deleted", entry.id)) === true) {
    throw new Error(`Someone has just deleted “${entry.name}”. Restore it first.`);
  }
  check(gesture.tree, list, { ...entry, name });
  const isStale = readList(gesture.tree, list).some(({ id, name }) => id === entry.id && name !== entry.name);
  gesture.commit(`${list}/${entry.id}`, { [entryKey(list, "name", entry.id)]: name }, isStale);
}

/** Its name, its place in the list and its content all stay. */
export const deleteEntry = (gesture: Gesture, list: ListName, id: string): void =>
  gesture.writeValue(entryKey(list, "deleted", id), true);

export function restoreEntry(gesture: Gesture, list: ListName, id: string): void {
  checkRoom(gesture.tree, list);
  gesture.writeValue(entryKey(list, "deleted", id), undefined);
}
