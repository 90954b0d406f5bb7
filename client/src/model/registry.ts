import type { components } from "../api/schema";
import { rowName } from "./node";

type Schemas = components["schemas"];

export type Registry = Schemas["Registry"];
export type Category = Schemas["Category"];
export type Definition = Schemas["BlockDefinition"];
export type Piece = Schemas["Piece"];
export type Slot = Schemas["Slot"];
export type ProjectData = Schemas["ProjectData"];
export type ListName = keyof ProjectData;
export type Entry = Schemas["Entry"];

export const isSlot = (piece: Piece): piece is Slot => piece.type !== "TEXT";

export const holdsRow = ({ type }: Piece): boolean => type === "ACTIONS" || type === "VALUES";

/** A slot for one value or one block. */
export const isInputSlot = (piece: Piece): piece is Slot => isSlot(piece) && !holdsRow(piece);

/** How a place spells a slot: `2`, or `row2` for one that holds a row. */
export const slotName = (slot: Slot): string => (holdsRow(slot) ? rowName(slot.id) : String(slot.id));
