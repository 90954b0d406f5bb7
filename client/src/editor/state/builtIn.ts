import { LISTS } from "../../model/catalog";
import { type Item, isBlockItem, kindOf } from "../../model/file";
import type { Entry, Slot } from "../../model/registry";
import type { Session } from "./session";

/** The sounds, music or images that a slot could have without an upload, and that the project does not list yet. */
export function unlisted({ host, catalog }: Session, slot: Slot): Entry[] {
  const list = LISTS[slot.type]?.list;
  const listed = catalog.choices(slot) ?? [];
  const builtIn = list ? host.builtIn(list, slot.kind ?? undefined) : [];
  return builtIn.filter(({ id }) => !listed.some((entry) => entry.id === id));
}

/** Lists the built-in entry that a search has put in a new block, as in "play coin", and then goes on. */
export function withEntryListed(session: Session, item: Item | undefined, goOn: () => void): void {
  const block = item && isBlockItem(item) ? item : undefined;
  for (const [id, value] of Object.entries(block?.inputs ?? {})) {
    const slot = session.catalog.slot(block && kindOf(block), id);
    const source = slot && LISTS[slot.type];
    const entry = slot && unlisted(session, slot).find(({ id }) => id === value);
    if (!source || !entry) continue;
    session.host
      .onAddEntry(source.list, entry)
      .then(({ step }) => session.history.push(step))
      .catch((error) => session.notices.fail(`Could not add the ${source.noun}.`, error))
      .then(goOn);
    return;
  }
  goOn();
}
