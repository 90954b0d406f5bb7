import { Link } from "wouter";
import { statusOf } from "../../api/client";
import { useProject } from "../../api/project";
import { Icon } from "../../ui/Icon";
import { Boundary, Empty, Loaded } from "../../ui/states";
import { historyPath, useAddress } from "./address";
import { DeletedItems } from "./DeletedItems";
import { ProjectTimeline } from "./ProjectTimeline";
import { ProjectVersion } from "./ProjectVersion";
import { useTimeline } from "./queries";
import "../diff.css";
import "../history.css";
import "./project.css";

/** The project's timeline, beside the version that is chosen in it or the items that are deleted. */
export function ProjectHistory() {
  const { id } = useProject();
  const { item, version, view } = useAddress();
  const { query, showOlder } = useTimeline(id, item);
  const showsDeleted = view === "deleted";
  return (
    <>
      <div className="side stack">
        <ul className="choices-list">
          <li>
            <Link
              href={historyPath(id, { version: item ? version : undefined })}
              aria-current={item || showsDeleted ? undefined : "page"}
            >
              <Icon name={item ? "back" : "history"} /> The whole project
            </Link>
          </li>
          <li>
            <Link href={historyPath(id, { view: "deleted" })} aria-current={showsDeleted ? "page" : undefined}>
              <Icon name="trash" /> Deleted
            </Link>
          </li>
        </ul>
        {query.data && <ProjectTimeline page={query.data} showOlder={showOlder} />}
      </div>
      <div className="column">
        <Boundary>
          {showsDeleted ? (
            <DeletedItems />
          ) : statusOf(query.error) === 400 ? (
            <Empty title="This has no history">
              <p>The address names no part of a project. Press “The whole project” to see all that has changed.</p>
            </Empty>
          ) : (
            <Loaded query={query}>
              {({ entries, before }) =>
                entries[0] ? (
                  <ProjectVersion key={item} entries={entries} newest={entries[0]} />
                ) : before ? (
                  <Empty title="This has not changed lately">
                    <p>Press “Show older” to look further back.</p>
                  </Empty>
                ) : (
                  <Empty title="This has no history">
                    <p>It has never been saved in this project.</p>
                  </Empty>
                )
              }
            </Loaded>
          )}
        </Boundary>
      </div>
    </>
  );
}
