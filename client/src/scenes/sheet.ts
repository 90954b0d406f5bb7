// A list or a table as the cells of a spreadsheet, and back.

import { MAX_TEXT_BYTES } from "../model/constants";
import { DECIMAL_MARK, readTyped, showValue } from "../model/numbers";
import { type Data, isTable, parseData, type Table, TOO_BIG } from "./data";

export const SHAPES = {
  list: "A list",
  records: "A list of tables: the first row names the columns",
  grid: "A list of lists: a grid",
  table: "A table: keys and their values",
};
export type Shape = keyof typeof SHAPES;

/** What is typed in each cell. Rows may be of any length. */
export type Cells = string[][];

export interface Sheet {
  shape: Shape;
  cells: Cells;
}

/** Each value takes two bytes at least. */
const MOST_CELLS = MAX_TEXT_BYTES / 2;

export const isBlank = (cell = ""): boolean => cell.trim() === "";
const isBlankRow = (row: string[]): boolean => row.every((cell) => isBlank(cell));

/** Up to the last column that has something in it. */
export const widthOf = (cells: Cells): number =>
  cells.reduce((width, row) => Math.max(width, row.findLastIndex((cell) => !isBlank(cell)) + 1), 0);

/** An empty cell is 0, like a key that was never set. */
export function readCell(cell = ""): Data {
  const typed = cell.trim();
  if (typed === "") return 0;
  if (/^(true|false)$/i.test(typed)) return typed.toLowerCase() === "true";
  return (/^["[{]/.test(typed) ? parseData(typed) : undefined) ?? readTyped(typed, "ANY", DECIMAL_MARK) ?? typed;
}

/** Text is in quotes where it would be read as something else, or where a field would drop its line breaks. */
export function showCell(data: Data): string {
  const plain = typeof data === "object" ? undefined : showValue(data, DECIMAL_MARK);
  return plain !== undefined && readCell(plain) === data && !/[\r\n]/.test(plain) ? plain : JSON.stringify(data);
}

/** A key is always text, so a number there needs no quotes. */
function readKey(cell = ""): string {
  const data = readCell(cell);
  return typeof data === "string" ? data : cell.trim();
}

const showKey = (key: string): string =>
  key !== "" && readKey(key) === key && !/[\r\n]/.test(key) ? key : JSON.stringify(key);

function refuseTwins(keys: string[], things: string): void {
  const seen = new Set<string>();
  const twin = keys.find((key) => seen.size === seen.add(key).size);
  if (twin !== undefined) throw new Error(`Two ${things} are called “${twin}”. Give each a name of its own.`);
}

function readRecords(cells: Cells): Table[] {
  const [header = [], ...rows] = cells.filter((row) => !isBlankRow(row));
  const all = [...Array(widthOf(cells)).keys()];
  const columns = all.filter((at) => cells.some((row) => !isBlank(row[at])));
  const nameless = columns.find((at) => isBlank(header[at]));
  if (nameless !== undefined) throw new Error(`Column ${nameless + 1} needs a name in the first row.`);
  refuseTwins(
    columns.map((at) => readKey(header[at])),
    "columns",
  );
  if (columns.length > 0 && rows.length === 0) throw new Error("Add a row under the names of the columns.");
  return rows.map((row) => Object.fromEntries(columns.map((at) => [readKey(header[at]), readCell(row[at])])));
}

function readTable(cells: Cells): Table {
  if (widthOf(cells) > 2) throw new Error("A table has two columns: the keys, and their values. Empty the others.");
  const nameless = cells.findIndex((row) => isBlank(row[0]) && !isBlankRow(row));
  if (nameless >= 0) throw new Error(`Row ${nameless + 1} needs a key in its first cell.`);
  const entries = cells
    .filter((row) => !isBlankRow(row))
    .map(([key, value]) => [readKey(key), readCell(value)] as const);
  refuseTwins(
    entries.map(([key]) => key),
    "keys",
  );
  return Object.fromEntries(entries);
}

/** Empty rows are skipped, except inside a grid, where places matter. */
export function dataOf({ shape, cells }: Sheet): Data {
  if (shape === "records") return readRecords(cells);
  if (shape === "table") return readTable(cells);
  if (shape === "list")
    return cells
      .flat()
      .filter((cell) => !isBlank(cell))
      .map((cell) => readCell(cell));
  const rows = cells.slice(0, cells.findLastIndex((row) => !isBlankRow(row)) + 1);
  const length = widthOf(rows);
  return rows.map((row) => Array.from({ length }, (_, at) => readCell(row[at])));
}

/** Uneven rows stay a plain list with a row in each cell, so that saving does not fill them up. */
export function sheetOf(data: Data[] | Table): Sheet {
  if (!Array.isArray(data))
    return { shape: "table", cells: Object.entries(data).map(([key, value]) => [showKey(key), showCell(value)]) };
  const outline = (item: Data): string =>
    JSON.stringify([isTable(item), typeof item === "object" && Object.keys(item)]);
  const [first = 0] = data;
  const keys = typeof first === "object" ? Object.keys(first) : [];
  const model = outline(first);
  if (keys.length === 0 || data.some((item) => outline(item) !== model))
    return { shape: "list", cells: data.map((item) => [showCell(item)]) };
  const rows = data.map((item) => Object.values(item).map(showCell));
  return isTable(first) ? { shape: "records", cells: [keys.map(showKey), ...rows] } : { shape: "grid", cells: rows };
}

/** What some pasted cells most likely are. A first row of different words names the columns. */
export function guessShape(cells: Cells): Shape {
  const [first = [], ...others] = cells.filter((row) => !isBlankRow(row));
  if (widthOf(cells) < 2 || others.length === 0) return "list";
  const names = first.slice(0, widthOf(cells));
  const isHeader = names.every((cell) => typeof readCell(cell) === "string") && new Set(names).size === names.length;
  return isHeader ? "records" : "grid";
}

/** With `patch` laid over the cells, from one of them to the right and down. */
export function overlay(cells: Cells, top: number, left: number, patch: Cells): Cells {
  if (patch.length * widthOf(patch) > MOST_CELLS) throw new Error(TOO_BIG);
  return Array.from({ length: Math.max(cells.length, top + patch.length) }, (_, y) => {
    const [row = [], over] = [cells[y], patch[y - top]];
    if (!over) return row;
    return Array.from({ length: Math.max(row.length, left + over.length) }, (_, x) => over[x - left] ?? row[x] ?? "");
  });
}
