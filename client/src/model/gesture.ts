import type * as Y from "yjs";
import type { Node, Scalar } from "./node";
import { keysAt, randomText } from "./order";
import type { Tree } from "./tree";

export const TRASHED = "trash||";

export interface SharedMaps {
  kinds: Y.Map<string>;
  places: Y.Map<string>;
  values: Y.Map<Scalar>;
}

interface Change<T> {
  before: T | undefined;
  after: T | undefined;
}

/** One thing that a person did: its writes reach others as one update, and are undone together. */
export class Gesture {
  readonly kinds = new Map<string, Change<string>>();
  readonly places = new Map<string, Change<string>>();
  readonly values = new Map<string, Change<Scalar>>();
  /** For each node that this gesture brought into view, everything that came with it. */
  readonly arrivals = new Map<Node, Set<Node>>();
  /** The nodes that it placed, and that were out of sight before it began. */
  readonly unearthed = new Set<Node>();
  /** Nodes that are in the tray only because their place cannot stand. */
  private strays: Node[];

  constructor(
    readonly tree: Tree,
    private maps: SharedMaps,
    /** Others may have made changes that this document has not heard of. */
    readonly isApart = false,
  ) {
    this.strays = [...tree.tray.members].filter((node) => node.claimed !== tree.tray);
  }

  get isEmpty(): boolean {
    return this.kinds.size + this.places.size + this.values.size === 0;
  }

  placeOf(node: Node): string | undefined {
    return this.maps.places.get(node.id);
  }

  valueAt(key: string): Scalar | undefined {
    return this.maps.values.get(key);
  }

  /** Makes a node out of sight. Only putting it somewhere is undone. */
  create(kind: string, values: [string, Scalar][], place = TRASHED): Node {
    const id = randomText(10);
    this.maps.places.set(id, place);
    this.writeKind(id, kind);
    for (const [field, value] of values) this.maps.values.set(`${id}|${field}`, value);
    this.tree.readValues(values.map(([field]) => `${id}|${field}`));
    return this.tree.node(id);
  }

  /** Makes writes that stay when the gesture is undone. */
  withoutUndo(make: (gesture: Gesture) => void): void {
    make(new Gesture(this.tree, this.maps, this.isApart));
  }

  /** The maps never forget a node, so only a change of kind can be undone, and not the first one. */
  writeKind(id: string, kind: string): void {
    if (this.maps.kinds.has(id)) record(this.maps.kinds, this.kinds, id, kind);
    else this.maps.kinds.set(id, kind);
    if (!this.maps.places.has(id)) this.maps.places.set(id, TRASHED);
    this.tree.readNodes([id]);
  }

  setValue(node: Node, field: string, value: Scalar | undefined): void {
    this.writeValue(`${node.id}|${field}`, value);
  }

  writeValue(key: string, value: Scalar | undefined): void {
    if (record(this.maps.values, this.values, key, value)) this.tree.readValues([key]);
  }

  writePlace(node: Node, place: string | undefined): void {
    const arrives = !node.visible;
    const wasHidden = arrives || node.lineage().some((around) => this.arrivals.has(around));
    if (wasHidden && !this.places.has(node.id)) this.unearthed.add(node);
    if (!record(this.maps.places, this.places, node.id, place)) return;
    this.tree.readNodes([node.id]);
    if (arrives) this.arrivals.set(node, new Set());
  }

  /** Puts nodes side by side in a parent's slot: before one of its children, or else at the end. */
  insert(nodes: readonly Node[], parent: Node, slot: string, before?: Node): void {
    const moving = new Set(nodes);
    const present = parent.children(parent === this.tree.tray ? undefined : slot);
    const gap = before && present.includes(before) ? present.indexOf(before) : present.length;
    const siblings = present.filter((node) => !moving.has(node));
    const index = present.slice(0, gap).filter((node) => !moving.has(node)).length;
    const orders = siblings.map((node) => node.order);
    const { from, keys } = keysAt(orders, index, nodes.length);
    const line = [...siblings.slice(from, index), ...nodes, ...siblings.slice(index)];
    for (const [at, key] of keys.entries()) this.writePlace(line[at] as Node, `${parent.id}|${slot}|${key}`);
  }

  toTray(nodes: readonly Node[]): void {
    if (nodes.length > 0) this.insert(nodes, this.tree.tray, "");
  }

  finish(): void {
    // A stray whose slot was freed, or whose cycle was broken, would jump out of the tray by surprise.
    for (const stray of this.strays) {
      if (stray.parent === this.tree.tray || this.places.has(stray.id)) continue;
      this.maps.places.set(stray.id, `loose||${stray.order}`);
      this.tree.readNodes([stray.id]);
    }
    for (const node of this.arrivals.keys()) this.arrivals.set(node, new Set(node.family()));
  }
}

function record<T>(map: Y.Map<T>, changes: Map<string, Change<T>>, key: string, value: T | undefined): boolean {
  const present = map.get(key);
  if (present === value) return false;
  changes.set(key, { before: changes.has(key) ? changes.get(key)?.before : present, after: value });
  if (value === undefined) map.delete(key);
  else map.set(key, value);
  return true;
}
