import { memo } from "react";
import type { Row } from "../../model/file";
import type { Node } from "../../model/node";
import { type Target, targetKey } from "../../model/placing";
import { useScope, useWatch } from "../context";
import { openInsert } from "../state/menus";
import { Block } from "./Block";
import { PeerCargo } from "./marks";

const EMPTY_ROW = { when: "always, unless you add an event or a condition", then: "drag an action here, or press +" };

interface Props {
  node: Node;
  row: Row;
  blocks: readonly Node[];
}

/** WHEN or THEN, with a gap before each block and one at the end. */
export const BlockRow = memo(function BlockRow({ node, row, blocks }: Props) {
  const { catalog, readOnly } = useScope();
  const isEvent = (block: Node): boolean => catalog.type(block.kind)?.event === true;
  const firstEvent = blocks.find(isEvent);
  // Several events mean "or", and conditions mean "and".
  const joiner = (block: Node): string => (isEvent(block) && block !== firstEvent ? "or" : "and");
  return (
    <div className="row" data-row={row}>
      <span className="row-name">{row.toUpperCase()}</span>
      <div className="strip">
        {blocks.map((block, index) => (
          <div className="step" key={block.id}>
            <Gap
              target={{ parent: node.id, slot: row, before: block.id }}
              word={row === "when" && index > 0 ? joiner(block) : undefined}
            />
            <Block node={block} />
          </div>
        ))}
        {!readOnly && <Gap target={{ parent: node.id, slot: row }} />}
        {blocks.length === 0 && (
          <span className="empty-row">{readOnly ? { when: "always", then: "nothing" }[row] : EMPTY_ROW[row]}</span>
        )}
      </div>
    </div>
  );
});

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
