import { useState } from "react";
import { toItem } from "../../model/file";
import type { Node } from "../../model/node";
import { TO_TRAY, targetKey } from "../../model/placing";
import { say } from "../../model/speech";
import { TRAY } from "../../model/tree";
import { useWatch } from "../context";
import { Block } from "./Block";
import { peerRing, stateClass } from "./marks";

const AT_A_TIME = 30;

/** What stands in no sentence. It is saved, but does not run. */
export function Tray() {
  const { session, readOnly } = useWatch(TRAY);
  const [limit, setLimit] = useState(AT_A_TIME);
  const loose = session.tree.tray.children();
  return (
    <section className="tray" aria-label="Loose blocks" data-target={targetKey(TO_TRAY)} tabIndex={-1}>
      {loose.length > 0 && (
        <ul>
          <li className="tray-name">
            <b>Loose blocks</b> Saved, but not run
          </li>
          {loose.length > limit && (
            <li>
              <button type="button" className="button" onClick={() => setLimit(limit + AT_A_TIME)}>
                Show older ({loose.length - limit})
              </button>
            </li>
          )}
          {loose.slice(-limit).map((node) => (
            <li key={node.id}>{node.isSentence ? <LooseSentence node={node} /> : <Block node={node} />}</li>
          ))}
        </ul>
      )}
      <p>{readOnly ? "Select a block to read what it does." : "Drop a block down here to keep it for later."}</p>
    </section>
  );
}

function LooseSentence({ node }: { node: Node }) {
  const { session, catalog } = useWatch(node.id);
  const words = say(catalog, toItem(node));
  return (
    <div
      className={`sentence-chip${stateClass(session, node)}`}
      data-uid={node.id}
      data-stop={node.id}
      role="group"
      aria-roledescription="sentence"
      aria-label={words}
      tabIndex={0}
    >
      <span>{words}</span>
      {peerRing(session, node)}
    </div>
  );
}
