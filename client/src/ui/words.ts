const NUMBERS = new Intl.NumberFormat();

/** "1 script", "2 scripts". */
export const count = (number: number, one: string, many = `${one}s`): string =>
  `${NUMBERS.format(number)} ${number === 1 ? one : many}`;

export const showDate = (time: number): string => new Date(time).toLocaleDateString(undefined, { dateStyle: "medium" });

export const showTime = (time: number): string =>
  new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export const matches = (text: string, typed: string): boolean =>
  text.toLowerCase().includes(typed.trim().toLowerCase());
