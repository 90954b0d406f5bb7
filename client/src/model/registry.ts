import type { components } from "../api/schema";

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
