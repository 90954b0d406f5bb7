import type { BlockItem } from "../../model/file";
import type { Cargo, Target } from "../../model/placing";
import { nameOf } from "../../model/speech";
import { withEntryListed } from "../state/builtIn";
import type { Session } from "../state/session";

/** The block of the sidebar that an element is part of, with what a search has filled in. */
export function templateAt(element: Element): BlockItem | undefined {
  const json = element.closest<HTMLElement>("[data-template]")?.dataset.block;
  return json === undefined ? undefined : JSON.parse(json);
}

/** Picks something up without a drag: the places that fit light up, and a tap or Enter on one puts it there. */
export function pickUp(session: Session, cargo: Cargo): void {
  if (!session.canEdit) return;
  session.carry({ ...cargo, dragged: false });
  session.notices.announce(
    `Picked up ${nameOf(session.catalog, cargo.items)}. Choose a place with the arrow keys, and press Enter. Escape cancels.`,
  );
}

/** Ends a carry at a place; without one, nothing changes. */
export function putDown(session: Session, target: Target | undefined): void {
  const { carried } = session;
  if (!carried) return;
  session.carry(undefined);
  if (target) {
    withEntryListed(session, carried.nodes ? undefined : carried.items[0], () => session.put(carried, target));
    return;
  }
  session.notices.announce("Cancelled. Nothing has changed.");
  if (!carried.dragged && carried.nodes?.[0]) session.focus.go(carried.nodes[0].id);
}
