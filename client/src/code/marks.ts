import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { ApiError, api, bodyOf, type Schemas } from "../api/client";
import { rawBody } from "../api/files";
import { useSettled } from "../ui/useSettled";
import { Offsets, type Range } from "./offsets";

export type Mark = Range & Pick<Schemas["Diagnostic"], "severity" | "message" | "hint" | "fix">;

/** Errors and hints, with the text that their places count in. */
export interface Marked {
  text: string;
  marks: Mark[];
}

/** More than this helps nobody, and each costs a pass over the text. */
const MOST_MARKS = 100;

export function markDiagnostics(text: string, diagnostics: readonly Schemas["Diagnostic"][]): Marked {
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

let editions = 0;

/** Checks Prose or stuck rules, as `file`'s extension says, whenever the typing pauses. */
export function useCheckedText(project: string, file: string, typed: string, enabled = true): Marked | undefined {
  const text = useSettled(typed);
  // A key is turned into JSON on every render, which for a long text would slow each keystroke.
  const edition = useMemo(() => [text.length, ++editions], [text]);
  return useQuery({
    queryKey: ["check", project, file, edition],
    async queryFn({ signal }) {
      const options = { params: { path: { project, file } }, signal, ...rawBody(text) };
      return markDiagnostics(
        text,
        (await bodyOf(api.POST("/projects/{project}/text/{file}/check", options))).diagnostics,
      );
    },
    placeholderData: keepPreviousData,
    gcTime: 0,
    enabled,
  }).data;
}
