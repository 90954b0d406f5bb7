export { Editor } from "./Editor";
export { useEditor } from "./handle";
