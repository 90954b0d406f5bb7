import { BASE_62_DIGITS, generateKeyBetween, generateNKeysBetween } from "fractional-indexing";

/** Random letters and digits, never with the trailing zero that an order key may not have. */
export const randomText = (length: number): string =>
  Array.from({ length }, () => BASE_62_DIGITS[1 + Math.floor(Math.random() * 61)]).join("");

function libraryKey(low: string | undefined, high: string | undefined): string[] {
  try {
    return [generateKeyBetween(low, high)];
  } catch {
    // Other programs write keys that the library does not know.
    return [];
  }
}

/** A key between two others that stays between them whatever is added to its end. */
function stemBetween(low: string | undefined, high: string | undefined): string | undefined {
  const stems = [...libraryKey(low, high), low ?? ""];
  return stems
    .flatMap((stem) => [stem, `${stem}V`, `${stem}0`, `${stem}00`])
    .find((stem) => stem > (low ?? "") && (high === undefined || (stem < high && !high.startsWith(stem))));
}

/**
 * Keys for `count` new siblings at `index` among siblings with these keys. Where nothing fits, the fewest neighbours
 * get new keys too: `keys` then covers them as well, and starts at the sibling `from`.
 */
export function keysAt(orders: readonly string[], index: number, count: number): { from: number; keys: string[] } {
  for (let extra = 0; ; extra++) {
    for (const from of [index, index - extra]) {
      if (from < 0) continue;
      const stem = stemBetween(orders[from - 1], orders[from + extra]);
      if (stem === undefined) continue;
      // The random tail keeps apart what two people put in one gap at once.
      const key = stem + randomText(3);
      const total = count + extra;
      return {
        from,
        keys: total === 1 ? [key] : generateNKeysBetween(null, null, total).map((end) => `${key}${end}V`),
      };
    }
  }
}
