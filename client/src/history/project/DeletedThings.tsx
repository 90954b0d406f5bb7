import { useState } from "react";
import { Link } from "wouter";
import { $api } from "../../api/client";
import { useProject } from "../../api/project";
import { inProject } from "../../api/queries";
import { ActionButton } from "../../ui/ActionButton";
import { Search } from "../../ui/Search";
import { Some } from "../../ui/Some";
import { Empty, Loaded } from "../../ui/states";
import { matches } from "../../ui/words";
import { bringBack } from "./actions";
import { historyPath } from "./address";
import { byKind, type Named, nounOf } from "./items";

/** Everything that is deleted now, each with its way back. */
export function DeletedThings() {
  const { id, canEdit } = useProject();
  const query = $api.useQuery("get", "/projects/{project}/deleted", inProject(id), { gcTime: 0 });
  const [typed, setTyped] = useState("");
  const draw = (thing: Named) => (
    <li key={thing.item}>
      <span className="wide">
        <Link href={historyPath(id, { item: thing.item })}>
          <b>{thing.name}</b>
        </Link>{" "}
        <small>{nounOf(thing.item)}</small>
      </span>
      {canEdit && (
        <ActionButton aria-label={`Bring back ${thing.name}`} run={() => bringBack(id, thing)}>
          Bring back
        </ActionButton>
      )}
    </li>
  );
  return (
    <>
      <div className="line-up">
        <h2 className="wide">
          Deleted <small>Press a name to see what it was, and who deleted it.</small>
        </h2>
        <Search label="Search by name" among={query.data?.length ?? 0} value={typed} onChange={setTyped} />
      </div>
      <Loaded query={query}>
        {(things) =>
          things.length > 0 ? (
            <Some items={byKind(things.filter(({ name }) => matches(name, typed)))} className="rows card">
              {draw}
            </Some>
          ) : (
            <Empty title="Nothing is deleted">
              <p>When anyone deletes a script, a scene or a file, it waits here until it is brought back.</p>
            </Empty>
          )
        }
      </Loaded>
    </>
  );
}
