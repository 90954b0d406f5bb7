import type { CSSProperties } from "react";

/** Deeper sentences are told apart by their numbers alone, to leave room for their blocks. */
const MOST_INDENTS = 6;

export const indented = (levels: number): CSSProperties =>
  ({ "--indent": Math.min(levels, MOST_INDENTS) }) as CSSProperties;

/** As much of a sentence's number as fits beside it: 2.3 for 1.2.3. */
export const shortNumber = (number: string): string => number.split(".").slice(-2).join(".");
