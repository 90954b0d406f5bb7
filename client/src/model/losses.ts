// Work of mine that is not in the document because of someone else's edit, and the way to put it back.

import { type Item, type SentenceItem, toBareSentence, toBlock } from "./file";
import type { Gesture } from "./gesture";
import { restoreEntry } from "./listEdits";
import { isInput, type Node } from "./node";
import { applyEdits, type Edit, keyOf } from "./problems";
import type { Tree } from "./tree";
import { asEntry, entryAround, isMissing, type Subject } from "./work";

export type Cause =
  /** We wrote at once, and the other write stood. */
  | "raced"
  /** Someone restored or uploaded another version, or took back theirs. */
  | "replaced"
  /** My write was held back, since it would have taken work that I had not seen. */
  | "held"
  /** My deletion was held back for that reason. */
  | "spared"
  /** Someone's block took the slot that had my block or my value. */
  | "displaced"
  | "deleted"
  | "cut";

/** Plain data, so that it can be stored, and named while its document is closed. */
export interface Loss {
  /** The same in every tab that finds it. */
  id: string;
  at: number;
  cause: Cause;
  subject: Subject;
  /** In a script: the subject as it read then, and for a block also its sentence. */
  item?: Item;
  sentence?: SentenceItem;
  /** My writes. */
  edits: Edit[];
  /** What must not be deleted for the work to be back. */
  needs: Subject[];
  /** Where those nodes, and the nodes around them, stood. */
  homes: Record<string, string>;
}

/** A document's losses, by id. */
export interface LossStore {
  get(id: string): Loss | undefined;
  values(): Iterable<Loss>;
  set(id: string, loss: Loss): unknown;
  delete(id: string): unknown;
}

/** `key` is that of its first edit, or else its subject. */
export const lossId = (cause: Cause, key: string): string => `${cause} ${key}`;

interface Details {
  edits?: Edit[];
  needs?: Subject[];
  /** Where a node stood before it was deleted. */
  homeOf(node: Node): string | undefined;
}

export function createLoss(tree: Tree, cause: Cause, subject: Subject, details: Details): Loss {
  const { edits = [], needs = [subject], homeOf } = details;
  const homes = new Map<Node, string | undefined>(
    needs.flatMap((id) => (asEntry(id) ? [] : [[tree.node(id), undefined]])),
  );
  // Both what is around a node now, and what was around it before it was deleted.
  for (const node of homes.keys()) {
    const home = homeOf(node);
    homes.set(node, home?.startsWith("trash|") ? undefined : home);
    for (const parent of [node.parent, tree.node(home?.split("|")[0] ?? "")]) {
      if (parent?.kind !== undefined && !homes.has(parent)) homes.set(parent, undefined);
    }
  }
  const [node, ...around] = asEntry(subject) ? [] : tree.node(subject).lineage();
  const sentence = node?.isBlock ? around.find((other) => other.isSentence) : undefined;
  return {
    id: lossId(cause, edits.map(keyOf).sort()[0] ?? subject),
    at: Date.now(),
    cause,
    subject,
    item: node && (node.isSentence ? toBareSentence(node) : toBlock(node)),
    sentence: sentence && toBareSentence(sentence),
    edits,
    needs,
    homes: Object.fromEntries([...homes].flatMap(([{ id }, home]) => (home ? [[id, home]] : []))),
  };
}

/** Adds a loss. One of the same thing gives way to it, but what that needed is still needed. */
export function keepLoss(store: LossStore, loss: Loss): void {
  const { needs = [], homes } = store.get(loss.id) ?? {};
  store.set(loss.id, { ...loss, needs: [...new Set([...needs, ...loss.needs])], homes: { ...homes, ...loss.homes } });
}

/** The block that hides the value which an edit writes. */
function coverOf(tree: Tree, edit: Edit): Node | undefined {
  const [id = "", slot = ""] = keyOf(edit).split("|");
  return edit.op === "set_value" && isInput(slot) ? tree.node(id).inner(slot) : undefined;
}

function isInEffect(tree: Tree, edit: Edit): boolean {
  const [id = "", field = ""] = keyOf(edit).split(/\|(.*)/s);
  const node = tree.node(id);
  if (edit.op === "set_kind") return node.kind === edit.kind;
  if (edit.op === "remove_value") return !node.values.has(field);
  if (edit.op === "set_value") return node.values.get(field) === edit.value && !coverOf(tree, edit);
  const [parent, slot, order = ""] = edit.place.split("|");
  if (parent === "trash") return !node.visible;
  // Two people who make the same move write different order keys.
  const isBetween = (other: Node): boolean => other !== node && other.order < order !== other.order < node.order;
  return node.parent?.id === parent && node.slot === slot && !node.parent?.children(slot || undefined).some(isBetween);
}

/** Whether taking it back would change anything. */
export const stands = (tree: Tree, { edits, needs }: Loss): boolean =>
  needs.some((subject) => isMissing(tree, subject)) || !edits.every((edit) => isInEffect(tree, edit));

/** Whatever of others' is in the way goes to the tray. */
export function takeBack(gesture: Gesture, ...losses: readonly Loss[]): void {
  // What is deleted comes first, since its loss alone knows where it stood.
  for (const loss of losses.toSorted((a, b) => a.edits.length - b.edits.length)) takeOneBack(gesture, loss);
  if (losses.some(({ edits }) => edits.length > 0)) gesture.markAsWholesale();
}

function takeOneBack(gesture: Gesture, { edits, needs, homes }: Loss): void {
  const { tree } = gesture;
  for (const edit of edits) {
    const cover = coverOf(tree, edit);
    if (cover) gesture.toTray([...(cover.parent as Node).claimants].filter(({ slot }) => slot === cover.slot));
    if (edit.op === "set_place") putBack(gesture, tree.node(edit.id), edit.place);
    else applyEdits(gesture, [edit]);
  }
  const unused = new Map(Object.entries(homes));
  for (const subject of needs) {
    const entry = entryAround(tree, subject);
    if (!asEntry(subject)) unearth(gesture, tree.node(subject), unused);
    if (entry && isMissing(tree, subject)) restoreEntry(gesture, entry.list, entry.id);
  }
}

function putBack(gesture: Gesture, node: Node, place: string): void {
  // Written anew even when it is the same, so that the node does not count as a stray that must stay in the tray.
  gesture.toTray([node]);
  gesture.writePlace(node, place);
  const { claimed, slot } = node;
  if (!claimed?.isBlock || !isInput(slot)) return;
  gesture.toTray([...claimed.claimants].filter((other) => other !== node && other.slot === slot));
}

/** Brings a node into view, with what is around it. Each home is tried once. */
function unearth(gesture: Gesture, node: Node, homes: Map<string, string>): void {
  while (!node.visible && node.kind !== undefined) {
    const lineage = node.lineage();
    const away = lineage.findLast((around) => homes.has(around.id) && homes.get(around.id) !== gesture.placeOf(around));
    const outermost = lineage.at(-1) as Node;
    if (away) {
      putBack(gesture, away, homes.get(away.id) as string);
      homes.delete(away.id);
    } else if (outermost.isSentence) gesture.insert([outermost], gesture.tree.root, "sub");
    else gesture.toTray([outermost]);
  }
}
