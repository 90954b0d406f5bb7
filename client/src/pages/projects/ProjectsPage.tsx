import { useState } from "react";
import { Link } from "wouter";
import { $api, type Schemas } from "../../api/client";
import { useUser } from "../../api/session";
import { MissingWorkOffers } from "../../shell/MissingWorkOffers";
import { Page } from "../../shell/Page";
import { SignInFailure } from "../../shell/provider";
import { Cover } from "../../ui/Cover";
import { Deleted } from "../../ui/Deleted";
import { Icon } from "../../ui/Icon";
import { Menu } from "../../ui/Menu";
import { Search } from "../../ui/Search";
import { Some } from "../../ui/Some";
import { Empty, Loaded } from "../../ui/states";
import { attempt } from "../../ui/toast";
import { count, matches, showBytes } from "../../ui/words";
import { ROLES } from "../project/roles";
import { askForNewProject, askToPurge, projectActions, restoreProject } from "./actions";
import { Snapshot } from "./Snapshot";
import { StorageWarning } from "./StorageWarning";
import { STARTER, TourOffer } from "./TourOffer";
import { importAsNewProject } from "./zip";

type Entry = Schemas["ProjectEntry"];

/** Each costs the server a look at the project's scenes. */
const MOST_SNAPSHOTS = 12;

const isStarter = ({ name, role, deleted_at }: Entry): boolean => name === STARTER && role === "owner" && !deleted_at;

export default function ProjectsPage() {
  // No socket says when someone shares a project, so the list is never taken for fresh.
  const query = $api.useQuery("get", "/projects", undefined, { staleTime: 0 });
  const [typed, setTyped] = useState("");
  return (
    <Page title="Projects">
      <SignInFailure />
      <MissingWorkOffers />
      <div className="line-up">
        <h1 className="wide">Projects</h1>
        <Search label="Search projects" among={query.data?.length ?? 0} value={typed} onChange={setTyped} />
        <button type="button" className="button" onClick={() => attempt(importAsNewProject)}>
          <Icon name="upload" /> Import a zip
        </button>
        <button type="button" className="button primary" onClick={askForNewProject}>
          <Icon name="plus" /> New project
        </button>
      </div>
      <StorageWarning />
      <Loaded query={query}>
        {(all) => <Projects entries={all.filter(({ name }) => matches(name, typed))} searching={typed !== ""} />}
      </Loaded>
      {query.data && <TourOffer starter={query.data.find(isStarter)?.id} />}
    </Page>
  );
}

function Projects({ entries, searching }: { entries: Entry[]; searching: boolean }) {
  const user = useUser();
  const present = entries.filter((entry) => entry.deleted_at === null);
  return (
    <>
      {present.length === 0 && (
        <Empty title={searching ? "No project has that name" : "No projects yet"}>
          <p>
            Press “New project” to start a game. To work on someone else’s, give them your username:{" "}
            <b>{user.username}</b>
          </p>
        </Empty>
      )}
      <Some items={present} className="project-cards">
        {(entry, index) => (
          <li key={entry.id} className="card">
            {index < MOST_SNAPSHOTS ? <Snapshot project={entry.id} /> : <Cover seed={entry.id} />}
            <div className="line-up">
              <div className="wide">
                <h2>
                  <Link href={`/projects/${entry.id}`}>{entry.name}</Link>
                </h2>
                <small>
                  {count(entry.scripts, "script")} ·{" "}
                  {entry.members > 1 ? count(entry.members, "person", "people") : "only you"} · {showBytes(entry.bytes)}
                </small>
              </div>
              <Menu label={`Actions for ${entry.name}`} actions={projectActions(entry, user)} />
            </div>
            {entry.role !== "owner" && <span className="badge">{ROLES[entry.role].name}</span>}
          </li>
        )}
      </Some>
      <Deleted
        title="Deleted projects"
        items={entries.filter((entry) => entry.deleted_at !== null)}
        restore={restoreProject}
        purge={askToPurge}
      />
    </>
  );
}
