import type { Gesture } from "./gesture";
import type { Scalar } from "./node";

export type Edit =
  | { op: "set_kind"; id: string; kind: string }
  | { op: "set_place"; id: string; place: string }
  | { op: "set_value"; key: string; value: Scalar }
  | { op: "remove_value"; key: string };

export interface Fix {
  label: string;
  edits: Edit[];
}

export interface Diagnostic {
  severity: "error" | "hint";
  code: string;
  message: string;
  hint?: string | null;
  uid?: string | null;
  slot?: number | null;
  fix?: Fix | null;
}

/** Makes the writes that the server proposed. */
export function applyEdits(gesture: Gesture, edits: readonly Edit[]): void {
  for (const edit of edits) {
    if (edit.op === "set_kind") gesture.writeKind(edit.id, edit.kind);
    else if (edit.op === "set_place") gesture.writePlace(gesture.tree.node(edit.id), edit.place);
    else gesture.writeValue(edit.key, edit.op === "set_value" ? edit.value : undefined);
  }
}
