import { Link } from "wouter";
import { useSearch } from "wouter/use-browser-location";
import { $api } from "../../api/client";
import { textPath, useProject } from "../../api/project";
import { inProject, LIVE } from "../../api/queries";
import { HistoryLink } from "../../history/HistoryLink";
import { useDraftNames } from "../../local/drafts";
import { useAnswer } from "../../project/answers";
import { Icon } from "../../ui/Icon";
import { Some } from "../../ui/Some";
import { Empty, Loaded } from "../../ui/states";
import { Tally } from "../../ui/Tally";
import { ProjectPage } from "../project/ProjectPage";
import { askForNewFile } from "./creating";
import { HostFile, TextFile } from "./Files";
import { HOST } from "./kinds";

const LIST = "/projects/{project}/text";

/** The project's hand-written files, and its `host.json`. */
export default function TextPage() {
  const project = useProject();
  const search = new URLSearchParams(useSearch());
  const list = $api.useQuery("get", LIST, inProject(project.id), LIVE);
  const problems = useAnswer(project.id, "problems", {}).data?.groups;
  const problemsOf = (file: string) => problems?.find(({ item }) => item === `text/${file}`)?.diagnostics;
  const drafts = useDraftNames(`${project.id}/text/`);
  const hostIsDraft = useDraftNames(`${project.id}/${HOST}`).length > 0;
  const names = [...new Set([...(list.data ?? []), ...drafts])];
  const chosen = search.get("file") ?? names[0];

  const row = (name: string) => (
    <li key={name}>
      <Link href={textPath(project.id, name)} aria-current={name === chosen ? "page" : undefined}>
        <Icon name="text" />
        <span className="wide">{name}</span>
        {(name === HOST ? hostIsDraft : drafts.includes(name)) ? (
          <span className="badge">not saved</span>
        ) : (
          <Tally diagnostics={problemsOf(name)} />
        )}
      </Link>
    </li>
  );

  return (
    <ProjectPage section="Text" layout="split">
      <nav className="side stack" aria-label="Files">
        {project.canEdit && (
          <button type="button" className="button" onClick={() => askForNewFile(project.id)}>
            <Icon name="plus" /> New file
          </button>
        )}
        <Some items={names} className="choices-list">
          {row}
        </Some>
        <small>What your game’s engine offers:</small>
        <ul className="choices-list">{row(HOST)}</ul>
        {chosen && <HistoryLink item={chosen === HOST ? "host" : `text/${chosen}`}>File history</HistoryLink>}
      </nav>
      <div className="column filled">
        {chosen === HOST ? (
          <HostFile />
        ) : chosen ? (
          <TextFile key={chosen} name={chosen} at={search.get("at")} />
        ) : (
          <Loaded query={list}>
            {() => (
              <Empty title="No text files yet">
                <p>
                  Blocks turn into a language called Prose, and you can also write it by hand. Scripts, checks and stuck
                  rules written here reach your game together with the blocks.
                </p>
                {project.canEdit && <p>Press “New file” to start from a small example.</p>}
              </Empty>
            )}
          </Loaded>
        )}
      </div>
    </ProjectPage>
  );
}
