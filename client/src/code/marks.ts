import { useEffect, useState } from "react";
import { ApiError, type Schemas } from "../api/client";
import { watch } from "../project/answers";
import { useSettled } from "../ui/useSettled";
import { Offsets, type Range } from "./offsets";

export type Mark = Range & Pick<Schemas["Diagnostic"], "severity" | "message" | "hint" | "fix">;

/** Errors and hints, with the text that their places count in. */
export interface Marked {
  text: string;
  marks: Mark[];
  /** Why the text could not be checked. */
  failure?: string;
}

/** More than this helps nobody, and each costs a pass over the text. */
const MOST_MARKS = 100;

function markDiagnostics(text: string, diagnostics: readonly Schemas["Diagnostic"][]): Marked {
  const offsets = new Offsets(text);
  const place = (found: Schemas["Diagnostic"]): Mark => ({
    ...found,
    ...offsets.rangeOf(found.span ?? { start: 0, end: 0 }),
  });
  return { text, marks: diagnostics.slice(0, MOST_MARKS).map(place) };
}

/** Marks the place at which the server refused a JSON file. */
export function markRefusal(text: string, error: unknown): Marked | undefined {
  if (!(error instanceof ApiError && error.problem.line)) return undefined;
  const lines = text.split(/\r?\n/);
  const line = lines[error.problem.line - 1] ?? "";
  const start = lines.slice(0, error.problem.line - 1).reduce((sum, { length }) => sum + length + 1, 0);
  const from = start + Math.min((error.problem.column ?? 1) - 1, line.length);
  return { text, marks: [{ from, to: start + line.length, severity: "error", message: causeOf(error) }] };
}

/** Why a file was refused, without the file's name and the place. */
export const causeOf = (error: Error): string => error.message.replace(/^.*?line \d+, column \d+: /, "");

/** Checks text that would take the place of the project's script or file `key`, whenever the typing pauses. */
export function useCheckedText(project: string, key: string, typed: string, enabled = true): Marked | undefined {
  const text = useSettled(typed);
  const [marked, setMarked] = useState<Marked>();
  useEffect(() => {
    if (!enabled) return;
    return watch(project, "check", { key, text }, ({ data, error }) => {
      const failure = error && { text, marks: [], failure: error.message };
      setMarked(data ? markDiagnostics(text, data) : failure);
    });
  }, [project, key, text, enabled]);
  return marked;
}
