import type { BlockItem } from "./file";
import type { Scalar } from "./node";

export interface Entry {
  id: string;
  name: string;
}

export interface Slot {
  type: string;
  id: number;
  label: string;
  default?: Scalar | BlockItem | null;
  options?: Entry[] | null;
  kind?: string | null;
  holds?: string | null;
  sets?: boolean;
}

export type Piece = { type: "TEXT"; text: string } | Slot;

export interface Definition {
  id: string;
  name: string;
  description: string;
  argument: boolean;
  event: boolean;
  once: boolean;
  show_name: boolean;
  returns: string;
  placement_restrictions: { section?: string | null; position?: string | null };
  content: Piece[];
}

export interface Category {
  id: string;
  name: string;
  description: string;
  color: { text: number[]; bg: number[] };
  blocks: Definition[];
}

export interface Registry {
  categories: Category[];
}

export type ListName = "variables" | "prefabs" | "sounds" | "music" | "objects" | "scenes" | "assets";

export type ProjectData = Partial<Record<ListName, (Entry & { kind?: string })[]>>;

export const isSlot = (piece: Piece): piece is Slot => piece.type !== "TEXT";
