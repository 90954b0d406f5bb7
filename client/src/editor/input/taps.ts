import { type BlockItem, isBlockItem, kindOf } from "../../model/file";
import type { Node } from "../../model/node";
import { isTextField, stopOf } from "../state/focus";
import type { Session } from "../state/session";
import { pickUp, putDown, templateAt } from "./carrying";
import { openMenu } from "./commands";
import type { Drag } from "./drag";
import type { Zones } from "./zones";

/** Clicks and taps: selecting, and placing what was picked up. */
export function attachTaps(session: Session, root: HTMLElement, zones: Zones, drag: Drag, signal: AbortSignal): void {
  const nodeAt = (element: Element): Node | undefined =>
    session.tree.find(element.closest<HTMLElement>("[data-uid]")?.dataset.uid);

  // A press may turn into a drag, so the focus moves only on the click.
  const onPress = (event: MouseEvent): void => {
    const pressed = event.target as Element;
    const typingThere = isTextField(pressed) && pressed === document.activeElement;
    if (nodeAt(pressed) && !typingThere && !pressed.closest(".problem")) event.preventDefault();
  };

  const onClick = (event: MouseEvent): void => {
    const clicked = event.target as HTMLElement;
    const node = nodeAt(clicked);
    const template = templateAt(clicked);
    const multiple = event.shiftKey || event.ctrlKey || event.metaKey || session.selectingMore;
    const typingThere = isTextField(clicked) && clicked === document.activeElement;
    if (drag.justDragged && event.detail > 0) {
      event.stopPropagation();
    } else if (template) {
      tapTemplate(session, template);
    } else if (session.carried && clicked.closest(".canvas, .tray")) {
      event.stopPropagation();
      const exact = zones.lit.find((zone) => zone.element === clicked);
      putDown(session, (exact ?? zones.at({ x: event.clientX, y: event.clientY }))?.target);
    } else if (node && multiple && !typingThere) {
      event.stopPropagation();
      if (!(event.shiftKey && selectRange(session, node))) session.toggle(node);
      if (session.selection.has(node)) session.focus.go(node.id);
    } else if (node && !typingThere && !clicked.closest(".problem")) {
      const control = clicked.closest<HTMLElement>("input, textarea, button[data-stop]");
      if (!clicked.closest("button")) session.select([node]);
      // Not through `focus.go`: a tablet raises its keyboard only for a focus within the tap itself.
      (control ?? clicked.closest<HTMLElement>("[data-stop]"))?.focus({ preventScroll: true });
      if (control instanceof HTMLInputElement) control.select();
    } else if (!node && clicked.closest(".canvas") && !clicked.closest("button")) {
      session.select([]);
    }
  };

  const onMenu = (event: MouseEvent): void => {
    const target = event.target as Element;
    const node = nodeAt(target);
    if (!node || (isTextField(target) && target === document.activeElement)) return;
    event.preventDefault();
    if (!session.carried) openMenu(session, node);
  };

  // The selection follows the focus.
  const onFocus = (event: FocusEvent): void => {
    const node = session.focus.nodeAt(stopOf(event.target));
    if (!node) return;
    session.focus.rest(node);
    if (session.carried || session.selection.has(node)) return;
    if (!session.selectingMore) session.select((event.target as Element).matches(".gap") ? [] : [node]);
  };

  root.addEventListener("mousedown", onPress, { signal });
  root.addEventListener("click", onClick, { signal, capture: true });
  root.addEventListener("contextmenu", onMenu, { signal });
  root.addEventListener("focusin", onFocus, { signal });
}

/** Picks up a block from the sidebar, or puts it back. */
function tapTemplate(session: Session, block: BlockItem): void {
  const held = session.carried?.items[0];
  if (held && !session.carried?.nodes && isBlockItem(held) && kindOf(held) === kindOf(block))
    putDown(session, undefined);
  else pickUp(session, { items: [block] });
}

/** Selects from the first selected node to one of its siblings. */
export function selectRange(session: Session, to: Node): boolean {
  const siblings = session.viewport.siblings(to);
  const [from] = session.selection;
  if (!from || !siblings.includes(from)) return false;
  const [start, end] = [siblings.indexOf(from), siblings.indexOf(to)];
  session.select(start < end ? siblings.slice(start, end + 1) : siblings.slice(end, start + 1).reverse());
  session.notices.announce(`${session.selection.size} selected.`);
  return true;
}
