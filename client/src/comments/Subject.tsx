import { useWatch } from "../editor/context";
import { LAYOUT } from "../editor/state/topics";
import { Preview } from "../editor/view/Preview";
import { type Item, isBlockItem, toBareSentence, toBlock } from "../model/file";
import { numberOf, say } from "../model/speech";

/** What a thread is about: the node as it is now and a way to it, or once it is deleted, what it said. */
export function Subject({ uid, quote }: { uid?: string | null; quote?: Item }) {
  const { session, catalog } = useWatch(LAYOUT);
  if (!uid) return <small className="subject">The whole script</small>;

  const node = session.tree.find(uid);
  const item = node ? (node.isSentence ? toBareSentence(node) : toBlock(node)) : quote;
  const picture =
    item &&
    (isBlockItem(item) ? (
      <span role="img" aria-label={say(catalog, item)}>
        <Preview catalog={catalog} block={item} />
      </span>
    ) : (
      <span className="words">{say(catalog, item)}</span>
    ));
  if (!node) {
    return (
      <div className="subject">
        {session.connection.loaded && <span className="badge hint">Deleted</span>} {picture}
      </div>
    );
  }
  const sentence = node.lineage().find((around) => around.isSentence);
  const isLoose = node.lineage().at(-1)?.parent === session.tree.tray;
  return (
    <button type="button" className="subject" title="Show it" onClick={() => session.reveal(uid, { focus: true })}>
      <small>{sentence && !isLoose ? `Sentence ${numberOf(sentence)}` : "Loose"}</small> {picture}
    </button>
  );
}
