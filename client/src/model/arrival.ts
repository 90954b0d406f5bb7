// What an update from someone else costs me.

import * as Y from "yjs";
import { type SharedMaps, WHOLESALE } from "./gesture";
import { parseEntryKey } from "./lists";
import { type Cause, createLoss, type Loss } from "./losses";
import { isInput, type Node, type Scalar } from "./node";
import { valueEdit } from "./problems";
import type { Tree } from "./tree";
import { type Cell, cellsOf, cellsOfNode, parseKey, referenceAt, type Subject, twinOf } from "./work";

/** The Yjs client ids under which this person has written: each visit to a script takes a new one. */
export interface Mine {
  userId?: string;
  ever: ReadonlySet<number>;
  /** This visit and the last few, and any whose work has not been sent. */
  lately: ReadonlySet<number>;
}

/** Fields that one gesture writes together, and that are given back together, each with the first of its group. */
const GROUPS = new Map(Object.entries({ y: "x", width: "x", height: "x", former_name: "name" }));

const contentOf = (item: Y.Item | undefined): Scalar | undefined =>
  item?.content instanceof Y.ContentAny ? item.content.getContent().at(-1) : undefined;

/** Whether the next write was made without having seen this one. */
const wasRaced = (item: Y.Item): boolean => item.right !== null && !Y.compareIDs(item.right.origin, item.lastId);

/**
 * A remote transaction. It is made before the tree has read the transaction, and asked for `losses` afterwards. Yjs has
 * no public way to ask who wrote a key, or over what, so this alone reads its items.
 */
export class Arrival {
  /** The nodes that were in view and may now be out of it, each with what stood around it. */
  private shaken = new Map<Node, Node[]>();
  private wasLoose: Set<Node>;
  /** The keys of the values that a block may now hide. */
  private threatened: string[] = [];
  /** The marks of the wholesale edits in the transaction. */
  private marks: Y.Item[] = [];
  private bringsMine: boolean;

  constructor(
    private transaction: Y.Transaction,
    private maps: SharedMaps,
    private tree: Tree,
    private mine: Mine,
  ) {
    const { beforeState, afterState } = transaction;
    this.bringsMine = [...mine.ever].some((client) => afterState.get(client) !== beforeState.get(client));
    this.wasLoose = new Set(tree.tray.members);
    for (const node of this.wasLoose) if (node.claimed !== tree.tray) this.shaken.set(node, [node]);
    for (const id of transaction.beforeState.size > 0 ? this.changed("places") : []) {
      const node = tree.find(id);
      if (node) this.shaken.set(node, node.lineage());
      const [parent = "", slot = ""] = String(maps.places.get(id)).split("|");
      if (isInput(slot) && !tree.node(parent).inner(slot)) this.threatened.push(`${parent}|${slot}`);
    }
    const newest = this.changed("values").has(WHOLESALE) ? maps.values._map.get(WHOLESALE) : undefined;
    for (let item = newest ?? null; item; item = item.left) if (this.isNew(item)) this.marks.push(item);
  }

  changed(map: keyof SharedMaps): Set<string> {
    return (this.transaction.changed.get(this.transaction.doc.get(map)) ?? new Set()) as Set<string>;
  }

  /** Whether someone else has replaced values without looking at each. */
  get isWholesale(): boolean {
    return this.marks.some((mark) => !this.isMine(mark));
  }

  losses(): Loss[] {
    return [...this.deletedNodes(), ...this.deletedEntries(), ...this.moves(), ...this.slots(), ...this.values()];
  }

  private deletedNodes(): Loss[] {
    const groups = new Map<Node, Node[]>();
    for (const [node, lineage] of this.shaken) {
      const outermost = lineage.findLast((around) => this.shaken.has(around) && !around.visible);
      if (outermost && !node.visible) groups.set(outermost, [...(groups.get(outermost) ?? []), node]);
    }
    return [...groups].flatMap(([outermost, gone]) => {
      const inside = gone.flatMap((node) => node.family());
      const own = inside.filter((node) => cellsOfNode(node).some((cell) => this.isRecent(cell)));
      if (own.length === 0 || gone.every((node) => this.isMyDoing(["places", node.id]))) return [];
      const needs = [...new Set([outermost, ...gone, ...own])].map((node) => node.id);
      return this.loss(outermost.isCut ? "cut" : "deleted", outermost.id, { needs });
    });
  }

  private deletedEntries(): Loss[] {
    const deleted = [...this.changed("values")].flatMap((key) => {
      const cell: Cell = ["values", key];
      if (parseEntryKey(key)?.field !== "deleted" || this.maps.values.get(key) !== true) return [];
      return contentOf(this.earlier(cell)) === true || this.isMyDoing(cell) ? [] : parseKey(this.tree, key).subject;
    });
    return deleted.flatMap((subject) => {
      const cells = cellsOf(this.tree, subject);
      if (!cells.some((cell) => this.isRecent(cell))) return [];
      // A scene is not whole without the names and prefabs that went with it.
      const used = new Set(cells.map(([, key]) => referenceAt(key, this.maps.values.get(key))));
      return this.loss("deleted", subject, { needs: deleted.filter((other) => other === subject || used.has(other)) });
    });
  }

  private moves(): Loss[] {
    return [...this.shaken.keys()].flatMap(({ id, visible, parent }) => {
      const cause = visible && this.causeOfLoss(["places", id]);
      if (!cause) return [];
      const place = String(contentOf(this.contender(["places", id])));
      const isEvicted = cause === "replaced" && parent === this.tree.tray && isInput(place.split("|")[1] ?? "");
      return this.loss(isEvicted ? "displaced" : cause, id, { edits: [{ op: "set_place", id, place }] });
    });
  }

  /** Blocks of mine that lost their slot to another's, and values of mine that another's block now hides. */
  private slots(): Loss[] {
    const blocks = [...this.tree.tray.members].flatMap((node) => {
      const { id } = node;
      const isOutbid = node.outbid && !this.wasLoose.has(node) && !this.changed("places").has(id);
      if (!isOutbid || !this.isRecent(["places", id])) return [];
      return this.loss("displaced", id, { edits: [{ op: "set_place", id, place: this.earlierPlace(id) }] });
    });
    const values = [...new Set(this.threatened)].flatMap((key) => {
      const [id = "", slot = ""] = key.split("|");
      const [cover, write] = [this.tree.node(id).inner(slot), this.earlier(["values", key])];
      // The first value of a block that I added is only what it came with.
      const isTyped = write?.origin || write?.id.client !== this.earlier(["kinds", id])?.id.client;
      const value = contentOf(write);
      if (!cover || !isTyped || value === undefined || value !== this.maps.values.get(key)) return [];
      if (!this.isRecent(["values", key]) || this.isMyDoing(["places", cover.id])) return [];
      return this.loss("displaced", id, { edits: [valueEdit(key, value)] });
    });
    return [...blocks, ...values];
  }

  private values(): Loss[] {
    const groups = new Map<string, { cause: Cause; subject: Subject; keys: Set<string> }>();
    for (const key of this.changed("values")) {
      const cause = key !== WHOLESALE && this.causeOfLoss(["values", key]);
      if (!cause) continue;
      const { subject, field } = parseKey(this.tree, key);
      // Of an entry itself, only the name is work.
      if (parseEntryKey(key) && field !== "name") continue;
      const name = `${subject}|${GROUPS.get(field) ?? field}`;
      const group = groups.get(name) ?? { cause, subject, keys: new Set() };
      group.keys.add(key).add(twinOf(key) ?? key);
      groups.set(name, group);
    }
    return [...groups.values()].map(({ cause, subject, keys }) => {
      const edits = [...keys].map((key) => valueEdit(key, contentOf(this.contender(["values", key]))));
      return this.loss(cause, subject, { edits });
    });
  }

  private loss(cause: Cause, subject: Subject, details: Partial<Pick<Loss, "edits" | "needs">> = {}): Loss {
    return createLoss(this.tree, cause, subject, { ...details, homeOf: ({ id }) => this.earlierPlace(id) });
  }

  /** Why a write of mine no longer stands, unless whoever replaced it was looking at it. */
  private causeOfLoss(cell: Cell): Cause | undefined {
    const [write, [map, key]] = [this.contender(cell), cell];
    const value = contentOf(write);
    if (!write || value === undefined || value === this.maps[map].get(key)) return undefined;
    if (this.mine.ever.has(write.id.client) && wasRaced(write)) return "raced";
    return this.isRecent(cell) && this.isWholesale ? "replaced" : undefined;
  }

  private isNew(item: Y.Item): boolean {
    return item.id.clock >= (this.transaction.beforeState.get(item.id.client) ?? 0);
  }

  /** Also when the server made the write, at my request. */
  private isMine({ id: { client } }: Y.Item): boolean {
    const isMyMark = (mark: Y.Item): boolean => mark.id.client === client && contentOf(mark) === this.mine.userId;
    return this.mine.ever.has(client) || (this.mine.userId !== undefined && this.marks.some(isMyMark));
  }

  /** Whether it was I, elsewhere, who has just written this key. */
  private isMyDoing([map, key]: Cell): boolean {
    const write = this.maps[map]._map.get(key);
    return write !== undefined && this.isNew(write) && this.isMine(write);
  }

  private isRecent(cell: Cell): boolean {
    return this.mine.lately.has(this.earlier(cell)?.id.client ?? -1);
  }

  /** The write that a key held before the transaction. */
  private earlier([map, key]: Cell): Y.Item | undefined {
    let item = this.maps[map]._map.get(key) ?? null;
    while (item && this.isNew(item)) item = item.left;
    return item ?? undefined;
  }

  /** That write, unless one from another tab of mine has only now come, and was beaten already. */
  private contender(cell: Cell): Y.Item | undefined {
    let own = this.bringsMine ? (this.maps[cell[0]]._map.get(cell[1]) ?? null) : null;
    while (own && !this.mine.ever.has(own.id.client)) own = own.left;
    return own && this.isNew(own) && wasRaced(own) ? own : this.earlier(cell);
  }

  private earlierPlace(id: string): string {
    return String(contentOf(this.earlier(["places", id])) ?? "");
  }
}
