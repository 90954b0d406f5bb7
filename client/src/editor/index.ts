export { Editor } from "./Editor";
export { type EditorHandle, useEditor } from "./handle";
export type { EditorProps } from "./props";
