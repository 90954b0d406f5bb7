import { createContext, use } from "react";
import type { Project } from "../api/queries";
import type { Picture } from "../stage/art/paint";
import { spriteOf } from "../stage/art/sprites";
import type { SceneDocument } from "./document";
import { type Owner, text } from "./layout";

interface Editing {
  document: SceneDocument;
  scene: string;
  /** An object of this scene, or a prefab. */
  chosen?: Owner;
  choose(owner: Owner | undefined): void;
  canEdit: boolean;
  image: Picture["image"];
}

export const EditingContext = createContext<Editing | undefined>(undefined);

/** Its value is new with each change to the document, so whatever calls this is drawn again. */
export const useEditing = (): Editing => use(EditingContext) as Editing;

export const nameIn = (list: { id: string; name: string }[], id: unknown): string | undefined =>
  list.find((entry) => entry.id === id)?.name;

/** What people call an object: its name, or else its prefab's, its words or its look. */
export function titleOf(document: SceneDocument, { data }: Project, uid: string): string {
  const { name, prefab, label, look } = document.fields(uid);
  const looks = nameIn(data.assets, look) ?? spriteOf(text(look)).name;
  return nameIn(data.objects, name) ?? nameIn(data.prefabs, prefab) ?? (text(label) || looks);
}
