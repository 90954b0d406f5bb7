import { type MouseEvent, memo, useEffect, useMemo, useRef, useState } from "react";
import type { Range } from "../../code/offsets";
import { tokens } from "../../code/tokens";
import "../../code/code.css";

const PIECE_LINES = 100;

interface Stretch {
  from: number;
  text: string;
  lines: number;
}

/** Cuts after blank lines, which stand between sentences, into stretches of `least` lines or more, and never very long ones. */
function cut(text: string, least: number): Stretch[] {
  const stretches = [];
  for (let [from, at, lines] = [0, 0, 0]; at < text.length; ) {
    const start = at;
    at = text.indexOf("\n", at) + 1 || text.length;
    lines++;
    if (at < text.length && lines < (at - start === 1 ? least : 5 * PIECE_LINES)) continue;
    stretches.push({ from, text: text.slice(from, at), lines });
    [from, lines] = [at, 0];
  }
  return stretches;
}

/** The ranges that touch a stretch, counted from its start. With none there is no array, so a `memo` sees no change. */
function within({ from, text }: Stretch, ranges: Range[] = []): Range[] | undefined {
  const touching = ranges.filter((range) => range.from < from + text.length && range.to > from);
  return touching.length > 0 ? touching.map((range) => ({ from: range.from - from, to: range.to - from })) : undefined;
}

interface Props {
  text: string;
  selected: Range[];
  /** The view goes to the selected text once for each value of this. */
  scrollFor: string | undefined;
  onPick(index: number): void;
}

/** Prose to read. All of it is in the page, to copy or search, but only what is in view is laid out and coloured. */
export function ProseText({ text, selected, scrollFor, onPick }: Props) {
  const pieces = useMemo(() => cut(text, PIECE_LINES), [text]);
  const ref = useRef<HTMLElement>(null);
  const goal = selected.length > 0 && scrollFor;
  useEffect(() => {
    if (goal) ref.current?.querySelector("mark")?.scrollIntoView({ block: "nearest" });
  }, [goal]);

  const onClick = ({ target }: MouseEvent): void => {
    const word = (target as Element).closest<HTMLElement>("[data-at]");
    const piece = pieces[Number(word?.closest("pre")?.dataset.piece)];
    if (!word || !piece || !getSelection()?.isCollapsed) return;
    onPick(piece.from + Number(word.parentElement?.dataset.from) + Number(word.dataset.at));
  };

  return (
    // biome-ignore lint/a11y: it scrolls, so it takes the focus; by keyboard, the caret of "Edit text" picks blocks
    <section className="prose-text" aria-label="Prose text" tabIndex={0} ref={ref} onClick={onClick}>
      {pieces.map((piece, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a piece is known by its place
        <Piece key={index} index={index} text={piece.text} lines={piece.lines} marked={within(piece, selected)} />
      ))}
    </section>
  );
}

interface PieceProps {
  index: number;
  text: string;
  lines: number;
  marked?: Range[];
}

const Piece = memo(({ index, text, lines, marked }: PieceProps) => {
  const ref = useRef<HTMLPreElement>(null);
  const [inView, setInView] = useState(index === 0);
  useEffect(() => {
    const observer = new IntersectionObserver((entries) => setInView(entries.some((entry) => entry.isIntersecting)));
    observer.observe(ref.current as Element);
    return () => observer.disconnect();
  }, []);
  return (
    <pre ref={ref} data-piece={index} style={{ containIntrinsicBlockSize: `auto ${lines}lh` }}>
      {inView || marked
        ? cut(text, 1).map((sentence, at) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: so is a sentence
            <div key={at} data-from={sentence.from}>
              <Coloured text={sentence.text} marked={within(sentence, marked)} />
            </div>
          ))
        : text}
    </pre>
  );
});

/** One sentence at a time, so that an edit leaves the others as they are drawn. */
const Coloured = memo(({ text, marked = [] }: Pick<PieceProps, "text" | "marked">) => {
  const coloured = [...tokens(text)];
  const edges = [...coloured, ...marked]
    .flatMap(({ from, to }) => [from, to])
    .filter((at) => at > 0 && at < text.length);
  const starts = [...new Set([0, ...edges])].sort((a, b) => a - b);
  const types = new Map(coloured.map(({ from, type }) => [from, type]));
  return starts.map((at, index) => {
    const Tag = marked.some(({ from, to }) => from <= at && at < to) ? "mark" : "span";
    return (
      // biome-ignore lint/suspicious/noArrayIndexKey: keyed by offset, all that follows an edit would be made anew
      <Tag key={index} data-at={at} data-token={types.get(at)}>
        {text.slice(at, starts[index + 1])}
      </Tag>
    );
  });
});
