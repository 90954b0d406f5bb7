import type { ListEntry } from "../model/lists";
import { SPRITES } from "./art/sprites";
import { MUSIC, SOUNDS } from "./sound/library";

/** What the stage can play or draw without an upload, as entries for one of the project's lists. */
export function builtIn(list: string, kind?: string): ListEntry[] {
  const ids = { sounds: SOUNDS, music: MUSIC, assets: kind === "image" ? SPRITES : undefined }[list]?.keys() ?? [];
  return [...ids].map((id) => ({ id, name: id.replace(/^./, (first) => first.toUpperCase()), kind }));
}
