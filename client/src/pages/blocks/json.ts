// Edits to JSON text that touch only what they must, so that people's comments and layout stay.

import { createScanner, findNodeAtLocation, type JSONPath, type Node, type ParseError, parseTree } from "jsonc-parser";

const WIDEST_INLINE = 90;

/** The text's tree, unless it has a syntax error. */
export function treeOf(text: string): Node | undefined {
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true });
  return errors.length === 0 ? tree : undefined;
}

export const nodeAt = (text: string, path: JSONPath): Node | undefined =>
  findNodeAtLocation(treeOf(text) as Node, path);
/** A value together with its key, if it has one. */
const memberOf = (node: Node): Node => (node.parent?.type === "property" ? node.parent : node);
const endOf = (node: Node): number => node.offset + node.length;
const splice = (text: string, from: number, to: number, insert = ""): string =>
  text.slice(0, from) + insert + text.slice(to);
const lineStart = (text: string, at: number): number => text.lastIndexOf("\n", at - 1) + 1;
const indentAt = (text: string, at: number): string => /^[ \t]*/.exec(text.slice(lineStart(text, at)))?.[0] ?? "";

/** Prints as the standard files are written: on one line where that is short. */
export function print(value: unknown, indent = ""): string {
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const isList = Array.isArray(value);
  const members = Object.entries(value)
    .filter(([, member]) => member !== undefined)
    .map(([key, member]) => `${isList ? "" : `${JSON.stringify(key)}: `}${print(member, `${indent}  `)}`);
  const [open, close, pad] = isList ? ["[", "]", ""] : ["{", "}", members.length > 0 ? " " : ""];
  const inline = members.join(", ");
  if (inline.length <= WIDEST_INLINE && !inline.includes("\n")) return open + pad + inline + pad + close;
  return `${open}\n${members.map((member) => `${indent}  ${member}`).join(",\n")}\n${indent}${close}`;
}

/** Where the comma after a member is, past any comments. */
function commaAfter(text: string, member: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(member));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

function append(text: string, container: Node, key: string | number, value: unknown): string {
  const close = endOf(container) - 1;
  const last = container.children?.at(-1);
  const outer = indentAt(text, container.offset);
  const isInline = !text.slice(container.offset, close).includes("\n");
  const indent = last && !isInline ? indentAt(text, last.offset) : `${outer}  `;
  const member = `${container.type === "array" ? "" : `${JSON.stringify(key)}: `}${print(value, indent)}`;
  const at = text.slice(0, close).trimEnd().length;
  const staysInline = isInline && (last !== undefined || typeof value !== "object");
  const added = staysInline
    ? splice(text, at, at, ` ${member}`)
    : splice(text, at, close, `\n${indent}${member}\n${outer}`);
  return last && commaAfter(text, last) === undefined ? splice(added, endOf(last), endOf(last), ",") : added;
}

function remove(text: string, member: Node): string {
  const siblings = member.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(member) - 1];
  const [after, before] = [commaAfter(text, member), previous && commaAfter(text, previous)];
  const rest = after === undefined ? text : splice(text, after, after + 1);
  const lead = rest.slice(lineStart(rest, member.offset), member.offset);
  const fillsLine = lead.trim() === "" && /^[ \t]*\r?\n/.test(rest.slice(endOf(member)));
  const removed = fillsLine
    ? splice(rest, member.offset - lead.length, rest.indexOf("\n", endOf(member)) + 1)
    : splice(rest, member.offset - Number(lead.trim() !== "" && lead.endsWith(" ")), endOf(member));
  return after === undefined && before !== undefined ? splice(removed, before, before + 1) : removed;
}

/** Sets a value, or with `undefined` removes it. An index past the end of a list adds to the list. */
export function set(text: string, path: JSONPath, value: unknown): string {
  const node = nodeAt(text, path);
  if (value === undefined) return node ? remove(text, memberOf(node)) : text;
  if (node) return splice(text, node.offset, endOf(node), print(value, indentAt(text, node.offset)));
  const [parentPath, key] = [path.slice(0, -1), path.at(-1) as string | number];
  const parent = nodeAt(text, parentPath);
  if (parent?.children) return append(text, parent, key, value);
  return set(text, parentPath, typeof key === "number" ? [value] : { [key]: value });
}

/** Sets several members of the object at `path`. */
export const assign = (text: string, path: JSONPath, fields: Record<string, unknown>): string =>
  Object.entries(fields).reduce((edited, [key, value]) => set(edited, [...path, key], value), text);

/** Gives a member of an object another key. */
export function renameKey(text: string, path: JSONPath, key: string): string {
  const old = memberOf(nodeAt(text, path) as Node).children?.[0] as Node;
  return splice(text, old.offset, endOf(old), JSON.stringify(key));
}

/** Makes two members of one list or object change places. */
export function swap(text: string, one: JSONPath, other: JSONPath): string {
  const members = [one, other].map((path) => memberOf(nodeAt(text, path) as Node));
  const [first, second] = members.sort((a, b) => a.offset - b.offset) as [Node, Node];
  const textOf = (member: Node): string => text.slice(member.offset, endOf(member));
  return splice(splice(text, second.offset, endOf(second), textOf(first)), first.offset, endOf(first), textOf(second));
}
