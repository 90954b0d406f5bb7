// The three ways to look at a version.

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { useProject } from "../../api/project";
import { Search } from "../../ui/Search";
import { Some } from "../../ui/Some";
import { Empty, Loaded } from "../../ui/states";
import { matches } from "../../ui/words";
import { distinct } from "../words";
import { byKind, isWithin, type Named } from "./items";
import { type Difference, differencesQuery, type Entry, type Pair, versionQuery } from "./queries";
import { Restore, Thing } from "./Thing";

/** How many things are drawn before anyone asks. Each costs a request. */
const FIRST_OPEN = 3;

interface Props {
  entry: Entry;
  /** The newest version. */
  now: number;
  /** The one thing to show. */
  item?: string;
}

export function Changes({ entry: { first, last, changes }, now, item }: Props) {
  return (
    <Differences pair={{ from: first - 1, to: last }} item={item} none="Nothing is different from the version before">
      {(thing, pair, startsOpen) => (
        <Thing
          key={thing.item}
          thing={thing}
          pair={pair}
          startsOpen={startsOpen}
          authors={distinct(changes.map(({ item, author }) => (item === thing.item && author) || undefined))}
        >
          {thing.action !== "added" && (
            <Restore thing={thing} version={pair.from} seen={now}>
              Restore it as it was before
            </Restore>
          )}
          {thing.action !== "removed" && pair.to < now && (
            <Restore thing={thing} version={pair.to} seen={now}>
              Restore this version of it
            </Restore>
          )}
        </Thing>
      )}
    </Differences>
  );
}

export function SinceThen({ entry: { last }, now, item }: Props) {
  return (
    <Differences pair={{ from: last, to: now }} item={item} none="Nothing has changed since this version">
      {(thing, pair, startsOpen) => (
        <Thing key={thing.item} thing={thing} pair={pair} startsOpen={startsOpen}>
          {thing.action !== "added" && (
            <Restore thing={thing} version={pair.from} seen={pair.to}>
              Restore it as it was before
            </Restore>
          )}
        </Thing>
      )}
    </Differences>
  );
}

export function Contents({ entry: { last }, now, item }: Props) {
  const query = useQuery({ ...versionQuery(useProject().id, last), placeholderData: keepPreviousData });
  return (
    <Loaded query={query}>
      {({ version, items }) => (
        <Things things={items} item={item} none="This was not in the project then">
          {(thing, index) => (
            <Thing key={thing.item} thing={thing} pair={{ from: version, to: version }} startsOpen={index === 0}>
              {version < now && (
                <Restore thing={thing} version={version} seen={now}>
                  Restore this version of it
                </Restore>
              )}
            </Thing>
          )}
        </Things>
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
  children(thing: Difference, pair: Pair, startsOpen: boolean): ReactNode;
}

function Differences({ pair, children, ...list }: DifferencesProps) {
  const query = useQuery({ ...differencesQuery(useProject().id, pair), placeholderData: keepPreviousData });
  return (
    <Loaded query={query}>
      {({ things, pair }) => (
        <Things things={things} {...list}>
          {(thing, index) => children(thing, pair, index < FIRST_OPEN)}
        </Things>
      )}
    </Loaded>
  );
}

interface ThingsProps<T> extends ListProps {
  things: T[];
  children(thing: T, index: number): ReactNode;
}

function Things<T extends Named>({ things, item, none, children }: ThingsProps<T>) {
  const [typed, setTyped] = useState("");
  const all = things.filter((thing) => !item || isWithin(item, thing.item));
  if (all.length === 0) return <Empty title={none} />;
  return (
    <>
      <Search label="Search by name" among={all.length} value={typed} onChange={setTyped} />
      <Some items={byKind(all.filter(({ name }) => matches(name, typed)))} first={50} className="things">
        {children}
      </Some>
    </>
  );
}
