import type * as Y from "yjs";
import { Arrival, type Mine } from "./arrival";
import { Gesture, type SharedMaps } from "./gesture";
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
      this.updateLosses(gesture.losses, isRedone);
    }, this);
    return gesture;
  }

  private takeIn(transaction: Y.Transaction): void {
    const arrival = new Arrival(transaction, this.maps, this.tree, this.mine);
    this.tree.readNodes(new Set([...arrival.changed("kinds"), ...arrival.changed("places")]));
    this.tree.readValues(arrival.changed("values"));
    // A local copy that has just been read may be older than the losses.
    if (transaction.beforeState.size > 0) this.updateLosses(arrival.losses());
  }

  private updateLosses(found: readonly Loss[], isRedone = (_: Loss): boolean => false): void {
    for (const loss of [...this.losses.values()]) {
      if (isRedone(loss) || !stands(this.tree, loss)) this.losses.delete(loss.id);
    }
    for (const loss of found) if (stands(this.tree, loss)) keepLoss(this.losses, loss);
  }
}
