import { Link } from "wouter";
import { scenePath, useProject } from "../../api/project";
import { useEditor } from "../../editor";
import { baseOf } from "../../stage/art/uploads";
import { playPath, useStage } from "../../stage/paths";
import { GameView, Still } from "../../stage/play/GameView";
import { RunTools, Tool } from "../../stage/play/Player";
import { RunNotes } from "../../stage/play/RunNotes";
import type { Run } from "../../stage/play/run";
import { TouchControls } from "../../stage/play/TouchControls";
import { useStill } from "../../stage/useStill";
import { Note } from "../../ui/Form";
import { Icon } from "../../ui/Icon";
import { Insights } from "./Insights";
import { usePlaying } from "./playing";
import { Rewind } from "./Rewind";
import { Tour } from "./Tour";
import "./debug.css";

const SPEEDS = { 1: "Full speed", 2: "½ speed", 4: "¼ speed", 15: "Very slow" };

export function StageTab() {
  const project = useProject();
  const { scriptId } = useEditor();
  const { run, scene } = usePlaying();
  const still = useStill(project.id, scene);
  return (
    <div className="stage-tab">
      <div className="stack">
        {run ? (
          <GameView run={run} />
        ) : (
          <Still
            frame={still?.picture}
            base={baseOf(project.id)}
            uploads={still?.uploads}
            missing={still?.missing_uploads}
          />
        )}
        {run ? <Debugging run={run} /> : <Starting />}
      </div>
      <div className="stack">
        {run && <TouchControls run={run} />}
        {run && <Rewind run={run} />}
        <Tour />
        {still && !still.homes[scriptId] && (
          <Note tone="hint">
            <p>
              No object has this script yet. <Link href={scenePath(project.id, scene)}>Open the scene</Link>, choose an
              object, and add it.
            </p>
          </Note>
        )}
        {run && <RunNotes run={run} />}
        {run && <Insights run={run} />}
      </div>
    </div>
  );
}

function Starting() {
  const project = useProject();
  const stage = useStage(project.id);
  const { scene, setScene, setMode } = usePlaying();
  const { scenes } = project.data;
  return (
    <>
      {scenes.length > 1 && (
        <select
          className="input"
          aria-label="Scene to start in"
          value={scene}
          onChange={(event) => setScene(event.target.value)}
        >
          {scenes.map(({ id, name }) => (
            <option key={id} value={id}>
              Start in {name}
            </option>
          ))}
        </select>
      )}
      <div className="line-up">
        <button
          type="button"
          className={stage?.together ? "button primary" : "button"}
          onClick={() => setMode("together")}
        >
          {stage?.together ? "Join the others" : "Play together"}
        </button>
        <Link href={scenePath(project.id, scene)} className="button">
          {project.canEdit ? "Edit scene" : "See scene"}
        </Link>
        <Link
          href={playPath(project.id)}
          className="button square"
          aria-label="Play in the whole window"
          title="Play in the whole window"
        >
          <Icon name="expand" />
        </Link>
      </div>
    </>
  );
}

function Debugging({ run }: { run: Run }) {
  const slowed = run.status.use()?.slowed ?? 1;
  const { paused: isHeld } = run.hold.use();
  return (
    <div className="line-up run-tools">
      <RunTools run={run} />
      <Tool icon="step" label="One tick" disabled={isHeld} onClick={() => run.send({ type: "step" })} />
      <select
        className="input"
        aria-label="Speed"
        value={slowed}
        onChange={(event) => run.send({ type: "slow", times: Number(event.target.value) })}
      >
        {Object.entries(SPEEDS).map(([times, name]) => (
          <option key={times} value={times}>
            {name}
          </option>
        ))}
      </select>
    </div>
  );
}
