import type { components } from "../api/schema";
import type { Gesture } from "./gesture";
import type { Scalar } from "./node";

type Edit = components["schemas"]["Edit"];
export type Fix = components["schemas"]["Fix"];
export type Diagnostic = components["schemas"]["Diagnostic"];

/** Makes the writes that the server proposed. */
export function applyEdits(gesture: Gesture, edits: readonly Edit[]): void {
  for (const edit of edits) {
    if (edit.op === "set_kind") gesture.writeKind(edit.id, edit.kind);
    else if (edit.op === "set_place") gesture.writePlace(gesture.tree.node(edit.id), edit.place);
    else gesture.writeValue(edit.key, edit.op === "set_value" ? (edit.value as Scalar) : undefined);
  }
}
