import { MAX_DEPTH } from "./constants";
import { FLAG_FIELDS, type Item, ROWS, TEXT_FIELDS } from "./file";
import { isInput, isShortEnough } from "./node";
import { type Cargo, cargoOf } from "./placing";
import type { Tree } from "./tree";

/** Copied blocks and sentences travel as the text of a script file, so a file's text can be pasted too. */
export const toClipboard = (items: readonly Item[], ticket?: string): string =>
  JSON.stringify({ format: 1, loose: items, ticket });

/**
 * What some pasted text holds, which is no items if it is anything else. What was cut from this tree and is still
 * waiting is moved, as it is now, so that its comments and others' typing come along.
 */
export function fromClipboard(tree: Tree, text: string): Cargo {
  const { items, ticket } = parse(text);
  const nodes = items.map(({ uid }) => tree.node(String(uid)));
  const isWaiting = nodes.length > 0 && nodes.every((node) => node.isCut && node.order === ticket);
  return isWaiting ? { ...cargoOf(nodes), wasCut: true } : { items };
}

function parse(text: string): { items: Item[]; ticket?: unknown } {
  try {
    const { sentences = [], loose = [], ticket } = JSON.parse(text);
    const items = sentences.length > 0 ? sentences : loose;
    return { items: isList(items, isBlock, 1) || isList(items, isSentence, 1) ? items : [], ticket };
  } catch {
    return { items: [] };
  }
}

type Check = (value: unknown, depth: number) => boolean;

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

const isList = (value: unknown, check: Check, depth: number): boolean =>
  value === undefined || (Array.isArray(value) && value.every((item) => depth <= MAX_DEPTH && check(item, depth)));

const isName = (value: unknown): boolean => typeof value === "string" && /^[\w.-]{1,64}$/.test(value);

const isText = (value: unknown): boolean => typeof value === "string" && isShortEnough(value);

const isScalar = (value: unknown): boolean => isText(value) || typeof value === "boolean" || Number.isFinite(value);

const isBlock: Check = (value, depth) => {
  if (!isRecord(value) || !isName(value.category) || !isName(value.id)) return false;
  const { inputs = {}, rows = {} } = value;
  return (
    isRecord(inputs) &&
    Object.entries(inputs).every(
      ([slot, input]) => isInput(slot) && (isScalar(input) || isList([input], isBlock, depth + 1)),
    ) &&
    isRecord(rows) &&
    Object.entries(rows).every(([slot, row]) => isInput(slot) && isList(row, isBlock, depth + 1))
  );
};

const isSentence: Check = (value, depth) =>
  isRecord(value) &&
  !("category" in value) &&
  TEXT_FIELDS.every((field) => isText(value[field] ?? "")) &&
  FLAG_FIELDS.every((field) => typeof (value[field] ?? false) === "boolean") &&
  ROWS.every((row) => isList(value[row], isBlock, depth + 1)) &&
  isList(value.sentences, isSentence, depth + 1);
