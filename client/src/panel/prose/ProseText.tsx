import { type MouseEvent, memo, type ReactNode, useEffect, useMemo, useRef, useState } from "react";
import type { Range } from "../../code/offsets";
import { tokens } from "../../code/tokens";
import "../../code/code.css";

const PIECE_LINES = 100;

/** Cuts after blank lines, which stand between sentences, or else once a piece is very long. */
function cut(text: string): { from: number; text: string; lines: number }[] {
  const pieces = [];
  for (let [from, at, lines] = [0, 0, 0]; at < text.length; ) {
    const start = at;
    at = text.indexOf("\n", at) + 1 || text.length;
    lines++;
    if (at < text.length && lines < (at - start === 1 ? PIECE_LINES : 5 * PIECE_LINES)) continue;
    pieces.push({ from, text: text.slice(from, at), lines });
    [from, lines] = [at, 0];
  }
  return pieces;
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
  const pieces = useMemo(() => cut(text), [text]);
  const ref = useRef<HTMLElement>(null);
  const goal = selected.length > 0 && scrollFor;
  useEffect(() => {
    if (goal) ref.current?.querySelector("mark")?.scrollIntoView({ block: "nearest" });
  }, [goal]);

  const onClick = ({ target }: MouseEvent): void => {
    const word = (target as Element).closest<HTMLElement>("[data-at]");
    const piece = pieces[Number(word?.closest("pre")?.dataset.piece)];
    if (word && piece && getSelection()?.isCollapsed) onPick(piece.from + Number(word.dataset.at));
  };

  return (
    // biome-ignore lint/a11y: it scrolls, so it takes the focus; by keyboard, the caret of "Edit text" picks blocks
    <section className="prose-text" aria-label="Prose text" tabIndex={0} ref={ref} onClick={onClick}>
      {pieces.map(({ from, text, lines }, index) => {
        const within = selected.filter((range) => range.from < from + text.length && range.to > from);
        const marked =
          within.length > 0 ? within.map((range) => ({ from: range.from - from, to: range.to - from })) : undefined;
        // biome-ignore lint/suspicious/noArrayIndexKey: a piece is known by its place
        return <Piece key={index} index={index} text={text} lines={lines} marked={marked} />;
      })}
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
      {inView || marked ? colour(text, marked ?? []) : text}
    </pre>
  );
});

function colour(text: string, marked: Range[]): ReactNode[] {
  const coloured = [...tokens(text)];
  const edges = [...coloured, ...marked]
    .flatMap(({ from, to }) => [from, to])
    .filter((at) => at > 0 && at < text.length);
  const starts = [...new Set([0, ...edges])].sort((a, b) => a - b);
  const types = new Map(coloured.map(({ from, type }) => [from, type]));
  return starts.map((at, index) => {
    const Tag = marked.some(({ from, to }) => from <= at && at < to) ? "mark" : "span";
    const type = types.get(at);
    return (
      // biome-ignore lint/suspicious/noArrayIndexKey: keyed by offset, all that follows an edit would be made anew
      <Tag key={index} data-at={at} style={type && { color: `var(--code-${type})` }}>
        {text.slice(at, starts[index + 1])}
      </Tag>
    );
  });
}
