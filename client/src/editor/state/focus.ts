import { flushSync } from "react-dom";
import type { Node } from "../../model/node";
import { END_OF_SCRIPT, targetKey } from "../../model/placing";
import type { Session } from "./session";
import { FOCUS, LAYOUT } from "./topics";

/**
 * A stop is something on the canvas that takes the focus. Its key, in `data-stop`, outlives the element, and starts
 * with a node's id: `id` for the node, `id|field` for a field, and `id|slot|before` for a gap.
 */
export const stopOf = (element: EventTarget | null): string | undefined =>
  element instanceof Element ? element.closest<HTMLElement>("[data-stop]")?.dataset.stop : undefined;

/** Finds a stop, or a `data-anchor`: a button that a popup hangs on, but that the arrow keys pass by. */
export const elementAt = (stop: string): HTMLElement | null =>
  document.querySelector(`[data-stop="${CSS.escape(stop)}"], [data-anchor="${CSS.escape(stop)}"]`);

export const isTextField = (element: unknown): element is HTMLInputElement | HTMLTextAreaElement =>
  element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;

export function afterRender(act: () => void): void {
  queueMicrotask(() => {
    flushSync(() => {});
    act();
  });
}

/** Moves the keyboard's focus about the canvas, and holds it in place while others edit. */
export class Focus {
  /** The node that last had the focus or was shown. Its sentence is always drawn. */
  node?: Node;

  constructor(private session: Session) {
    session.connection.doc.on("beforeObserverCalls", () => this.hold());
  }

  nodeAt(stop: string | undefined): Node | undefined {
    return this.session.tree.find(stop?.split("|")[0]);
  }

  rest(node: Node): void {
    this.node = node;
    this.session.viewport.expose(node);
    this.session.signals.emit([FOCUS]);
  }

  go(stop: string): void {
    this.reach(stop, "nearest", (element) => {
      element.focus({ preventScroll: true });
      if (element instanceof HTMLInputElement) element.select();
    });
  }

  /** Scrolls to a node, and leaves the focus where it is. */
  show(node: Node, block: ScrollLogicalPosition = "nearest"): void {
    this.reach(node.id, block);
  }

  /** Moves to a neighbour of nodes that are about to go. */
  leave(nodes: readonly Node[]): void {
    const [first] = nodes;
    if (!first?.parent) return;
    const siblings = this.session.viewport.siblings(first);
    const index = siblings.indexOf(first);
    const going = new Set(nodes);
    const next = [...siblings.slice(index), ...siblings.slice(0, index).reverse()].find((node) => !going.has(node));
    // The stop is a gap or a slot where there is one, so that holding Delete does not eat the sentence too.
    if (next) this.go(next.id);
    else if (first.parent.isBlock) this.go(`${first.parent.id}|${first.slot}`);
    else if (first.isBlock && first.parent.isSentence)
      this.go(targetKey({ parent: first.parent.id, slot: first.slot }));
    else this.go(targetKey(END_OF_SCRIPT));
  }

  private reach(stop: string, block: ScrollLogicalPosition, arrive?: (element: HTMLElement) => void): void {
    const { viewport } = this.session;
    const node = this.nodeAt(stop);
    if (node) this.rest(node);
    afterRender(() => {
      const element = elementAt(stop) ?? (node && elementAt(node.id));
      if (!element) return;
      viewport.measure();
      arrive?.(element);
      element.scrollIntoView({ block, inline: "nearest" });
    });
  }

  /** A block that is moved gets a new element, which takes over the focus and the caret of the old one. */
  private hold(): void {
    const element = document.activeElement;
    const stop = stopOf(element);
    const caret = isTextField(element) && {
      start: element.selectionStart,
      end: element.selectionEnd,
      direction: element.selectionDirection ?? undefined,
    };
    queueMicrotask(() => {
      const { viewport, signals, typing, popup } = this.session;
      const busy = this.nodeAt(caret ? stop : popup?.anchor) ?? typing.draft?.node;
      if (busy) viewport.expose(busy);
      flushSync(() => {});
      signals.emit([LAYOUT]);
      if (stop === undefined || document.activeElement !== document.body) return;
      const heir = elementAt(stop) ?? elementAt(stop.split("|")[0] ?? "") ?? viewport.scroller;
      heir?.focus({ preventScroll: true });
      if (caret && isTextField(heir)) heir.setSelectionRange(caret.start, caret.end, caret.direction);
    });
  }
}
