import type { components } from "../api/schema";
import type { Gesture } from "./gesture";
import type { Scalar } from "./node";

export type Edit = components["schemas"]["Edit"];
export type Fix = components["schemas"]["Fix"];
export type Diagnostic = components["schemas"]["Diagnostic"];

/** The id of the node, or the key of the value, that an edit writes. */
export const keyOf = (edit: Edit): string => ("id" in edit ? edit.id : edit.key);

export const valueEdit = (key: string, value: Scalar | undefined): Edit =>
  value === undefined ? { op: "remove_value", key } : { op: "set_value", key, value };

/** Makes the writes that the compiler or the server proposed. */
export function applyEdits(gesture: Gesture, edits: readonly Edit[]): void {
  for (const edit of edits) {
    if (edit.op === "set_kind") gesture.writeKind(edit.id, edit.kind);
    else if (edit.op === "set_place") gesture.writePlace(gesture.tree.node(edit.id), edit.place);
    else gesture.writeValue(edit.key, edit.op === "set_value" ? (edit.value as Scalar) : undefined);
  }
}
