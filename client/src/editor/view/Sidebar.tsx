import { type KeyboardEvent, memo, useMemo, useState } from "react";
import { isBlockItem, kindOf } from "../../model/file";
import { TO_TRASH, targetKey } from "../../model/placing";
import type { Category } from "../../model/registry";
import { type Offer, plainOffer } from "../../model/search";
import { say } from "../../model/speech";
import { Icon } from "../../ui/Icon";
import { useScope, useWatch } from "../context";
import { findBlocks } from "../state/finder";
import { afterRender } from "../state/focus";
import { CARRY } from "../state/topics";
import { colorsOf } from "./colors";
import { Preview } from "./Preview";

const toggled = (ids: Set<string>, id: string): Set<string> =>
  new Set(ids.has(id) ? [...ids].filter((other) => other !== id) : [...ids, id]);

export const Sidebar = memo(function Sidebar() {
  const { catalog, session } = useScope();
  const categories = [...new Set(catalog.blocks.map((type) => type.category))];
  const [query, setQuery] = useState("");
  const [open, setOpen] = useState(new Set<string>());
  const [expanded, setExpanded] = useState(new Set<string>());
  const [pointedAt, setPointedAt] = useState<string>();
  const all = useMemo(() => catalog.blocks.map((type) => plainOffer(catalog, type)), [catalog]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: the search reads the session's catalog
  const found = useMemo(
    () => (query.trim() === "" ? undefined : findBlocks(session, query)),
    [session, catalog, query],
  );

  const toggle = (id: string, group: Element | null): void => {
    setOpen(toggled(open, id));
    // A group near the bottom would open out of sight.
    afterRender(() => group?.scrollIntoView({ block: "nearest" }));
  };
  const templates = (offers: Offer[]) => (
    <ul>
      {offers.map((offer) => (
        <Template key={offer.kind} offer={offer} onPoint={setPointedAt} />
      ))}
    </ul>
  );
  const blocksOf = (category: Category) => {
    const offers = all.filter((offer) => offer.category === category);
    const [usual, rare] = [offers.filter(({ more }) => !more), offers.filter(({ more }) => more)];
    // A teacher's palette may have left only rare ones.
    if (usual.length === 0 || rare.length === 0) return templates(offers);
    const isExpanded = expanded.has(category.id);
    return (
      <>
        {templates(usual)}
        <button
          type="button"
          className="more-blocks"
          aria-label={`More ${category.name} blocks`}
          aria-expanded={isExpanded}
          onClick={({ currentTarget }) => {
            setExpanded(toggled(expanded, category.id));
            afterRender(() =>
              currentTarget.nextElementSibling?.firstElementChild?.scrollIntoView({ block: "nearest" }),
            );
          }}
        >
          More <Icon name="fold" />
        </button>
        {isExpanded && templates(rare)}
      </>
    );
  };
  const onKeyDown = (event: KeyboardEvent<HTMLElement>): void => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step || session.carried) return;
    const stops = [...event.currentTarget.querySelectorAll<HTMLElement>("input, button")];
    stops[stops.indexOf(event.target as HTMLElement) + step]?.focus();
    event.preventDefault();
  };

  return (
    <aside className="sidebar" aria-label="Blocks" data-region data-target={targetKey(TO_TRASH)} onKeyDown={onKeyDown}>
      <input
        className="input"
        type="search"
        aria-label="Search blocks"
        placeholder="Search blocks"
        value={query}
        onChange={(event) => setQuery(event.target.value)}
      />
      <div className="palette">
        {found && templates(found)}
        {!found &&
          categories.map((category) => (
            <div key={category.id}>
              <button
                type="button"
                className="category"
                style={colorsOf(category)}
                title={category.description}
                aria-expanded={open.has(category.id)}
                onClick={({ currentTarget }) => toggle(category.id, currentTarget.parentElement)}
              >
                {category.name} <Icon name="fold" />
              </button>
              {open.has(category.id) && blocksOf(category)}
            </div>
          ))}
        <p role="status" className={found?.length === 0 ? "nothing" : "visually-hidden"}>
          {found && (found.length > 0 ? `${found.length} found.` : "No block has those words. Try a shorter one.")}
        </p>
        {categories.length === 0 && (
          <p className="nothing">This project has no blocks. Add some on the project’s page.</p>
        )}
      </div>
      <Help kind={pointedAt} />
      <p className="bin">
        <Icon name="trash" /> Drop here to delete
      </p>
    </aside>
  );
});

const Template = memo(function Template({ offer, onPoint }: { offer: Offer; onPoint(kind?: string): void }) {
  const { catalog, session } = useScope();
  const { kind, name, show_name, description, block } = offer;
  return (
    <li>
      <button
        type="button"
        className="template"
        data-template={kind}
        data-block={JSON.stringify(block)}
        aria-label={`${show_name ? "" : `${name}: `}${say(catalog, block)}`}
        aria-description={description}
        onPointerEnter={() => !session.carried && onPoint(kind)}
        onPointerLeave={(event) => event.pointerType === "mouse" && onPoint(undefined)}
        onFocus={() => onPoint(kind)}
      >
        <Preview catalog={catalog} block={block} />
      </button>
    </li>
  );
});

/** Explains the block that is being pointed at, or else the one that was picked up. */
function Help({ kind }: { kind?: string }) {
  const { catalog, session, readOnly } = useWatch(CARRY);
  const held = session.carried?.items[0];
  const type = catalog.type(held && isBlockItem(held) ? kindOf(held) : kind);
  const advice = readOnly ? "" : " Drag one into a sentence, or tap it and then tap a place.";
  return (
    <p className="help">
      {type ? (
        <span>
          <b>{type.name}.</b> {type.description}
        </span>
      ) : (
        <span>Open a group to see its blocks.{advice}</span>
      )}
    </p>
  );
}
