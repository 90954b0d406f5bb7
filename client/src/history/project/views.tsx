// The three ways to look at a version.

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { useProject } from "../../api/project";
import { Search } from "../../ui/Search";
import { Some } from "../../ui/Some";
import { Empty, Loaded } from "../../ui/states";
import { matches } from "../../ui/words";
import { distinct } from "../words";
import { ItemCard, Restore } from "./ItemCard";
import { byKind, isWithin } from "./items";
import { type Difference, differencesQuery, type Entry, type NamedItem, type Pair, versionQuery } from "./queries";

/** How many items are drawn before anyone asks. Each costs a request. */
const FIRST_OPEN = 3;

interface Props {
  entry: Entry;
  /** The newest version. */
  now: number;
  /** The one item to show. */
  item?: string;
}

export function Changes({ entry: { first, last, changes }, now, item }: Props) {
  return (
    <Differences pair={{ from: first - 1, to: last }} item={item} none="Nothing is different from the version before">
      {(named, pair, startsOpen) => (
        <ItemCard
          key={named.item}
          named={named}
          pair={pair}
          startsOpen={startsOpen}
          authors={distinct(changes.map(({ item, author }) => (item === named.item && author) || undefined))}
        >
          {named.action !== "added" && (
            <Restore named={named} version={pair.from} seen={now}>
              Restore it as it was before
            </Restore>
          )}
          {named.action !== "removed" && pair.to < now && (
            <Restore named={named} version={pair.to} seen={now}>
              Restore this version of it
            </Restore>
          )}
        </ItemCard>
      )}
    </Differences>
  );
}

export function SinceThen({ entry: { last }, now, item }: Props) {
  return (
    <Differences pair={{ from: last, to: now }} item={item} none="Nothing has changed since this version">
      {(named, pair, startsOpen) => (
        <ItemCard key={named.item} named={named} pair={pair} startsOpen={startsOpen}>
          {named.action !== "added" && (
            <Restore named={named} version={pair.from} seen={pair.to}>
              Restore it as it was before
            </Restore>
          )}
        </ItemCard>
      )}
    </Differences>
  );
}

export function Contents({ entry: { last }, now, item }: Props) {
  const query = useQuery({ ...versionQuery(useProject().id, last), placeholderData: keepPreviousData });
  return (
    <Loaded query={query}>
      {({ version, items }) => (
        <Cards items={items} item={item} none="This was not in the project then">
          {(named, index) => (
            <ItemCard key={named.item} named={named} pair={{ from: version, to: version }} startsOpen={index === 0}>
              {version < now && (
                <Restore named={named} version={version} seen={now}>
                  Restore this version of it
                </Restore>
              )}
            </ItemCard>
          )}
        </Cards>
      )}
    </Loaded>
  );
}

interface ListProps {
  item?: string;
  /** What to say when there is nothing to list. */
  none: string;
}

interface DifferencesProps extends ListProps {
  pair: Pair;
  children(named: Difference, pair: Pair, startsOpen: boolean): ReactNode;
}

function Differences({ pair, children, ...list }: DifferencesProps) {
  const query = useQuery({ ...differencesQuery(useProject().id, pair), placeholderData: keepPreviousData });
  return (
    <Loaded query={query}>
      {({ differences, pair }) => (
        <Cards items={differences} {...list}>
          {(named, index) => children(named, pair, index < FIRST_OPEN)}
        </Cards>
      )}
    </Loaded>
  );
}

interface CardsProps<T> extends ListProps {
  items: T[];
  children(named: T, index: number): ReactNode;
}

function Cards<T extends NamedItem>({ items, item, none, children }: CardsProps<T>) {
  const [typed, setTyped] = useState("");
  const all = items.filter((named) => !item || isWithin(item, named.item));
  if (all.length === 0) return <Empty title={none} />;
  return (
    <>
      <Search label="Search by name" among={all.length} value={typed} onChange={setTyped} />
      <Some items={byKind(all.filter(({ name }) => matches(name, typed)))} first={50} className="item-cards">
        {children}
      </Some>
    </>
  );
}
