import { MAX_DEPTH } from "./constants";
import { byOrder, isInput, isRow, Node, type Scalar } from "./node";

/** Topics that `Tree.takeChanges` reports beside node ids. */
export const OUTLINE = ":outline";
export const TRAY = ":tray";

/** The three maps of a script's document. */
interface Maps {
  kinds: { get(id: string): unknown };
  places: { get(id: string): unknown };
  values: { get(key: string): Scalar | undefined };
}

/**
 * The tree that the three flat maps describe. It must agree with the server's reading (tests/vectors/tree.json holds
 * the two together), and it is kept current at a cost that follows what changed.
 */
export class Tree {
  private nodes = new Map<string, Node>();
  readonly root = this.node("root");
  readonly tray = this.node("loose");
  readonly trash = this.node("trash");

  /** The smallest id on each cycle. */
  private cycleBreaks = new Set<Node>();
  private touched = new Set<Node>();
  private outlineChanged = false;

  constructor(private maps: Maps) {
    this.root.depth = 0;
    this.tray.depth = 0;
  }

  /** The sentence or block with this id, unless it is in the trash. */
  find(id: string | undefined): Node | undefined {
    const node = id === undefined ? undefined : this.nodes.get(id);
    return node?.kind !== undefined && node.visible ? node : undefined;
  }

  node(id: string): Node {
    let node = this.nodes.get(id);
    if (!node) {
      node = new Node(id);
      this.nodes.set(id, node);
    }
    return node;
  }

  readValues(keys: Iterable<string>): void {
    for (const key of keys) {
      const bar = key.indexOf("|");
      if (bar < 0) continue;
      const node = this.node(key.slice(0, bar));
      const field = key.slice(bar + 1);
      const value = this.maps.values.get(key);
      if (value === undefined) node.values.delete(field);
      else node.values.set(field, value);
      this.touch(node);
      if (field === "page") this.outlineChanged = true;
    }
  }

  /** Takes in the nodes whose kind or place has changed. */
  readNodes(ids: Iterable<string>): void {
    const dirty = new Set(this.cycleBreaks);
    const contested = new Set<Node>();
    for (const id of ids) {
      const node = this.node(id);
      if (node.claimed && isInput(node.slot)) contested.add(node.claimed);
      const kind = this.maps.kinds.get(id);
      if (kind !== node.kind) {
        this.outlineChanged ||= node.isSentence;
        node.kind = typeof kind === "string" ? kind : undefined;
        contested.add(node);
      }
      this.readPlace(node);
      if (node.claimed && isInput(node.slot)) contested.add(node.claimed);
      dirty.add(node);
    }
    for (const parent of contested) this.awardSlots(parent, dirty);
    this.breakCycles(dirty);
    for (const node of dirty) node.depth = Number.NaN;
    for (const node of dirty) if (Number.isNaN(node.depth)) this.settle(node);
  }

  /** The nodes and topics whose look has changed since the last call. */
  takeChanges(): string[] {
    const changes = [...this.touched].map((node) => (node === this.tray ? TRAY : node.id));
    if (this.outlineChanged) changes.push(OUTLINE);
    this.touched.clear();
    this.outlineChanged = false;
    return changes;
  }

  private readPlace(node: Node): void {
    const place = this.maps.places.get(node.id);
    const [parent = "", slot = "", order, extra] = typeof place === "string" ? place.split("|", 4) : [];
    const wellFormed = order !== undefined && extra === undefined && /^[A-Za-z0-9]*$/.test(order);
    node.claimed?.claimants.delete(node);
    node.claimed = wellFormed || parent === "trash" ? this.node(parent) : undefined;
    node.claimed?.claimants.add(node);
    node.slot = wellFormed ? slot : "";
    node.order = wellFormed ? order : "";
    node.outbid = false;
  }

  /** The parent that a node's place names, if a node of its kind can stand there. */
  private link(node: Node): Node | undefined {
    const { claimed, slot } = node;
    if (!claimed || node.kind === undefined) return undefined;
    const stands = node.isSentence
      ? slot === "sub" && (claimed === this.root || claimed.isSentence)
      : claimed.isSentence
        ? slot === "when" || slot === "then"
        : claimed.isBlock && (isInput(slot) || isRow(slot));
    return stands || claimed === this.trash ? claimed : undefined;
  }

  private awardSlots(parent: Node, dirty: Set<Node>): void {
    if (parent.claimants.size === 0 || parent === this.trash) return;
    const taken = new Set<string>();
    for (const node of [...parent.claimants].sort(byOrder)) {
      const competes = parent.isBlock && isInput(node.slot) && this.link(node) !== undefined;
      node.outbid = competes && taken.has(node.slot);
      if (competes) taken.add(node.slot);
      dirty.add(node);
    }
  }

  private breakCycles(dirty: Set<Node>): void {
    this.cycleBreaks.clear();
    const reachedFrom = new Map<Node, Node>();
    for (const start of dirty) {
      if (reachedFrom.has(start)) continue;
      let node: Node | undefined = start;
      for (; node && !reachedFrom.has(node); node = this.link(node)) reachedFrom.set(node, start);
      if (!node || reachedFrom.get(node) !== start) continue;
      let smallest = node;
      for (let next = this.link(node); next && next !== node; next = this.link(next)) {
        if (next.id < smallest.id) smallest = next;
      }
      this.cycleBreaks.add(smallest);
      dirty.add(smallest);
    }
  }

  private holder(node: Node): Node {
    if (node.kind === undefined) return this.trash;
    return (node.outbid || this.cycleBreaks.has(node) ? undefined : this.link(node)) ?? this.tray;
  }

  /** Finds the parent and depth of a node, and of everything below that this affects. */
  private settle(start: Node): void {
    // A node whose holder is still unsettled is reached from that holder later.
    const queue = Number.isNaN(this.holder(start).depth) ? [] : [start];
    for (const node of queue) {
      const holder = this.holder(node);
      const parent = holder.depth >= MAX_DEPTH ? this.tray : holder;
      if (node.parent) this.touch(node.parent);
      node.moveTo(parent);
      this.touch(node);
      this.touch(parent);
      this.outlineChanged ||= node.isSentence;
      if (node.depth === parent.depth + 1) continue;
      node.depth = parent.depth + 1;
      for (const claimant of node.claimants) if (this.holder(claimant) === node) queue.push(claimant);
    }
  }

  /** What is around a node is described with it, so it changes too. */
  private touch(start: Node): void {
    for (let node: Node | undefined = start; node && !this.touched.has(node); node = node.parent) {
      this.touched.add(node);
    }
  }
}
