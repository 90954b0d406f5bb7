// What people work on, and which keys of the maps belong to it.

import { entryKey, parseEntryKey } from "./lists";
import type { Node } from "./node";
import type { ListName } from "./registry";
import type { Tree } from "./tree";

/** A node's id, or an entry of a list as `LIST/ID`. */
export type Subject = string;

/** One key of one of the three maps. */
export type Cell = readonly [map: "kinds" | "places" | "values", key: string];

/** The values of a scene or a prefab start with this word and its id. */
const OWNERS: Partial<Record<ListName, string>> = { scenes: "scene", prefabs: "prefab" };

/** The lists that an object's fields choose from. */
const REFERENCES = new Map<string, ListName>([
  ["name", "objects"],
  ["prefab", "prefabs"],
  ["look", "assets"],
]);

/** The entry that a value of an object stands for, if it is that kind of value. */
export function referenceAt(key: string, value: unknown): Subject | undefined {
  const list = REFERENCES.get(key.slice(key.indexOf("|") + 1));
  return list && `${list}/${value}`;
}

/** The other half of a position, which is one value to people though it is two keys. */
export const twinOf = (key: string): string | undefined =>
  /^[^|]+\|[xy]$/.test(key) ? key.slice(0, -1) + (key.endsWith("x") ? "y" : "x") : undefined;

/** Whose value a key holds, and which of its values. */
export function parseKey(tree: Tree, key: string): { subject: Subject; field: string } {
  const [owner = "", ...rest] = key.split("|");
  if (tree.node(owner).kind === undefined) {
    const entry = parseEntryKey(key);
    if (entry) return { subject: `${entry.list}/${entry.id}`, field: entry.field };
    const [list] = Object.entries(OWNERS).find(([, word]) => word === owner) ?? [];
    if (list) return { subject: `${list}/${rest[0]}`, field: rest.slice(1).join("|") };
  }
  return { subject: owner, field: rest.join("|") };
}

export function asEntry(subject: Subject): { list: ListName; id: string } | undefined {
  const [list, id] = subject.split(/\/(.*)/s);
  return id === undefined ? undefined : { list: list as ListName, id };
}

/** The entry that a subject is, or the scene that it is an object of. */
export function entryAround(tree: Tree, subject: Subject): { list: ListName; id: string } | undefined {
  const entry = asEntry(subject);
  const scene = entry ? undefined : tree.node(subject).values.get("scene");
  return typeof scene === "string" ? { list: "scenes", id: scene } : entry;
}

/** Whether a subject is deleted, or is in something that is. */
export function isMissing(tree: Tree, subject: Subject): boolean {
  const entry = entryAround(tree, subject);
  if (entry && tree.node("list").values.get(`${entry.list}|deleted|${entry.id}`) === true) return true;
  return !asEntry(subject) && !tree.node(subject).visible;
}

export const cellsOfNode = (node: Node): Cell[] => [
  ["kinds", node.id],
  ["places", node.id],
  ...[...node.values.keys()].map((field): Cell => ["values", `${node.id}|${field}`]),
];

/** The keys of a subject and of all that it holds, and those by which objects refer to it. */
export function cellsOf(tree: Tree, subject: Subject): Cell[] {
  const entry = asEntry(subject);
  if (!entry) return tree.node(subject).family().flatMap(cellsOfNode);
  const { list, id } = entry;
  const owner = OWNERS[list];
  const fields = owner ? [...tree.node(owner).values.keys()].filter((field) => field.startsWith(`${id}|`)) : [];
  const objects = list === "scenes" ? [...tree.tray.members].filter((node) => node.values.get("scene") === id) : [];
  const [field] = [...REFERENCES].find(([, source]) => source === list) ?? [];
  const users = field ? [...tree.tray.members].filter((node) => node.values.get(field) === id) : [];
  return [
    ...users.map((node): Cell => ["values", `${node.id}|${field}`]),
    ["values", entryKey(list, "name", id)],
    ...fields.map((field): Cell => ["values", `${owner}|${field}`]),
    ...objects.flatMap(cellsOfNode),
  ];
}
