// A registry file as the form sees it. The server judges the file; this only has to show one that is half made.

import { getNodeValue } from "jsonc-parser";
import type { Schemas } from "../../api/client";
import { unusedName } from "../../ui/words";
import { nodeAt, print } from "./json";

export type Category = Schemas["Category"];
export type Block = Schemas["BlockDefinition"];
export type Piece = Schemas["Piece"];

/** Sets fields of one object in the file. `undefined` removes one. */
export type Write = (fields: Record<string, unknown>) => void;

const WHITE = [255, 255, 255];
const GREY = [71, 85, 105];

function readPiece(piece: Piece): Piece {
  if (piece.type === "TEXT") return { type: "TEXT", text: piece.text ?? "" };
  // A file may give an option as its id alone.
  const options = piece.options?.map((option) =>
    typeof option === "string" ? { id: option, name: option } : { ...option, name: option.name ?? option.id },
  );
  return { ...piece, label: piece.label ?? "", options };
}

const readBlock = (id: string, block: Partial<Block>): Block => ({
  name: "",
  description: "",
  output: "",
  returns: "ANY",
  provides: [],
  placement_restrictions: {},
  argument: false,
  event: false,
  once: false,
  more: false,
  show_name: true,
  ...block,
  id,
  content: block.content?.map(readPiece) ?? [],
});

/** The file with its defaults filled in, unless it is too broken to show. */
export function readCategory(text: string): Category | undefined {
  try {
    const [header, blocks] = [nodeAt(text, ["category"]), nodeAt(text, ["blocks"])];
    if (!header || blocks?.type !== "object") return undefined;
    const { name = "", ...rest } = getNodeValue(header);
    if (typeof name !== "string") return undefined;
    return {
      name,
      description: "",
      color: { text: WHITE, bg: GREY },
      ...rest,
      // Read in the file's order, which an object would not keep for ids that are numbers.
      blocks: blocks.children?.map(({ children: [id, block] = [] }) =>
        readBlock(id?.value, block && getNodeValue(block)),
      ),
    };
  } catch {
    return undefined;
  }
}

/** An id made from a name, which is none of those `taken` in any letter case. It can also name a call in Prose. */
export function idFor(name: string, taken: string[], fallback: string): string {
  const words = name
    .normalize("NFD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .match(/[a-z][a-z0-9]*/g);
  return unusedName(words?.join("_").slice(0, 28) ?? fallback, taken);
}

export function newCategoryFile(id: string, name: string): string {
  const header = { id, name, description: "", color: { text: WHITE, bg: [3, 105, 161] } };
  return `{\n  "category": ${print(header, "  ")},\n  "blocks": {}\n}\n`;
}

export const slotIds = (content: Piece[]): number[] =>
  content.flatMap((piece) => (piece.type === "TEXT" ? [] : piece.id));

/**
 * The output that a block has until someone writes another: a call by its id, with every slot. Actions cannot be
 * passed, so they run if the call gives true.
 */
export function plainOutput(id: string, content: Piece[]): string {
  const marks = (pieces: Piece[]): string[] =>
    slotIds(pieces)
      .toSorted((a, b) => a - b)
      .map((slot) => `$${slot}`);
  const call = `${id}(${["self", ...marks(content.filter(({ type }) => type !== "ACTIONS"))].join(", ")})`;
  const rows = marks(content.filter(({ type }) => type === "ACTIONS"));
  return rows.length === 0 ? call : `if (${call}) { ${rows.join("; ")}; }`;
}

export const SHAPES = {
  action: "An action, for THEN",
  condition: "A question: true or false",
  value: "A value, for slots",
  event: "An event, for WHEN",
};

export function shapeOf({ event, argument, returns }: Block): keyof typeof SHAPES {
  if (event) return "event";
  if (!argument) return "action";
  return returns === "BOOLEAN" ? "condition" : "value";
}

/** The fields that give a block a shape. */
export const shapeFields = (shape: string) => ({
  event: shape === "event" || undefined,
  argument: shape === "condition" || shape === "value" || undefined,
  returns: shape === "condition" ? "BOOLEAN" : undefined,
  placement_restrictions: { section: shape === "action" ? "ACTION" : "CONDITION" },
});

export const SLOT_TYPES: Record<Schemas["SlotType"], string> = {
  NUMBER: "Number",
  STRING: "Text",
  BOOLEAN: "True or false",
  ANY: "Any value",
  LIST: "List or table",
  ENUM: "My choices",
  ENTITY: "Object",
  OBJECT: "Prefab",
  VARIABLE: "Variable",
  SFX: "Sound",
  MUSIC: "Music",
  SCENE: "Scene",
  ASSET: "Other asset",
  CODE: "Prose code",
  NAME: "Local name",
  ACTIONS: "A row of actions",
  VALUES: "A row of values",
};

const { NAME, ACTIONS, VALUES, ...valueTypes } = SLOT_TYPES;
/** What a block can give. */
export const VALUE_TYPES = valueTypes;

export const toHex = (color: number[]): string =>
  `#${color.map((byte) => byte.toString(16).padStart(2, "0")).join("")}`;
export const fromHex = (hex: string): number[] => [1, 3, 5].map((at) => Number.parseInt(hex.slice(at, at + 2), 16));
