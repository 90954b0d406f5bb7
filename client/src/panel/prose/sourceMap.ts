import { Offsets, type Range } from "../../code/offsets";
import type { Wasm } from "../../wasm/module";

type Mapped = Pick<Wasm["Draft"], "prose" | "source_map">;

/** Enough to fill the pane. Each costs a pass over the text. */
const MOST_RANGES = 50;

/** The text of these blocks or sentences, from the top. */
export function rangesOf({ prose, source_map }: Mapped, uids: readonly string[]): Range[] {
  if (uids.length === 0) return [];
  const [offsets, wanted] = [new Offsets(prose), new Set(uids)];
  const spans = source_map.filter(({ uid }) => wanted.has(uid)).map(({ span }) => span);
  return spans
    .sort((a, b) => a.start - b.start)
    .slice(0, MOST_RANGES)
    .map((span) => offsets.rangeOf(span));
}

/** The innermost block or sentence that wrote the text at `index`. */
export function uidAt({ prose, source_map }: Mapped, index: number): string | undefined {
  const byte = new Offsets(prose).byteOf(index);
  return source_map.findLast(({ span }) => span.start <= byte && byte < span.end)?.uid;
}
