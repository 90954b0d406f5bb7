import { Link } from "wouter";
import { useProject } from "../../api/project";
import { baseOf } from "../../stage/art/uploads";
import { playPath, scenePath, useStage } from "../../stage/paths";
import { Still } from "../../stage/play/GameView";
import { Icon } from "../../ui/Icon";
import "./stageCard.css";

/** For a project's first page: its first scene, and the ways in. */
export function StageCard() {
  const project = useProject();
  const stage = useStage(project.id);
  return (
    <section className="card stage-card" aria-label="Stage">
      <Still frame={stage?.picture} base={baseOf(project.id)} uploads={stage?.uploads} />
      <div className="stack">
        <h2>Stage</h2>
        <small>
          {stage?.together
            ? "People are playing this game together right now."
            : "Scripts run on the objects of a scene."}
        </small>
        <div className="line-up">
          <Link href={playPath(project.id)} className="button primary">
            <Icon name="play" /> Play
          </Link>
          <Link href={playPath(project.id, true)} className="button">
            {stage?.together ? "Join the others" : "Play together"}
          </Link>
          <Link href={scenePath(project.id)} className="button">
            {project.canEdit ? "Edit scenes" : "See scenes"}
          </Link>
        </div>
      </div>
    </section>
  );
}
