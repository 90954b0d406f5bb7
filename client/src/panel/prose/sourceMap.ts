import { $api, type Schemas } from "../../api/client";
import { LIVE } from "../../api/queries";
import { Offsets, type Range } from "../../code/offsets";

type Mapped = Pick<Schemas["Draft"], "prose" | "source_map">;

/** A script's Prose as it is now, with its source map. The base is bigger than both, so it comes on request. */
export const draftQuery = (script: string, { base = false } = {}) =>
  $api.queryOptions(
    "get",
    "/scripts/{script}/draft",
    { params: { path: { script }, query: { map: true, base } } },
    { ...LIVE, gcTime: 0, structuralSharing: false },
  );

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
