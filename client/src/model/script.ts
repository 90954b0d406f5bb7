import type * as Y from "yjs";
import { Arrival, type Mine } from "./arrival";
import { Gesture, type SharedMaps, TRASHED } from "./gesture";
import { keepLoss, type Loss, type LossStore, stands } from "./losses";
import { keyOf } from "./problems";
import { Signals } from "./signals";
import { Tree } from "./tree";

/** A script's shared document, the tree read from it, and the one way to edit it. */
export class Script {
  readonly maps: SharedMaps;
  readonly tree: Tree;
  readonly signals = new Signals();
  /** Whether the document is out of touch with the server. */
  isApart = (): boolean => false;
  /** Losses that others have put back, as by undoing a restore. The writes are then theirs, so a redo would go unnoticed. */
  private mended: Loss[] = [];

  constructor(
    readonly doc: Y.Doc,
    readonly mine: Mine = { ever: new Set([doc.clientID]), lately: new Set([doc.clientID]) },
    /** What others' edits have cost me, for as long as that is so. */
    readonly losses: LossStore = new Map(),
  ) {
    this.maps = { kinds: doc.getMap("kinds"), places: doc.getMap("places"), values: doc.getMap("values") };
    this.tree = new Tree(this.maps);
    this.tree.readNodes(this.maps.kinds.keys());
    this.tree.readValues(this.maps.values.keys());
    this.tree.takeChanges();
    doc.on("afterTransaction", (transaction) => {
      if (transaction.origin !== this) this.takeIn(transaction);
      this.signals.emit(this.tree.takeChanges());
    });
  }

  edit(make: (gesture: Gesture) => void): Gesture {
    const gesture = new Gesture(this.tree, this.maps, this.isApart(), this.mine.userId);
    this.doc.transact(() => {
      make(gesture);
      gesture.finish();
      // What I write now takes the place of what I lost there earlier.
      const isRedone = ({ edits }: Loss): boolean => edits.length > 0 && edits.map(keyOf).every(gesture.touches);
      gesture.settled.push(...this.settle((loss) => isRedone(loss) || !stands(this.tree, loss)));
      this.mended = this.mended.filter((loss) => !stands(this.tree, loss));
      for (const loss of [...this.losses.values()]) {
        // What I have deleted myself out of lost work must not come back with it.
        const needs = loss.needs.filter((id) => id === loss.subject || gesture.places.get(id)?.after !== TRASHED);
        if (needs.length < loss.needs.length) this.losses.set(loss.id, { ...loss, needs });
      }
      this.offer(gesture.losses);
    }, this);
    return gesture;
  }

  /** Lists those of the losses that stand. */
  offer(losses: readonly Loss[]): void {
    for (const loss of losses) if (stands(this.tree, loss)) keepLoss(this.losses, loss);
  }

  private takeIn(transaction: Y.Transaction): void {
    const arrival = new Arrival(transaction, this.maps, this.tree, this.mine);
    this.tree.readNodes(new Set([...arrival.changed("kinds"), ...arrival.changed("places")]));
    this.tree.readValues(arrival.changed("values"));
    // A local copy that has just been read may be older than the losses.
    if (transaction.beforeState.size === 0) return;
    if (arrival.isWholesale) this.offer(this.mended);
    const isMended = (loss: Loss): boolean => !stands(this.tree, loss);
    this.mended = [...this.mended.filter(isMended), ...this.settle(isMended)];
    this.offer(arrival.losses());
  }

  private settle(isOver: (loss: Loss) => boolean): Loss[] {
    const over = [...this.losses.values()].filter(isOver);
    for (const { id } of over) this.losses.delete(id);
    return over;
  }
}
