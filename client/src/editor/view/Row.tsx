import { memo, type ReactNode, useEffect, useRef, useState } from "react";
import type { Row } from "../../model/file";
import type { Node } from "../../model/node";
import { type Target, targetKey } from "../../model/placing";
import { useScope, useWatch } from "../context";
import { openInsert } from "../state/menus";
import { FOCUS, LAYOUT } from "../state/topics";
import { Block } from "./Block";
import { PeerCargo } from "./marks";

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
  const strip = (run: readonly Node[]): ReactNode => (
    <div className="strip">
      {run.map((block) => (
        <div className="step" key={block.id}>
          <Gap target={{ parent: node.id, slot: row, before: block.id }} word={joiner(block)} />
          <Block node={block} />
        </div>
      ))}
      {!readOnly && run.at(-1) === blocks.at(-1) && <Gap target={{ parent: node.id, slot: row }} />}
      {blocks.length === 0 && (
        <span className="empty-row">{readOnly ? { when: "always", then: "nothing" }[row] : EMPTY_ROW[row]}</span>
      )}
    </div>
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

function Gap({ target, word }: { target: Target; word?: string }) {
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
      aria-label={
        target.before ? `${word ? `${word}: ` : ""}Add a block here` : `Add a block to ${target.slot.toUpperCase()}`
      }
      onClick={() => openInsert(session, key, target)}
    >
      {content}
    </button>
  );
}
