import { useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { Link } from "wouter";
import { Note } from "../../ui/Form";
import { Icon } from "../../ui/Icon";
import { Search } from "../../ui/Search";
import { Empty, Loaded } from "../../ui/states";
import { createStore } from "../../ui/store";
import { attempt } from "../../ui/toast";
import { matches } from "../../ui/words";
import { type Assignment, type Class, changeClass, namesOf, studentsIn, type Tile, wallQuery } from "../queries";
import { beginWatching, lowerHand, pathOf } from "../task/visiting";
import { Standing } from "./Standing";
import { WallTile } from "./WallTile";
import "./wall.css";

const MINUTE_MS = 60_000;

/** Without their scripts, a whole class fits on a laptop's screen. */
const smallTiles = createStore(false);

/** The time, often enough for "3 min ago" to stay true. */
function useNow(): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), MINUTE_MS / 4);
    return () => clearInterval(timer);
  }, []);
  return now;
}

export function Wall({ assignment, group }: { assignment: Assignment; group: Class }) {
  const query = useQuery(wallQuery(assignment.id));
  const [typed, setTyped] = useState("");
  const now = useNow();
  const tiles = query.data?.tiles ?? [];
  const students = (which: (tile: Tile) => unknown): number => studentsIn(tiles.filter(which));
  const isSmall = smallTiles.use();
  const toggle = (setting: "paused" | "muted") => ({
    disabled: group.archived_at !== null,
    className: group[setting] ? "button holding" : "button",
    onClick: () => attempt(() => changeClass(group.id, { [setting]: !group[setting] })),
  });
  return (
    <>
      <div className="line-up">
        <ul className="wide wall-counts" aria-label="The class">
          <li>
            <b>{tiles.flatMap((tile) => tile.online).length}</b> of {studentsIn(tiles)} online
          </li>
          <li>
            <b>{students((tile) => tile.errors > 0)}</b> with errors
          </li>
          <li>
            <b>{students((tile) => tile.hand_ins.length > 0)}</b> handed in
          </li>
        </ul>
        <Search label="Find a student" among={tiles.length} value={typed} onChange={setTyped} />
        <button type="button" className="button" onClick={() => smallTiles.set(!isSmall)}>
          {isSmall ? "Big tiles" : "Small tiles"}
        </button>
        <button type="button" {...toggle("paused")}>
          <Icon name={group.paused ? "play" : "pause"} /> {group.paused ? "Resume all games" : "Pause all games"}
        </button>
        <button type="button" {...toggle("muted")}>
          <Icon name={group.muted ? "sound" : "muted"} /> {group.muted ? "Unmute all games" : "Mute all games"}
        </button>
      </div>
      {query.isRefetchError && <Note tone="error">The wall has stopped updating. Check your connection.</Note>}
      <Standing checks={query.data?.checks ?? []} tiles={tiles} />
      <Hands assignment={assignment.id} tiles={tiles} />
      <Loaded query={query}>
        {({ checks }) =>
          tiles.length === 0 ? (
            <Empty title="The class has no students yet">
              <Link href={`/classes/${group.id}/students`}>Add some, or show the class code</Link>
            </Empty>
          ) : (
            <ul className={isSmall ? "wall small" : "wall"} aria-label="Students’ work">
              {tiles
                .filter((tile) => matches(namesOf(tile), typed))
                .map((tile) => (
                  <WallTile
                    key={tile.members[0]?.id}
                    tile={tile}
                    checks={checks}
                    idleMinutes={tile.active_at === null ? undefined : Math.floor((now - tile.active_at) / MINUTE_MS)}
                  />
                ))}
            </ul>
          )
        }
      </Loaded>
    </>
  );
}

/** In the order in which they went up. The tiles themselves never move, so that the teacher knows where to look. */
function Hands({ assignment, tiles }: { assignment: string; tiles: Tile[] }) {
  const raised = tiles.filter((tile) => tile.hand_raised_at !== null);
  raised.sort((one, other) => Number(one.hand_sequence) - Number(other.hand_sequence));
  return (
    <section className="hands" aria-label="Raised hands" aria-live="polite">
      <Icon name="hand" />
      {raised.length === 0 && <small>No hands are up.</small>}
      {raised.map((tile) => (
        <span key={tile.members[0]?.id} className="badge hint">
          {tile.project ? (
            <Link href={pathOf(tile)} onClick={beginWatching}>
              {namesOf(tile)}
            </Link>
          ) : (
            namesOf(tile)
          )}
          <button
            type="button"
            aria-label={`Lower the hand of ${namesOf(tile)}`}
            onClick={() => attempt(() => lowerHand(assignment, tile))}
          >
            <Icon name="close" />
          </button>
        </span>
      ))}
    </section>
  );
}
