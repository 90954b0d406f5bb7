import { MAX_TEXT_BYTES } from "./constants";

export type Scalar = string | number | boolean;

export const SENTENCE = "sentence";

/** The server would refuse a longer text, and with it everything written after it. */
export const isShortEnough = (text: string): boolean => new TextEncoder().encode(text).length <= MAX_TEXT_BYTES;

export const isInput = (slot: string): boolean => /^[1-9][0-9]{0,3}$/.test(slot);

/** A slot of a block that holds a row of blocks, as a place spells it: `row2`. */
export const isRow = (slot: string): boolean => slot.startsWith("row") && isInput(slot.slice(3));

export const rowName = (id: number | string): string => `row${id}`;

/** The number of an input or of a row. */
export const slotId = (slot: string): number => Number(isRow(slot) ? slot.slice(3) : slot);

/** As the input under a row, it says that the Prose has no braces there. It is kept, but never shown. */
export const SHORT = "short";

const compareText = (a: string, b: string): number => (a < b ? -1 : a > b ? 1 : 0);

export const byOrder = (a: Node, b: Node): number => compareText(a.order, b.order) || compareText(a.id, b.id);

/** A sentence or a block as `Tree` reads it. The script's root, its tray and its trash are nodes too. */
export class Node {
  /** Absent for an id that is only mentioned, in a place or a value. */
  kind?: string;
  readonly values = new Map<string, Scalar>();

  /** What the node's place says, whether or not that can stand. */
  claimed?: Node;
  slot = "";
  order = "";
  /** The nodes whose place names this one. */
  readonly claimants = new Set<Node>();
  /** Another block has a better claim to the same input slot. */
  outbid = false;

  /** Where the node really stands. */
  parent?: Node;
  /** 1 at the top and in the tray; minus infinity in the trash, however deep. */
  depth = Number.NEGATIVE_INFINITY;

  readonly members = new Set<Node>();
  private sorted?: Map<string, Node[]>;

  constructor(readonly id: string) {}

  get isSentence(): boolean {
    return this.kind === SENTENCE;
  }

  get isBlock(): boolean {
    return this.kind !== undefined && this.kind !== SENTENCE;
  }

  /** It fills an input slot of another block. */
  get isInner(): boolean {
    return this.parent?.isBlock === true && isInput(this.slot);
  }

  /** It stands in a row of another block. */
  get isInRow(): boolean {
    return this.parent?.isBlock === true && isRow(this.slot);
  }

  get visible(): boolean {
    return this.depth >= 0;
  }

  /** It is in the trash, waiting to be pasted. */
  get isCut(): boolean {
    return this.claimed?.id === "trash" && this.slot === "cut";
  }

  /** The children in one slot, or in all, in order. */
  children(slot?: string): readonly Node[] {
    this.sorted ??= new Map();
    let children = this.sorted.get(slot ?? "");
    if (!children) {
      children = [...this.members].filter((child) => !slot || child.slot === slot).sort(byOrder);
      this.sorted.set(slot ?? "", children);
    }
    return children;
  }

  /** The block in an input slot. */
  inner(slot: string): Node | undefined {
    return this.children(slot)[0];
  }

  /** Every input slot that holds a value or a block, whatever the registry says of this block. */
  inputs(): string[] {
    const slots = new Set([...this.values.keys(), ...this.children().map((child) => child.slot)]);
    return [...slots].filter(isInput).sort((a, b) => Number(a) - Number(b));
  }

  /** Every row that holds a block, whatever the registry says of this block. */
  rows(): string[] {
    const slots = new Set(this.children().map((child) => child.slot));
    return [...slots].filter(isRow).sort((a, b) => slotId(a) - slotId(b));
  }

  /** The inputs and rows that have something to show. */
  held(): string[] {
    return [...this.inputs().filter((slot) => this.inner(slot) || this.values.get(slot) !== SHORT), ...this.rows()];
  }

  text(field: "name" | "note" | "page"): string | undefined {
    const value = this.values.get(field);
    return typeof value === "string" && value !== "" ? value : undefined;
  }

  flag(field: "disabled" | "otherwise"): boolean {
    return this.values.get(field) === true;
  }

  /** This node, then each sentence or block around it. */
  lineage(): Node[] {
    const lineage: Node[] = [];
    for (let node: Node | undefined = this; node?.kind !== undefined; node = node.parent) lineage.push(node);
    return lineage;
  }

  /** This node and all that it holds, parents first. */
  family(): Node[] {
    const family: Node[] = [this];
    for (const node of family) for (const member of node.members) family.push(member);
    return family;
  }

  moveTo(parent: Node | undefined): void {
    if (this.parent) {
      this.parent.members.delete(this);
      this.parent.sorted = undefined;
    }
    this.parent = parent;
    if (parent) {
      parent.members.add(this);
      parent.sorted = undefined;
    }
  }
}
