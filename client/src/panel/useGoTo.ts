import { navigate } from "wouter/use-browser-location";
import type { Schemas } from "../api/client";
import { placePath, useProject } from "../api/project";
import { useEditor } from "../editor";

export type Origin = Schemas["ScriptOrFile"];

/** Gives the way to show a place, whether it is in this script, in another, in a hand-written file or in a scene. */
export function useGoTo(): (origin: Origin, place: Pick<Schemas["Found"], "uid" | "slot" | "span">) => void {
  const { id } = useProject();
  const { scriptId, reveal } = useEditor();
  return (origin, place) => {
    if (origin.script !== scriptId) navigate(placePath(id, origin, place));
    else if (place.uid) reveal(place.uid, { focus: true, slot: place.slot });
  };
}
