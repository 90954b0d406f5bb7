import { keepPreviousData } from "@tanstack/react-query";
import { $api, type Schemas } from "../../api/client";
import { LIVE } from "../../api/queries";
import { Offsets, type Range } from "../../code/offsets";

type Mapped = Pick<Schemas["Draft"], "prose" | "source_map">;

/** A script's Prose as it is now. The source map and the base are each bigger than the text, so they come on request. */
export const draftQuery = (script: string, parts: { map: boolean; base?: boolean }) =>
  $api.queryOptions(
    "get",
    "/scripts/{script}/draft",
    { params: { path: { script }, query: parts } },
    { ...LIVE, gcTime: 0, structuralSharing: false, placeholderData: keepPreviousData },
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
