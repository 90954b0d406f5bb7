import type * as Y from "yjs";
import { parseEntryKey } from "./lists";
import { type Cause, createLoss, type Loss } from "./losses";
import { isInput, type Node, type Scalar } from "./node";
import { keysAt, randomText } from "./order";
import { applyEdits, valueEdit } from "./problems";
import type { Tree } from "./tree";
import { asEntry, type Cell, cellsOf, isMissing, parseKey, type Subject, twinOf } from "./work";

export const TRASHED = "trash||";
/**
 * A restore, an upload or the taking back of a loss writes its author's id under this key. The author has not looked at
 * each value that it replaces, so those who wrote them are told.
 */
export const WHOLESALE = "document|wholesale";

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
  /** What it placed or restored, and was out of sight before it began. */
  readonly unearthed = new Set<Subject>();
  /** The input slots that it took a block out of, by the keys of their values. */
  readonly vacated = new Set<string>();
  /** What it was meant to do, and did not. */
  readonly losses: Loss[] = [];
  /** The losses that it put an end to, which stand again if it is undone. */
  readonly settled: Loss[] = [];
  isWholesale = false;
  /** What the unearthed things and the vacated slots held when it ended. */
  private left = new Map<string, Scalar | undefined>();
  private typed = new Set<string>();
  /** Nodes that are in the tray only because their place cannot stand. */
  private strays: Node[];

  constructor(
    readonly tree: Tree,
    private maps: SharedMaps,
    /** Others may have made changes that this document has not heard of. */
    readonly isApart = false,
    private userId = "",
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

  /** Whether it wrote this value or this node's place, or had something typed for it. */
  touches = (key: string): boolean =>
    this.places.has(key) || [key, twinOf(key) ?? key].some((key) => this.values.has(key) || this.typed.has(key));

  /** For a key of something unearthed or vacated. */
  isAsLeft([map, key]: Cell): boolean {
    return this.maps[map].get(key) === this.left.get(`${map} ${key}`);
  }

  /** Notes work that could not be put in the document, to be offered back to its author. */
  offer(cause: Cause, subject: Subject, details: Partial<Parameters<typeof createLoss>[3]>): void {
    this.losses.push(createLoss(this.tree, cause, subject, { homeOf: (node) => this.placeOf(node), ...details }));
  }

  /** For something that was written to, and that someone else may have deleted just before. */
  offerIfMissing(subject: Subject, homeOf = (node: Node): string | undefined => this.placeOf(node)): void {
    if (!isMissing(this.tree, subject)) return;
    const outermost = asEntry(subject) ? undefined : this.tree.node(subject).lineage().at(-1);
    this.offer(outermost?.isCut ? "cut" : "deleted", outermost?.id ?? subject, { needs: [subject], homeOf });
  }

  /** Writes what was typed, or with `isStale` holds it back, since it would replace a value that the typist has not seen. */
  commit(subject: Subject, values: Record<string, Scalar | undefined>, isStale = false): void {
    const edits = Object.entries(values).map(([key, value]) => valueEdit(key, value));
    for (const key of Object.keys(values)) this.typed.add(key);
    if (isStale) this.offer("held", subject, { edits });
    else {
      applyEdits(this, edits);
      this.offerIfMissing(subject);
    }
  }

  markAsWholesale(): void {
    this.isWholesale = true;
    this.maps.values.set(WHOLESALE, this.userId);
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
    if (!record(this.maps.values, this.values, key, value)) return;
    this.tree.readValues([key]);
    if (parseEntryKey(key)?.field === "deleted" && !value) this.unearthed.add(parseKey(this.tree, key).subject);
  }

  writePlace(node: Node, place: string | undefined): void {
    const wasHidden = !node.visible || node.lineage().some(({ id }) => this.unearthed.has(id));
    if (!this.places.has(node.id)) {
      if (wasHidden) this.unearthed.add(node.id);
      if (node.parent?.isBlock && isInput(node.slot)) this.vacated.add(`${node.parent.id}|${node.slot}`);
    }
    if (record(this.maps.places, this.places, node.id, place)) this.tree.readNodes([node.id]);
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
    // Both halves are written, so that a race leaves one person's position and not a part of each.
    for (const key of this.values.keys()) {
      const twin = twinOf(key) ?? key;
      if (!this.values.has(twin) && this.maps.values.has(twin))
        this.maps.values.set(twin, this.valueAt(twin) as Scalar);
    }
    const watched = [
      ...[...this.unearthed].flatMap((subject) => cellsOf(this.tree, subject)),
      ...[...this.vacated].map((key): Cell => ["values", key]),
    ];
    for (const [map, key] of watched) this.left.set(`${map} ${key}`, this.maps[map].get(key));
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
