const NUMBERS = new Intl.NumberFormat();

/** "1 script", "2 scripts". */
export const count = (number: number, one: string, many = `${one}s`): string =>
  `${NUMBERS.format(number)} ${number === 1 ? one : many}`;

export const showDate = (time: number): string => new Date(time).toLocaleDateString(undefined, { dateStyle: "medium" });

export const showTime = (time: number): string =>
  new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

const SIZES = new Intl.NumberFormat(undefined, { maximumFractionDigits: 1 });

/** "64 KiB", "1.5 MiB", "2 GiB". */
export function showBytes(bytes: number): string {
  if (bytes < 2 ** 20) return `${NUMBERS.format(Math.ceil(bytes / 2 ** 10))} KiB`;
  return bytes < 2 ** 30 ? `${SIZES.format(bytes / 2 ** 20)} MiB` : `${SIZES.format(bytes / 2 ** 30)} GiB`;
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** `stem`, or with a number after it, whichever is first to be none of those `taken` in any letter case. */
export function unusedName(stem: string, taken: readonly string[]): string {
  let name = stem;
  for (let number = 2; taken.some((other) => other.toLowerCase() === name); number++) name = `${stem}_${number}`;
  return name;
}

export const matches = (text: string, typed: string): boolean =>
  text.toLowerCase().includes(typed.trim().toLowerCase());

const LISTS = new Intl.ListFormat("en");

/** "Ada, Bo, and Cy". */
export const listed = (words: string[]): string => LISTS.format(words);
