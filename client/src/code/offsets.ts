import type { Schemas } from "../api/client";

/** A stretch of a JavaScript string. */
export interface Range {
  from: number;
  to: number;
}

/** The compiler counts UTF-8 bytes, and JavaScript counts UTF-16 units. */
export class Offsets {
  private bytes: Uint8Array;

  constructor(private text: string) {
    this.bytes = new TextEncoder().encode(text);
  }

  indexOf(byte: number): number {
    if (this.bytes.length === this.text.length) return Math.min(byte, this.text.length);
    return new TextDecoder("utf-8", { ignoreBOM: true }).decode(this.bytes.subarray(0, byte)).length;
  }

  byteOf(index: number): number {
    return new TextEncoder().encode(this.text.slice(0, index)).length;
  }

  rangeOf({ start, end }: Schemas["Span"]): Range {
    return { from: this.indexOf(start), to: this.indexOf(end) };
  }
}

/** The one replacement that turns `before` into `after`, leaving their common start and end alone. */
export function difference(before: string, after: string): Range & { insert: string } {
  const most = Math.min(before.length, after.length);
  let [from, tail] = [0, 0];
  while (from < most && before[from] === after[from]) from++;
  while (from + tail < most && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return { from, to: before.length - tail, insert: after.slice(from, after.length - tail) };
}

/** Where a place in `before` is in `after`; nowhere if it was changed. */
export function follow(index: number, before: string, after: string): number | undefined {
  const { from, to } = difference(before, after);
  if (index <= from) return index;
  return index >= to ? index + after.length - before.length : undefined;
}
