import { isSource } from "../api/project";
import { confirmDeletion } from "../project/deleting";
import type { DocumentHandle } from "../project/handle";
import type { SceneDocument } from "./document";

/** Deletes an object. If blocks look for it by its name, it says which, and asks first. */
export async function deleteObject(handle: DocumentHandle, document: SceneDocument, uid: string): Promise<void> {
  const run = (): void => document.remove(uid);
  const entry = document.lists.objects.find(({ id }) => id === document.own(uid).name);
  if (!entry) return run();
  await confirmDeletion(handle, {
    item: `objects/${entry.id}`,
    name: entry.name,
    only: isSource,
    consequence: "Blocks that look for it will find nothing in this scene.",
    run,
  });
}
