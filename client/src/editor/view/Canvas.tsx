import { useLayoutEffect, useRef } from "react";
import { END_OF_SCRIPT, targetKey } from "../../model/placing";
import { OUTLINE } from "../../model/tree";
import { Icon } from "../../ui/Icon";
import { useWatch } from "../context";
import { elementAt } from "../state/focus";
import { NEW_PAGE, OTHER_SCRIPTS, openNewPage } from "../state/menus";
import { WINDOW } from "../state/topics";
import { Sentence } from "./Sentence";

const END = targetKey(END_OF_SCRIPT);

export function Canvas() {
  useWatch(WINDOW);
  const { session, readOnly } = useWatch(OUTLINE);
  const { viewport } = session;
  const scroller = useRef<HTMLDivElement>(null);
  const list = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => viewport.attach(scroller.current as HTMLElement, list.current as HTMLElement), [viewport]);
  useLayoutEffect(() => {
    if (document.activeElement === elementAt(OTHER_SCRIPTS)) scroller.current?.focus();
  }, []);

  const addSentence = (): void => {
    const [sentence] = session.put({ items: [{}] }, END_OF_SCRIPT);
    if (sentence) session.focus.go(targetKey({ parent: sentence.id, slot: "when" }));
  };

  return (
    <div
      ref={scroller}
      className="canvas"
      role="application"
      aria-label="Script"
      aria-description="Arrow keys move about. Type to add a block. Space picks one up, and Enter shows what else you can do."
      tabIndex={-1}
    >
      <div ref={list} className="sentences">
        {viewport.drawn.map(({ node, number }) => (
          <Sentence key={node.id} node={node} number={number} />
        ))}
      </div>
      {viewport.lines.length === 0 && <Welcome readOnly={readOnly} />}
      {!readOnly && (
        <div className="canvas-end" data-target={END} tabIndex={-1}>
          <button type="button" className="button primary add-sentence" data-stop={END} onClick={addSentence}>
            <Icon name="plus" /> Add New Sentence
          </button>
          {viewport.lines.length > 0 && (
            <button type="button" className="button quiet" data-stop={NEW_PAGE} onClick={() => openNewPage(session)}>
              New page
            </button>
          )}
        </div>
      )}
    </div>
  );
}

function Welcome({ readOnly }: { readOnly: boolean }) {
  return (
    <div className="welcome">
      <h2>This script is empty</h2>
      {readOnly ? (
        <p>Sentences will show up here as soon as someone adds them. To add your own, ask the project’s owner.</p>
      ) : (
        <p>
          A script is made of sentences: <b>WHEN</b> something happens, <b>THEN</b> do something. Press “Add New
          Sentence”, then drag blocks from the left into it.
        </p>
      )}
    </div>
  );
}

export function Pages() {
  const { session, readOnly } = useWatch(OUTLINE);
  const { viewport } = session;
  const { PageActions } = session.host;
  if (viewport.pages.length === 0) return null;
  return (
    <nav className="pages" aria-label="Pages">
      {[undefined, ...viewport.pages].map((page) => (
        <button
          type="button"
          className="page-tab"
          key={page ?? ""}
          aria-current={page === viewport.page}
          onClick={() => viewport.showPage(page)}
        >
          {page ?? "All sentences"}
        </button>
      ))}
      {viewport.page !== undefined && !readOnly && <PageActions page={viewport.page} />}
    </nav>
  );
}
