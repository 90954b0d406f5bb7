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
import { byKind, mayRestore, nounOf } from "./items";
import type { NamedItem } from "./queries";

/** Everything that is deleted now, each with its way back. */
export function DeletedItems() {
  const project = useProject();
  const { id } = project;
  const query = $api.useQuery("get", "/projects/{project}/deleted", inProject(id), { gcTime: 0 });
  const [typed, setTyped] = useState("");
  const draw = ({ item, name }: NamedItem) => (
    <li key={item}>
      <span className="wide">
        <Link href={historyPath(id, { item })}>
          <b>{name}</b>
        </Link>{" "}
        <small>{nounOf(item)}</small>
      </span>
      {mayRestore(project, item) && (
        <ActionButton aria-label={`Bring back ${name}`} run={() => bringBack(id, { item, name })}>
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
        {(items) =>
          items.length > 0 ? (
            <Some items={byKind(items.filter(({ name }) => matches(name, typed)))} className="rows card">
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
