import Papa from "papaparse";
import { type Cells, isBlank } from "./sheet";

/** The cells that a spreadsheet puts on the clipboard: tabs between them, and quotes round the awkward ones. */
export function readPasted(text: string): Cells {
  const lines = text.replace(/\r\n?/g, "\n");
  const { data, errors } = Papa.parse<string[]>(lines, { delimiter: "\t", newline: "\n" });
  // Some spreadsheets leave a cell that starts with a quote as it is. Taken as quoted, it would swallow those after it.
  const rows = errors.length > 0 ? lines.split("\n").map((line) => line.split("\t")) : data;
  return rows
    .slice(0, rows.findLastIndex((row) => !row.every((cell) => isBlank(cell))) + 1)
    .map((row) => row.map((cell) => (/^"|\n/.test(cell.trim()) ? JSON.stringify(cell) : cell.trim())));
}
