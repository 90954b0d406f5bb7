import type { Scalar } from "./node";

type DecimalMark = "." | ",";

/** The one that this person's language uses. */
export const DECIMAL_MARK: DecimalMark = (0.5).toLocaleString().includes(",") ? "," : ".";

/** The number that some typing spells, with a decimal point or a decimal comma. */
function readNumber(text: string, mark: DecimalMark): number | undefined {
  const typed = text.trim().replace("−", "-");
  // Where commas group thousands, "1,500" could be either of two numbers, and a wrong guess would go unseen.
  if (mark === "." && /^[+-]?[1-9]\d{0,2},\d{3}$/.test(typed)) return undefined;
  if (!/^[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?$/i.test(typed)) return undefined;
  const number = Number(typed.replace(",", "."));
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
