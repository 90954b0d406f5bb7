import { memo, type ReactNode, useEffect, useRef, useState } from "react";
import type { Row } from "../../model/file";
import type { Node } from "../../model/node";
import { type Target, targetKey } from "../../model/placing";
import { type Slot, slotName } from "../../model/registry";
import { useScope, useWatch } from "../context";
import { openInsert } from "../state/menus";
import { FOCUS, LAYOUT } from "../state/topics";
import { Block } from "./Block";
import { PeerCargo } from "./marks";
import { hasMouth, rowClass } from "./Preview";

const EMPTY_ROW = { when: "always, unless you add an event or a condition", then: "drag an action here, or press +" };

interface Props {
  node: Node;
  row: Row;
  blocks: readonly Node[];
}

/** A very long row is cut into runs of this many blocks, and only the runs near the view are drawn. */
const RUN = 50;
const GUESSED_RUN_HEIGHT = 400;

/** WHEN or THEN, with a gap before each block and one at the end. */
export const BlockRow = memo(function BlockRow({ node, row, blocks }: Props) {
  const { catalog, readOnly } = useScope();
  const isEvent = (block: Node): boolean => catalog.type(block.kind)?.event === true;
  const firstEvent = blocks.find(isEvent);
  // Several events mean "or", and conditions mean "and".
  const joiner = (block: Node): string | undefined =>
    row === "then" || block === blocks[0] ? undefined : isEvent(block) && block !== firstEvent ? "or" : "and";
  const target = { parent: node.id, slot: row };
  const strip = (run: readonly Node[]): ReactNode => (
    <Strips blocks={run} target={target} joiner={joiner} parts={row === "then"}>
      {!readOnly && run.at(-1) === blocks.at(-1) && <Gap target={target} name={row.toUpperCase()} />}
      {blocks.length === 0 && (
        <span className="empty-row">{readOnly ? { when: "always", then: "nothing" }[row] : EMPTY_ROW[row]}</span>
      )}
    </Strips>
  );
  const laterRuns = Array.from({ length: Math.ceil(blocks.length / RUN) - 1 }, (_, index) => (index + 1) * RUN);
  return (
    <div className="row" data-row={row}>
      <span className="row-name">{row.toUpperCase()}</span>
      {strip(blocks.slice(0, RUN))}
      {laterRuns.map((start) => (
        <LaterRun key={start} blocks={blocks.slice(start, start + RUN)} draw={strip} />
      ))}
    </div>
  );
});

/** One of a block's own rows: the actions that it wraps around, or a run of values. */
export function InnerRow({ node, slot }: { node: Node; slot: Slot }) {
  const { catalog, readOnly } = useScope();
  const target = { parent: node.id, slot: slotName(slot) };
  const blocks = node.children(target.slot);
  const takesMore = !readOnly && catalog.slot(node.kind, target.slot) !== undefined;
  const name = `the ${slot.label} row of “${catalog.type(node.kind)?.name}”`;
  return (
    <div className={rowClass(slot)} role="group" aria-roledescription="row" aria-label={slot.label}>
      <Strips blocks={blocks} target={target}>
        {takesMore && <Gap target={target} name={name} />}
        {readOnly && blocks.length === 0 && <span className="empty-row">nothing</span>}
      </Strips>
    </div>
  );
}

interface StripsProps {
  blocks: readonly Node[];
  target: Target;
  joiner?(block: Node): string | undefined;
  /** The blocks make way for one that is held over a gap. */
  parts?: boolean;
  /** What follows the last block. */
  children: ReactNode;
}

/** Blocks side by side, each after its gap. One with a mouth has a strip to itself, so that steps read downwards. */
function Strips({ blocks, target, joiner, parts, children }: StripsProps) {
  const { catalog } = useScope();
  const strips: { key: string; tall: boolean; blocks: Node[] }[] = [];
  for (const block of blocks) {
    const tall = hasMouth(catalog, block.kind ?? "", block.held());
    const last = strips.at(-1);
    if (last && !last.tall && !tall) last.blocks.push(block);
    // The keys outlast the coming and going of plain blocks.
    else strips.push({ key: tall ? block.id : `after ${last?.key ?? ""}`, tall, blocks: [block] });
  }
  if (strips.length === 0) strips.push({ key: "after ", tall: false, blocks: [] });
  return strips.map((strip) => (
    <div className={`strip${strip.tall ? " tall" : parts ? " parts" : ""}`} key={strip.key}>
      {strip.blocks.map((block) => (
        <div className="step" key={block.id}>
          <Gap target={{ ...target, before: block.id }} word={joiner?.(block)} />
          <Block node={block} />
        </div>
      ))}
      {strip === strips.at(-1) && children}
    </div>
  ));
}

function LaterRun({ blocks, draw }: { blocks: Node[]; draw(blocks: Node[]): ReactNode }) {
  const { focus, viewport, signals } = useWatch(FOCUS).session;
  const ref = useRef<HTMLDivElement>(null);
  /** The room to keep while the run is out of view. */
  const [room, setRoom] = useState<number | undefined>(GUESSED_RUN_HEIGHT);
  useEffect(() => {
    const follow = (entries: IntersectionObserverEntry[]): void => {
      for (const entry of entries) setRoom(entry.isIntersecting ? undefined : entry.boundingClientRect.height);
    };
    const observer = new IntersectionObserver(follow, { root: viewport.scroller, rootMargin: "200px" });
    observer.observe(ref.current as Element);
    return () => observer.disconnect();
  }, [viewport]);
  const drawn = room === undefined || focus.node?.lineage().some((node) => blocks.includes(node));
  useEffect(() => {
    if (drawn) signals.emit([LAYOUT]);
  }, [drawn, signals]);
  return (
    <div className="run" ref={ref} style={{ height: drawn ? undefined : room }}>
      {drawn && draw(blocks)}
    </div>
  );
}

/** The last gap of a row says the row's `name`. */
function Gap({ target, word, name }: { target: Target; word?: string; name?: string }) {
  const key = targetKey(target);
  const { session, readOnly } = useWatch(key);
  const content = (
    <>
      {word}
      {session.presence.over(key) && <PeerCargo over={key} />}
    </>
  );
  const className = `gap${word ? " word" : ""}${target.before ? "" : " end"}`;
  if (readOnly) return <span className={className}>{content}</span>;
  return (
    <button
      type="button"
      className={className}
      data-stop={key}
      data-target={key}
      tabIndex={target.before ? -1 : 0}
      aria-label={target.before ? `${word ? `${word}: ` : ""}Add a block here` : `Add a block to ${name}`}
      onClick={() => openInsert(session, key, target)}
    >
      {content}
    </button>
  );
}
