// What a key of a starting whiteboard holds. The server reads the same in `layout/data.rs`.

import { JSON_MARK, MAX_TEXT_BYTES, MAX_VALUE_DEPTH } from "../model/constants";
import { isShortEnough, type Scalar } from "../model/node";

export type Table = { [key: string]: Data };
export type Data = Scalar | Data[] | Table;

export const TOO_BIG = `That is too much for one key. A list or a table can take ${MAX_TEXT_BYTES / 1024} KB at most.`;

export const isTable = (data: Data): data is Table => typeof data === "object" && !Array.isArray(data);

function isData(value: unknown, levels = MAX_VALUE_DEPTH): value is Data {
  if (typeof value !== "object") return typeof value !== "number" || Number.isFinite(value);
  return value !== null && levels > 0 && Object.values(value).every((inner) => isData(inner, levels - 1));
}

/** What some JSON spells, if a whiteboard can hold that. */
export function parseData(json: string): Data | undefined {
  try {
    const value: unknown = JSON.parse(json);
    return isData(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

export const fromStored = (value: Scalar): Data =>
  typeof value === "string" && value.startsWith(JSON_MARK) ? (parseData(value.slice(1)) ?? value) : value;

/** A document's values are plain, so there a list or a table is `JSON_MARK` and then its JSON. */
export function toStored(data: Data): Scalar {
  if (typeof data !== "object" && !String(data).startsWith(JSON_MARK)) return data;
  if (!isData(data)) throw new Error(`Lists and tables can be ${MAX_VALUE_DEPTH} levels deep at most.`);
  const stored = JSON_MARK + JSON.stringify(data);
  if (!isShortEnough(stored)) throw new Error(TOO_BIG);
  return stored;
}

/** A stored value for people to read, with a list or a table as Prose writes it. */
export function spellStored(value: Scalar): string {
  const data = fromStored(value);
  return typeof data === "object" ? JSON.stringify(data) : String(data);
}
