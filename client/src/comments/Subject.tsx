import { useScope, useWatch } from "../editor/context";
import { LAYOUT } from "../editor/state/topics";
import { Preview } from "../editor/view/Preview";
import { type Item, isBlockItem, toBareSentence, toBlock } from "../model/file";
import { numberOf, say } from "../model/speech";
import type { Thread } from "./threads";

/** A block or a sentence with what it said, or without them, the whole script. */
export interface About {
  uid?: string;
  quote?: Item;
}

export const aboutOf = ({ uid, quote }: Thread): About => ({
  uid: uid ?? undefined,
  quote: (quote as Item | null) ?? undefined,
});

/** The subject as it is now. Once it is deleted, it stays as it was. */
export function useSubject({ uid, quote }: About): About & { isDeleted: boolean } {
  const { tree, connection } = useWatch(LAYOUT).session;
  const node = tree.find(uid);
  return {
    uid,
    quote: node ? (node.isSentence ? toBareSentence(node) : toBlock(node)) : quote,
    isDeleted: uid !== undefined && !node && connection.loaded,
  };
}

/** What a thread is about: the node as it is now and a way to it, or once it is deleted, what it said. */
export function Subject({ about }: { about: About }) {
  const { session, catalog } = useScope();
  const { uid, quote: item, isDeleted } = useSubject(about);
  if (!uid) return <small className="subject">The whole script</small>;

  const node = session.tree.find(uid);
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
        {isDeleted && <span className="badge hint">Deleted</span>} {picture}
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
