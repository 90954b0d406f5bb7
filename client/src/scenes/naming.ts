// Blocks find an object by the id of its name. Objects of different scenes may share one.

import type { Gesture } from "../model/gesture";
import { addEntry, deleteEntry, renameEntry, restoreEntry } from "../model/listEdits";
import { type ListEntry, readDeleted } from "../model/lists";
import { text } from "../stage/art/figures";
import { FORMER_NAME, type Layout, write } from "./layout";

const entryOf = (layout: Layout, id: unknown): ListEntry | undefined =>
  layout.lists.objects.find((entry) => entry.id === id);

/** Whether an object other than `uid` has this name, in one scene or else in any. */
function isShared(layout: Layout, uid: string, id: string, scenes = layout.lists.scenes.map(({ id }) => id)): boolean {
  const others = scenes.flatMap((scene) => layout.objects(scene)).filter((other) => other !== uid);
  return others.some((other) => layout.own(other).name === id);
}

/**
 * Gives an object a name, or with empty text none. A name that is this object's alone keeps its id, so blocks follow it,
 * even if it was cleared first. A name that other objects share stays theirs.
 */
export function nameObject(gesture: Gesture, layout: Layout, uid: string, name: string): void {
  const own = layout.own(uid);
  // A deleted name comes back with its id, which mends the blocks that use it.
  const known = [...layout.lists.objects, ...readDeleted(layout.tree, "objects")].find((entry) => entry.name === name);
  const last = entryOf(layout, own.name ?? own[FORMER_NAME]);
  if (known && isShared(layout, uid, known.id, [text(own.scene)])) {
    throw new Error(`Another object in this scene is called “${name}”.`);
  }
  if (known && !entryOf(layout, known.id)) restoreEntry(gesture, "objects", known.id);
  if (known && known.id === own.name) return;
  const keepsId = name !== "" && !known && last && !isShared(layout, uid, last.id);
  if (keepsId) renameEntry(gesture, "objects", last, name);
  const entry = keepsId ? last : name === "" ? undefined : (known ?? addEntry(gesture, "objects", { name }));
  const former = last && last.id !== entry?.id ? last.id : own[FORMER_NAME];
  write(gesture, uid, { name: entry?.id, [FORMER_NAME]: former === entry?.id ? undefined : former });
}

/** The name that an object gave up, as long as nothing else in its scene has it. */
export function lostName(layout: Layout, uid: string): ListEntry | undefined {
  const own = layout.own(uid);
  const former = entryOf(layout, own[FORMER_NAME]);
  return former && own.name !== former.id && !isShared(layout, uid, former.id, [text(own.scene)]) ? former : undefined;
}

/** The name of an object, if no other has it. */
export function soleName(layout: Layout, uid: string): ListEntry | undefined {
  const entry = entryOf(layout, layout.own(uid).name);
  return entry && !isShared(layout, uid, entry.id) ? entry : undefined;
}

/** Makes an object's new name stand for its `former` one, in the blocks and in every scene. */
export function renameEverywhere(gesture: Gesture, uid: string, former: ListEntry, present: ListEntry): void {
  deleteEntry(gesture, "objects", present.id);
  renameEntry(gesture, "objects", former, present.name);
  write(gesture, uid, { name: former.id, [FORMER_NAME]: undefined });
}
