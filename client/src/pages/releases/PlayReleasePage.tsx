import { Link, useParams } from "wouter";
import { $api } from "../../api/client";
import { useProject } from "../../api/project";
import { LIVE } from "../../api/queries";
import { Title } from "../../shell/Page";
import { baseOf } from "../../stage/art/uploads";
import { Playing, RunTools } from "../../stage/play/Player";
import { UnusableNotes } from "../../stage/play/UnusableNotes";
import { usePrivateRun } from "../../stage/play/useRun";
import { Icon } from "../../ui/Icon";
import { Loaded } from "../../ui/states";

/** A release's game, as large as the window. */
export default function PlayReleasePage() {
  const { id: project, name } = useProject();
  const release = Number(useParams().release);
  const params = { path: { project }, query: { release } };
  const game = $api.useQuery("get", "/projects/{project}/game", { params }, { ...LIVE, gcTime: 0 });
  const run = usePrivateRun(game.data && { base: `${baseOf(project)}/releases/${release}`, playable: game.data });
  const title = `Release ${release} of ${name}`;
  return (
    <div className="play-page plain">
      <Title>{title}</Title>
      <header className="line-up">
        <Link href={`/projects/${project}/releases`} className="button">
          <Icon name="back" /> Releases
        </Link>
        <h1 className="wide">{title}</h1>
        {run && <RunTools run={run} />}
      </header>
      <main>
        {run && <UnusableNotes run={run} />}
        <Loaded query={game}>{() => <Playing run={run} />}</Loaded>
      </main>
    </div>
  );
}
