import type { Scalar } from "./node";

type DecimalMark = "." | ",";

/** The one that this person's language uses. */
export const DECIMAL_MARK: DecimalMark = (0.5).toLocaleString().includes(",") ? "," : ".";

/** Thousands in groups, as in 1,000.5, 1.000,5 or 1 000. The second mark, before the decimals, is another one. */
const GROUPED = /^([+-]?[1-9]\d{0,2}([,.'’ ])\d{3}(?:\2\d{3})*)((?!\2)[.,]\d*)?$/;

const PLAIN = /^[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?$/i;

/** With the mark that groups thousands here, "1,500" or "1.500" could be either of two numbers. A wrong guess would go unseen. */
export const isAmbiguous = (text: string, mark: DecimalMark): boolean =>
  /^[+−-]?[1-9]\d{0,2}[.,]\d{3}$/.test(text.trim()) && !text.includes(mark);

/** The number that some typing spells, with a decimal point or a decimal comma, if it can spell only one. */
export function readNumber(text: string, mark: DecimalMark): number | undefined {
  const typed = text.replace(/\s/g, " ").trim().replace("−", "-");
  if (isAmbiguous(typed, mark)) return undefined;
  const [, whole, separator = "", decimals = ""] = GROUPED.exec(typed) ?? [];
  const plain = PLAIN.test(typed) ? typed : whole && whole.replaceAll(separator, "") + decimals;
  const number = plain ? Number(plain.replace(",", ".")) : Number.NaN;
  return Number.isFinite(number) ? number : undefined;
}

/** What to store for some typing in a slot of this type. Nothing means the slot's default. */
export function readTyped(text: string, type: string, mark: DecimalMark): Scalar | undefined {
  if (type === "NUMBER") return text.trim() === "" ? undefined : (readNumber(text, mark) ?? text);
  if (type !== "ANY") return text;
  return text === "true" || text === "false" ? text === "true" : (readNumber(text, mark) ?? text);
}

export const showValue = (value: Scalar, mark: DecimalMark): string =>
  typeof value === "number" ? String(value).replace(".", mark) : String(value);
