// A project's lists, as read from the values `list|LIST|FIELD|ID`. tests/vectors/lists.json holds this to the server's reading.

import { MAX_LIST_ENTRIES } from "./constants";
import { fileKey, isEntryName, isValidId } from "./ids";
import type { Scalar } from "./node";
import type { ListName, ProjectData } from "./registry";
import type { Tree } from "./tree";

/** The node that holds the lists' values, and the signal of a change to them. */
export const LIST_NODE = "list";

const LIST_NAMES: ListName[] = ["variables", "prefabs", "sounds", "music", "objects", "scenes", "assets"];

export interface ListEntry {
  id: string;
  name: string;
  /** Only in `assets`. */
  kind?: string;
}

interface StoredEntry extends ListEntry {
  order: string;
  deleted: boolean;
}

type Field = Exclude<keyof StoredEntry, "id">;

export const entryKey = (list: ListName, field: Field, id: string): string => `${LIST_NODE}|${list}|${field}|${id}`;

export function parseEntryKey(key: string): { list: ListName; field: string; id: string } | undefined {
  const [node, list, field = "", ...id] = key.split("|");
  const known = LIST_NAMES.find((name) => name === list);
  return node === LIST_NODE && known ? { list: known, field, id: id.join("|") } : undefined;
}

/** As the server compares them, by their UTF-8 bytes, which `<` does not do beyond U+FFFF. */
function compareBytes(a: string, b: string): number {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  return (a.codePointAt(at) ?? -1) - (b.codePointAt(at) ?? -1);
}

/** A list's entries in order, the deleted ones too. */
export function storedEntries(tree: Tree, list: ListName): StoredEntry[] {
  const { values } = tree.node(LIST_NODE);
  const read = (field: Field, id: string): Scalar | undefined => values.get(`${list}|${field}|${id}`);
  const prefix = `${list}|name|`;
  const entries = [...values].flatMap(([key, written]) => {
    if (!key.startsWith(prefix)) return [];
    const id = key.slice(prefix.length);
    const [kind, order] = [read("kind", id), read("order", id)];
    if (typeof written !== "string" || !isValidId(list, id) || (list === "assets" && !isEntryName(kind))) return [];
    const name = isEntryName(written) ? written : id;
    const entry = list === "assets" ? { id, name, kind: String(kind) } : { id, name };
    return { ...entry, order: typeof order === "string" ? order : "", deleted: read("deleted", id) === true };
  });
  return entries.sort((a, b) => compareBytes(a.order, b.order) || compareBytes(a.id, b.id));
}

const bare = ({ order: _order, deleted: _deleted, ...entry }: StoredEntry): ListEntry => entry;

function readEntries(tree: Tree, list: ListName, deleted: boolean): ListEntry[] {
  // A scene's id is the name of its file, so of two that would share one, only the first counts.
  const files = new Set<string>();
  const hasOwnFile = ({ id }: ListEntry): boolean => files.size < files.add(fileKey(id)).size;
  return storedEntries(tree, list)
    .filter((entry) => entry.deleted === deleted && (list !== "scenes" || hasOwnFile(entry)))
    .slice(0, MAX_LIST_ENTRIES)
    .map(bare);
}

export const readList = (tree: Tree, list: ListName): ListEntry[] => readEntries(tree, list, false);
export const readDeleted = (tree: Tree, list: ListName): ListEntry[] => readEntries(tree, list, true);

/** Every list, each as `read` gives it. */
export const readLists = (tree: Tree, read = readList): ProjectData =>
  Object.fromEntries(LIST_NAMES.map((list) => [list, read(tree, list)])) as ProjectData;
