import type { Schemas } from "../api/client";
import { count } from "./words";

/** "2 errors", or with none of those, "1 hint". */
export function Tally({ diagnostics = [] }: { diagnostics?: readonly Schemas["Diagnostic"][] }) {
  const errors = diagnostics.filter(({ severity }) => severity === "error").length;
  const severity = errors > 0 ? "error" : "hint";
  if (diagnostics.length === 0) return null;
  return <span className={`badge ${severity}`}>{count(errors || diagnostics.length, severity)}</span>;
}
