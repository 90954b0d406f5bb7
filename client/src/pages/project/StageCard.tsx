import { Link } from "wouter";
import { scenePath, useProject } from "../../api/project";
import { useDocumentHandle } from "../../project/handle";
import { createFirstScene } from "../../scenes/scenes";
import { Swatch } from "../../stage/art/Canvas";
import { baseOf } from "../../stage/art/uploads";
import { playPath, useStage } from "../../stage/paths";
import { Still } from "../../stage/play/GameView";
import { useStill } from "../../stage/useStill";
import { Card } from "../../ui/Card";
import { Icon } from "../../ui/Icon";
import { attempt } from "../../ui/toast";
import { ExportButton } from "./ExportButton";
import "./stageCard.css";

/** For a project's first page: its first scene, and the ways in. */
export function StageCard() {
  const project = useProject();
  const stage = useStage(project.id);
  const still = useStill(project.id);
  if (project.canEdit && project.scripts.length + project.data.scenes.length === 0) return <FirstSteps />;
  return (
    <section className="card stage-card" aria-label="Stage">
      <Still
        frame={still?.picture}
        base={baseOf(project.id)}
        uploads={still?.uploads}
        missing={still?.missing_uploads}
      />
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
          <ExportButton />
        </div>
      </div>
    </section>
  );
}

function FirstSteps() {
  const project = useProject();
  const handle = useDocumentHandle();
  return (
    <Card title="Start your game">
      <ol className="first-steps">
        <li>
          <Swatch look="bricks" />{" "}
          <p>
            <b>Make a scene.</b> It is the place where your game happens.
          </p>
        </li>
        <li>
          <Swatch look="hero" />{" "}
          <p>
            <b>Put objects in it:</b> a hero, coins, or a picture of your own.
          </p>
        </li>
        <li>
          <Swatch look="bolt" />{" "}
          <p>
            <b>Give them scripts,</b> which say what they do. Then press Play.
          </p>
        </li>
      </ol>
      <div className="line-up">
        <button
          type="button"
          className="button primary"
          onClick={() => attempt(async () => createFirstScene(project, await handle.open()))}
        >
          Make a scene
        </button>
      </div>
    </Card>
  );
}
