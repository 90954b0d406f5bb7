import type * as Y from "yjs";
import { Gesture, type SharedMaps } from "./gesture";
import { findLosses, type Loss, type Mine } from "./losses";
import { Signals } from "./signals";
import { Tree } from "./tree";

/** A script's shared document, the tree read from it, and the one way to edit it. */
export class Script {
  readonly maps: SharedMaps;
  readonly tree: Tree;
  readonly signals = new Signals();
  onLoss?: (loss: Loss) => void;
  /** Whether the document is out of touch with the server. */
  isApart = (): boolean => false;

  constructor(
    readonly doc: Y.Doc,
    private mine: Mine = { ever: new Set([doc.clientID]), lately: new Set([doc.clientID]) },
  ) {
    this.maps = { kinds: doc.getMap("kinds"), places: doc.getMap("places"), values: doc.getMap("values") };
    this.tree = new Tree(this.maps);
    this.tree.readNodes(this.maps.kinds.keys());
    this.tree.readValues(this.maps.values.keys());
    this.tree.takeChanges();
    doc.on("afterTransaction", (transaction) => {
      const losses = transaction.origin === this ? [] : this.takeIn(transaction);
      this.signals.emit(this.tree.takeChanges());
      for (const loss of losses) this.onLoss?.(loss);
    });
  }

  edit(make: (gesture: Gesture) => void): Gesture {
    const gesture = new Gesture(this.tree, this.maps, this.isApart());
    this.doc.transact(() => {
      make(gesture);
      gesture.finish();
    }, this);
    return gesture;
  }

  private takeIn(transaction: Y.Transaction): Loss[] {
    const changed = (name: keyof SharedMaps): Set<string> =>
      (transaction.changed.get(this.doc.get(name)) ?? new Set()) as Set<string>;
    const keys = { places: changed("places"), values: changed("values") };
    const read = (): void => {
      this.tree.readNodes(new Set([...changed("kinds"), ...keys.places]));
      this.tree.readValues(keys.values);
    };
    return findLosses({ transaction, keys, maps: this.maps, tree: this.tree, mine: this.mine }, read);
  }
}
