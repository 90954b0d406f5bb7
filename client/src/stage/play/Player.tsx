import { Icon, type IconName } from "../../ui/Icon";
import { GameView, Still } from "./GameView";
import { type Run, soundOff } from "./run";
import { TouchControls } from "./TouchControls";

/** It fills a parent that is a flex column with a height. */
export function Playing({ run }: { run?: Run }) {
  return (
    <div className="player">
      <div className="stage-fit">{run ? <GameView run={run} /> : <Still />}</div>
      {run && <TouchControls run={run} />}
    </div>
  );
}

interface ToolProps {
  icon: IconName;
  label: string;
  disabled?: boolean;
  onClick(): void;
}

/** A click on it leaves the keys with the game. */
export function Tool({ icon, label, ...button }: ToolProps) {
  return (
    <button
      type="button"
      className="button square"
      aria-label={label}
      title={label}
      data-repeats
      onMouseDown={(event) => event.preventDefault()}
      {...button}
    >
      <Icon name={icon} />
    </button>
  );
}

/** Pause, restart and sound. */
export function RunTools({ run }: { run: Run }) {
  const paused = run.status.use()?.paused ?? false;
  const [held, isOff] = [run.hold.use(), soundOff.use()];
  return (
    <>
      <Tool
        icon={paused ? "play" : "pause"}
        label={paused ? "Carry on" : "Pause"}
        disabled={held.paused}
        onClick={() => run.send({ type: "pause", paused: !paused })}
      />
      <Tool icon="restart" label="Start again" disabled={held.paused} onClick={() => run.send({ type: "restart" })} />
      <Tool
        icon={isOff || held.muted ? "muted" : "sound"}
        label={isOff ? "Turn the sound on" : "Turn the sound off"}
        disabled={held.muted}
        onClick={() => soundOff.set(!isOff)}
      />
    </>
  );
}
