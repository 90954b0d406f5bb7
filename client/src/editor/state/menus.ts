import { type BlockType, type Catalog, LISTS } from "../../model/catalog";
import type { BlockItem } from "../../model/file";
import type { NewEntry } from "../../model/listEdits";
import { isShortEnough, type Node } from "../../model/node";
import { DECIMAL_MARK, readTyped } from "../../model/numbers";
import { END_OF_SCRIPT, type Target } from "../../model/placing";
import type { Slot } from "../../model/registry";
import { type Offer, plainOffer, suggest } from "../../model/search";
import { matches } from "../../ui/words";
import { unlisted, withEntryListed } from "./builtIn";
import { findBlocks } from "./finder";
import type { Session } from "./session";

export interface Option {
  label: string;
  /** Shown in place of the label. */
  block?: BlockItem;
  detail?: string;
  keys?: string;
  current?: boolean;
  run(): void;
}

/** A list to choose from. It hangs on a stop's key, not on its element, so it stays open when its block is moved. */
export interface Popup {
  anchor: string;
  label: string;
  /** If given, the list has a text box. */
  search?: { placeholder: string; initial?: string };
  /** What to say when there are no options. */
  empty?: string;
  options(query: string): Option[];
}

const SHORT_LIST = 12;
const LONGEST_LIST = 100;

const isNew = (query: string, names: readonly string[]): boolean =>
  query.trim() !== "" && !names.some((name) => name.toLowerCase() === query.trim().toLowerCase());

/** A row of values has no box to type in, so the typing itself is offered: first if it is a number, else last as text. */
function withLiteral(catalog: Catalog, typed: string, offers: Offer[]): Offer[] {
  const value = readTyped(typed, "ANY", DECIMAL_MARK);
  const isNumber = typeof value === "number";
  const type = catalog.type(isNumber ? "math.number" : "text.text");
  if (!type || !isShortEnough(typed)) return offers;
  const literal = {
    ...type,
    block: { ...catalog.template(type.kind), inputs: { 1: isNumber ? value : typed } },
    open: [],
  };
  return isNumber ? [literal, ...offers] : [...offers, literal];
}

/** Offers the blocks that fit a place. */
export function openInsert(session: Session, anchor: string, target: Target, initial = ""): void {
  if (!session.canEdit) return;
  const { catalog, tree } = session;
  const used = new Set(tree.root.family().map((node) => node.kind));
  const fits = ({ kind }: BlockType): boolean => session.welcomes({ items: [catalog.template(kind)] })(target);
  const isValues = catalog.slot(tree.node(target.parent).kind, target.slot)?.type === "VALUES";
  const find = (query: string): Offer[] =>
    isValues ? withLiteral(catalog, query.trim(), findBlocks(session, query)) : findBlocks(session, query);
  const offers = (query: string): Offer[] =>
    query.trim()
      ? find(query).filter(fits)
      : suggest(catalog.blocks.filter(fits), used).map((type) => plainOffer(catalog, type));
  const add = ({ block, open: [slot] }: Offer): void => {
    const [node] = session.put({ items: [block] }, target);
    if (node && slot) session.focus.go(`${node.id}|${slot.id}`);
  };
  session.open({
    anchor,
    label: "Blocks that fit here",
    search: { placeholder: "Type to find a block", initial },
    empty: "No block like that fits here. Try another word, or another place.",
    options: (query) =>
      offers(query).map((offer) => ({
        label: offer.name,
        block: offer.block,
        detail: offer.description,
        run: () => withEntryListed(session, offer.block, () => add(offer)),
      })),
  });
}

/** Offers a dropdown's entries, and to add one if it picks from one of the project's lists. */
export function openChoices(session: Session, node: Node, slot: Slot): void {
  if (!session.canEdit) return;
  const field = String(slot.id);
  const source = slot.type === "ENTITY" ? undefined : LISTS[slot.type];
  const isLong = (session.catalog.choices(slot)?.length ?? 0) > SHORT_LIST;
  const choose = ({ id, name }: { id: string; name: string }): void => {
    session.edit(`choose ${name}`, (gesture) => gesture.setValue(node, field, id));
    session.notices.announce(`Chose ${name}.`);
  };
  session.open({
    anchor: `${node.id}|${field}`,
    label: slot.label,
    search: source ? { placeholder: "Find one, or type a new name" } : isLong ? { placeholder: "Find" } : undefined,
    empty: source ? `This project has no ${source.noun} yet. Type a name to add one.` : "There is no such choice.",
    options(query) {
      const entries = session.catalog.choices(slot) ?? [];
      const chosen = node.values.get(field) ?? session.catalog.fallback(slot);
      const options: Option[] = entries
        .filter((entry) => matches(entry.name, query))
        .sort((a, b) => (query ? a.name.length - b.name.length : 0))
        .map((entry) => ({ label: entry.name, current: entry.id === chosen, run: () => choose(entry) }));
      if (!source) return options;
      const add = async (wanted: NewEntry): Promise<void> => {
        const { entry, step } = await session.host.onAddEntry(source.list, { ...wanted, kind: slot.kind ?? undefined });
        session.history.push(step);
        choose(entry);
      };
      const adding = (wanted: NewEntry, detail?: string): Option => ({
        label: `Add “${wanted.name}”`,
        detail,
        run: () => add(wanted).catch((error) => session.notices.fail(`Could not add the ${source.noun}.`, error)),
      });
      const builtIn = unlisted(session, slot).filter(({ name }) => matches(name, query));
      const names = [...entries, ...builtIn].map(({ name }) => name);
      return [
        ...options,
        ...builtIn.map((entry) => adding(entry, "It comes with Prose Studio.")),
        ...(isNew(query, names) ? [adding({ name: query.trim() })] : []),
      ];
    },
  });
}

/** Asks for a page: one of the script's, a new one, or none. */
function openPages(session: Session, anchor: string, existing: Option[], use: (page: string) => void): void {
  session.open({
    anchor,
    label: "Page",
    search: { placeholder: "Name of the page" },
    empty: "Type a name. A page's sentences only run while the object is on that page.",
    options(query) {
      const options = existing.filter((option) => matches(option.label, query));
      if (!isNew(query, session.viewport.pages)) return options;
      return [...options, { label: `Call it “${query.trim()}”`, run: () => use(query.trim()) }];
    },
  });
}

export function openMoveToPage(session: Session, sentences: readonly Node[]): void {
  const [first] = sentences;
  if (!first) return;
  const move = (page: string | undefined): void => {
    session.edit("change page", (gesture) => {
      for (const sentence of sentences) gesture.setValue(sentence, "page", page);
    });
    session.notices.announce(page ? `Now on page ${page}.` : "Now on every page.");
    session.focus.go(first.id);
  };
  const existing = [undefined, ...session.viewport.pages].map((page) => ({
    label: page ?? "Every page",
    current: page === first.text("page"),
    run: () => move(page),
  }));
  openPages(session, first.id, existing, move);
}

export const NEW_PAGE = "root|new-page";

export function openNewPage(session: Session): void {
  openPages(session, NEW_PAGE, [], (page) => {
    session.viewport.showPage(undefined);
    if (session.put({ items: [{ page }] }, END_OF_SCRIPT).length > 0) session.viewport.showPage(page);
  });
}

export const OTHER_SCRIPTS = "root|scripts";

export function openScripts(session: Session): void {
  const { project, scriptId, onOpenScript } = session.host;
  session.open({
    anchor: OTHER_SCRIPTS,
    label: "Scripts",
    search: project.scripts.length > SHORT_LIST ? { placeholder: "Find a script" } : undefined,
    empty: "No script has that name.",
    options: (query) =>
      project.scripts
        .filter(({ name }) => matches(name, query))
        .slice(0, LONGEST_LIST)
        .map(({ id, name }) => ({ label: name, current: id === scriptId, run: () => onOpenScript(id) })),
  });
}
