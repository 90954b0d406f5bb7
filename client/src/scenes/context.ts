import { createContext, use } from "react";
import { $api } from "../api/client";
import { useProject } from "../api/project";
import { inProject, LIVE } from "../api/queries";
import { text } from "../stage/art/figures";
import type { Picture } from "../stage/art/paint";
import { spriteOf } from "../stage/art/sprites";
import type { SceneDocument } from "./document";
import type { Owner } from "./layout";
import type { Problem } from "./problems";

interface Editing {
  document: SceneDocument;
  scene: string;
  /** An object of this scene, or a prefab. */
  chosen?: Owner;
  choose(owner: Owner | undefined): void;
  canEdit: boolean;
  image: Picture["image"];
  /** Of this scene's objects and of the prefabs. */
  problems: ReadonlyMap<Owner, Problem[]>;
}

export const EditingContext = createContext<Editing | undefined>(undefined);

/** Its value is new with each change to the document, so whatever calls this is drawn again. */
export const useEditing = (): Editing => use(EditingContext) as Editing;

/** The names of the hand-written scripts, once they are known. */
export function useScriptFiles(): string[] | undefined {
  const files = $api.useQuery("get", "/projects/{project}/text", inProject(useProject().id), LIVE).data;
  return files?.filter((name) => name.endsWith(".prose"));
}

export const nameIn = (list: { id: string; name: string }[], id: unknown): string | undefined =>
  list.find((entry) => entry.id === id)?.name;

/** What people call an object: its name, or else its prefab's, its words or its look. */
export function titleOf(document: SceneDocument, uid: string): string {
  const data = document.lists;
  const { name, prefab, label, look } = document.fields(uid);
  const looks = nameIn(data.assets, look) ?? spriteOf(text(look)).name;
  return (
    nameIn(data.objects, name) ??
    nameIn([...data.prefabs, ...document.shared.deleted.prefabs], prefab) ??
    (text(label) || looks)
  );
}
