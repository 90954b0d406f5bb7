import { useMemo, useState } from "react";
import { Some } from "../../ui/Some";
import { Sign } from "../Marked";
import { Remarks } from "../Remarks";
import { WAYS } from "../words";
import type { Comparison } from "./queries";
import { diffLines, type Line, nearChanges, remarksOnBlocks } from "./text";

/** A file, line by line. Of a block category, it also says which blocks differ. */
export function TextDiff({ comparison, isCategory }: { comparison: Comparison<"text">; isCategory: boolean }) {
  const [before, after] = [comparison.before ?? "", comparison.after ?? ""];
  const [whole, setWhole] = useState(false);
  const lines = useMemo(() => diffLines(before, after), [before, after]);
  const shown = useMemo(() => (whole || !lines.some(({ way }) => way) ? lines : nearChanges(lines)), [lines, whole]);
  const remarks = useMemo(() => (isCategory ? remarksOnBlocks(before, after) : []), [isCategory, before, after]);
  if (lines.length === 0) return <p className="muted">The file is empty.</p>;
  return (
    <>
      <Remarks remarks={remarks} />
      <Some items={shown} first={60} className="text-diff">
        {drawLine}
      </Some>
      {shown.includes(null) && (
        <button type="button" className="button quiet show-more" onClick={() => setWhole(true)}>
          Show the unchanged lines too
        </button>
      )}
    </>
  );
}

function drawLine(line: Line | null, index: number) {
  if (!line) return <li key={index} className="gap" aria-hidden="true" />;
  const { text, way, number } = line;
  return (
    <li key={index} className={way && `way ${way}`}>
      <small aria-hidden="true" data-number={number} />
      <span>
        {way && <Sign way={way} />}
        {way && <span className="visually-hidden">{WAYS[way].word} </span>}
      </span>
      <code>{text}</code>
    </li>
  );
}
