import { lazy } from "../ui/states";
import "./code.css";

/** CodeMirror is big, so it comes only when there is text to edit. */
export const CodeEditor = lazy(() => import("./CodeEditor"));
