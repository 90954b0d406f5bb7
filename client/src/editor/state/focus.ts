import { flushSync } from "react-dom";
import type { Node } from "../../model/node";
import { END_OF_SCRIPT, targetKey } from "../../model/placing";
import type { Session } from "./session";
import { FOCUS, LAYOUT } from "./topics";
import { stopAlong, type Trail, trailOf } from "./trail";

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

/** A text box that someone else's edit took away while it had the focus. */
export interface Vanished {
  stop: string;
  text: string;
  /** Enter starts a new line in it. */
  multiline: boolean;
  /** It was a slot, a name or a note, and not a popup's search box. */
  isField: boolean;
  trail: Trail;
}

/** The key of the text box that stands in for a vanished one. */
export const STAND_IN = "root|stand-in";

/** Moves the keyboard's focus about the canvas, and holds it in place while others edit. */
export class Focus {
  /** The node that last had the focus or was shown. Its sentence is always drawn. */
  node?: Node;
  vanished?: Vanished;

  constructor(private session: Session) {
    session.connection.doc.on("beforeTransaction", ({ local }) => this.hold(local));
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

  /** Scrolls to a node. The focus comes along only if it would be left behind on the canvas, where it cannot last. */
  show(node: Node, block: ScrollLogicalPosition = "nearest"): void {
    const stop = stopOf(document.activeElement);
    this.reach(node.id, block, (element) => {
      if (stop !== undefined && !isInSight(elementAt(stop))) element.focus({ preventScroll: true });
    });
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
    else if (first.isInner) this.go(`${first.parent.id}|${first.slot}`);
    else if (first.isInRow || (first.isBlock && first.parent.isSentence))
      this.go(targetKey({ parent: first.parent.id, slot: first.slot }));
    else this.go(targetKey(END_OF_SCRIPT));
  }

  /** Ends the typing in a stand-in. With `stay`, the focus goes back into the script. */
  leaveStandIn(stay: boolean): void {
    const { vanished } = this;
    if (!vanished) return;
    this.session.typing.end();
    this.setVanished(undefined);
    if (stay) afterRender(() => this.retreat(vanished.stop, vanished.trail, false));
  }

  private reach(stop: string, block: ScrollLogicalPosition, arrive: (element: HTMLElement) => void): void {
    const { viewport } = this.session;
    const node = this.nodeAt(stop);
    if (node) this.rest(node);
    afterRender(() => {
      const element = elementAt(stop) ?? (node && elementAt(node.id));
      if (!element) return;
      viewport.measure();
      element.scrollIntoView({ block, inline: "nearest" });
      arrive(element);
    });
  }

  /**
   * Keeps the focus in the script through an edit. A block that is moved gets a new element, which takes over the focus
   * and the caret. A text box that others take away gets a stand-in, so that the rest of a word is not taken for commands.
   */
  private hold(isOwnEdit: boolean): void {
    const { viewport, signals, typing, popup } = this.session;
    const element = document.activeElement;
    const isNearby = element?.closest(".workspace, .popup");
    const stop = this.vanished?.stop ?? stopOf(element) ?? (isNearby ? (popup?.anchor ?? this.node?.id) : undefined);
    const trail = this.vanished?.trail ?? trailOf(this.session.tree, stop);
    const box = isTextField(element) && {
      text: element.value,
      caret: [element.selectionStart, element.selectionEnd, element.selectionDirection ?? undefined] as const,
      multiline: element instanceof HTMLTextAreaElement && this.nodeAt(stop)?.isBlock === true,
      isField: element.matches("[data-stop]"),
    };
    queueMicrotask(() => {
      const busy = this.nodeAt(box ? stop : this.session.popup?.anchor) ?? typing.draft?.node;
      if (busy?.visible) viewport.expose(busy);
      flushSync(() => {});
      if (this.vanished && elementAt(this.vanished.stop)) flushSync(() => this.setVanished(undefined));
      signals.emit([LAYOUT]);
      if (stop === undefined || document.activeElement !== document.body) return;
      if (box && !isOwnEdit && this.session.canEdit && !elementAt(stop)) {
        const { text, multiline, isField } = box;
        flushSync(() => this.setVanished({ stop, text, multiline, isField, trail }));
      }
      const heir = elementAt(this.vanished ? STAND_IN : stop);
      if (heir) heir.focus({ preventScroll: true });
      else this.retreat(stop, trail, isOwnEdit);
      if (box && isTextField(heir)) heir.setSelectionRange(...box.caret);
    });
  }

  private setVanished(vanished: Vanished | undefined): void {
    this.vanished = vanished;
    this.session.signals.emit([FOCUS]);
  }

  /** Goes to what is nearest to a stop that is gone. It selects nothing, so that a late Delete deletes nothing. */
  private retreat(stop: string, trail: Trail, isOwnEdit: boolean): void {
    const { session } = this;
    const selection = [...session.selection];
    const owner = this.nodeAt(stop);
    const isDrawn = owner && owner === trail[0]?.node && elementAt(owner.id);
    const nearest = isDrawn ? owner.id : (stopAlong(trail, session.viewport, isOwnEdit) ?? stop);
    const node = this.nodeAt(nearest);
    if (node) flushSync(() => this.rest(node));
    (elementAt(nearest) ?? (node && elementAt(node.id)) ?? session.viewport.scroller)?.focus({ preventScroll: true });
    session.select(selection);
  }
}

function isInSight(element: HTMLElement | null): boolean {
  const [box, frame] = [element, element?.closest(".workspace")].map((part) => part?.getBoundingClientRect());
  return box !== undefined && frame !== undefined && box.bottom > frame.top && box.top < frame.bottom;
}
