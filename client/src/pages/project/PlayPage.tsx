import { Link, useSearchParams } from "wouter";
import { useProject } from "../../api/project";
import { Title } from "../../shell/Page";
import { playPath } from "../../stage/paths";
import { Playing, RunTools, Tool } from "../../stage/play/Player";
import { RunNotes } from "../../stage/play/RunNotes";
import { useProjectRun } from "../../stage/play/useProjectRun";
import { Icon } from "../../ui/Icon";

/** The game, as large as the window. */
export default function PlayPage() {
  const project = useProject();
  const [search] = useSearchParams();
  const together = search.has("together");
  const run = useProjectRun(together ? "together" : "alone");
  return (
    <div className="play-page plain">
      <Title>{`Playing ${project.name}`}</Title>
      <header className="line-up">
        <Link href={`/projects/${project.id}`} className="button">
          <Icon name="back" /> Project
        </Link>
        <h1 className="wide">{project.name}</h1>
        <Link href={playPath(project.id, !together)} replace className="button">
          {together ? "Play alone" : "Play together"}
        </Link>
        {run && <RunTools run={run} />}
        {document.fullscreenEnabled && (
          <Tool
            icon="expand"
            label="Full screen"
            onClick={() => void document.querySelector(".player")?.requestFullscreen()}
          />
        )}
      </header>
      <main>
        {run && <RunNotes run={run} />}
        <Playing run={run} />
      </main>
    </div>
  );
}
