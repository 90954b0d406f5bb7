import { type BlockItem, blockOfKind, kindOf } from "./file";
import { isRow, type Scalar, slotId } from "./node";
import {
  type Category,
  type Definition,
  type Entry,
  isSlot,
  type ListName,
  type Piece,
  type ProjectData,
  type Registry,
  type Slot,
  slotName,
} from "./registry";

/** The project's list that each type of slot picks from, and what to call one of its entries. */
export const LISTS: Partial<Record<Slot["type"], { list: ListName; noun: string }>> = {
  VARIABLE: { list: "variables", noun: "variable" },
  OBJECT: { list: "prefabs", noun: "prefab" },
  SFX: { list: "sounds", noun: "sound" },
  MUSIC: { list: "music", noun: "piece of music" },
  SCENE: { list: "scenes", noun: "scene" },
  ASSET: { list: "assets", noun: "asset" },
  ENTITY: { list: "objects", noun: "named object" },
};

const ENTITIES: Entry[] = [
  { id: "self", name: "me" },
  { id: "it", name: "it" },
  { id: "creator", name: "my creator" },
];

const DEEPEST_DEFAULT = 4;

function unknownSlot(name: string): Slot {
  const id = slotId(name);
  return isRow(name)
    ? { type: "ACTIONS", id, label: `row ${id}`, sets: false }
    : { type: "ANY", id, label: `input ${id}`, sets: false };
}

export interface BlockType extends Definition {
  kind: string;
  category: Category;
}

/** What the project offers: its blocks, and the choices in their slots. */
export class Catalog {
  /** The blocks that can be added: not those that the game lacks the functions for. */
  readonly blocks: BlockType[];
  private byKind: Map<string, BlockType>;

  constructor(
    registry: Registry,
    private data: Partial<ProjectData>,
    hidden: readonly string[] = [],
  ) {
    const all = registry.categories.flatMap((category) =>
      category.blocks.map((block) => ({ ...block, category, kind: `${category.id}.${block.id}` })),
    );
    this.blocks = all.filter((block) => !hidden.includes(block.kind));
    this.byKind = new Map(all.map((block) => [block.kind, block]));
  }

  type(kind: string | undefined): BlockType | undefined {
    return this.byKind.get(kind ?? "");
  }

  /** A slot by the name that it has in a place. */
  slot(kind: string | undefined, name: string): Slot | undefined {
    return this.type(kind)
      ?.content.filter(isSlot)
      .find((slot) => slotName(slot) === name);
  }

  /** A block's face, from left to right. Inputs and rows that its definition does not know, or has lost, are shown too. */
  pieces(kind: string, held: readonly string[]): Piece[] {
    const type = this.type(kind);
    const name: Piece[] = type?.show_name === false ? [] : [{ type: "TEXT", text: type?.name ?? kind }];
    const extra = held.filter((slot) => !this.slot(kind, slot));
    return [...name, ...(type?.content ?? []), ...extra.map(unknownSlot)];
  }

  /** What a dropdown offers; nothing for a slot that is not one. */
  choices(slot: Slot): Entry[] | undefined {
    if (slot.type === "ENUM") return slot.options ?? [];
    const list = LISTS[slot.type]?.list;
    if (!list) return undefined;
    const entries: (Entry & { kind?: string })[] = this.data[list] ?? [];
    if (slot.type === "ENTITY") return [...ENTITIES, ...entries];
    return slot.type === "ASSET" && slot.kind ? entries.filter((entry) => entry.kind === slot.kind) : entries;
  }

  /** What an empty slot stands for. A slot that picks from the project's lists, or holds a row, stands for nothing. */
  fallback(slot: Slot): Scalar | BlockItem | undefined {
    const byType: Partial<Record<Slot["type"], Scalar>> = {
      NUMBER: 0,
      ANY: 0,
      STRING: "",
      CODE: "",
      LIST: "",
      NAME: "",
      BOOLEAN: false,
      ENTITY: "self",
      ENUM: slot.options?.[0]?.id,
    };
    return (slot.default as Scalar | BlockItem | null) ?? byType[slot.type];
  }

  /** A block as it comes out of the sidebar, with its default blocks in place and its dropdowns filled. */
  template(kind: string): BlockItem {
    return this.complete(blockOfKind(kind), []);
  }

  private complete(block: BlockItem, around: string[]): BlockItem {
    const kind = kindOf(block);
    const inputs = { ...block.inputs };
    // A default block could lead back to the block that it is the default of, or on through ever more others.
    if (around.includes(kind) || around.length >= DEEPEST_DEFAULT) return block;
    for (const slot of this.type(kind)?.content.filter(isSlot) ?? []) {
      const input = inputs[slot.id] ?? this.fallback(slot) ?? this.choices(slot)?.[0]?.id;
      if (input !== undefined)
        inputs[slot.id] = typeof input === "object" ? this.complete(input, [...around, kind]) : input;
    }
    return { ...block, inputs };
  }
}
