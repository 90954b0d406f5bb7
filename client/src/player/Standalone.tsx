import { useEffect, useEffectEvent, useRef, useState } from "react";
import { imagesOf } from "../stage/art/uploads";
import { watchForStart } from "../stage/play/gamepad";
import { LocalLink } from "../stage/play/local";
import { Playing, RunTools, Tool } from "../stage/play/Player";
import PlayerWorker from "../stage/play/player.worker?worker&inline";
import { Run, soundOff } from "../stage/play/run";
import { UnusableNotes } from "../stage/play/UnusableNotes";
import { wakeSound } from "../stage/sound/speaker";
import { Icon } from "../ui/Icon";
import type { Game } from "./game";

export function Standalone({ game }: { game: Game }) {
  const [run, setRun] = useState<Run>();
  const start = (): void => {
    wakeSound();
    setRun((started) => started ?? new Run(game.base, (listener) => new LocalLink(new PlayerWorker(), game, listener)));
  };
  return run ? <Running title={game.title} run={run} /> : <StartScreen game={game} onStart={start} />;
}

/** A browser keeps a page silent until something is pressed, so the game waits for that. */
function StartScreen({ game: { title, base, playable }, onStart }: { game: Game; onStart(): void }) {
  const button = useRef<HTMLButtonElement>(null);
  const start = useEffectEvent(onStart);
  useEffect(() => {
    // It starts loading them.
    imagesOf(base, playable.uploads);
    // A frame leaves the focus with the page round it.
    if (parent === window) button.current?.focus();
    return watchForStart(() => start());
  }, [base, playable]);
  return (
    <main className="player-cover plain">
      <h1>{title || "Ready to play?"}</h1>
      <button type="button" className="button primary" ref={button} onClick={onStart}>
        <Icon name="play" /> Play
      </button>
      <p>Use the keys, a touch screen or a gamepad.</p>
    </main>
  );
}

function toggleFullScreen(): void {
  void (document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen());
}

function Running({ title, run }: { title?: string; run: Run }) {
  const [isOff, isPaused] = [soundOff.use(), run.status.use()?.paused];
  useEffect(() => run.mute(isOff), [run, isOff]);
  useEffect(() => {
    const pauseIfHidden = () => document.hidden && run.send({ type: "pause", paused: true });
    document.addEventListener("visibilitychange", pauseIfHidden);
    return () => document.removeEventListener("visibilitychange", pauseIfHidden);
  }, [run]);
  return (
    <div className="play-page standalone plain">
      <header className="line-up">
        <h1 className="wide">{title || "Game"}</h1>
        <b role="status">{isPaused && "Paused"}</b>
        <RunTools run={run} />
        {document.fullscreenEnabled && <Tool icon="expand" label="Full screen" onClick={toggleFullScreen} />}
      </header>
      <main>
        <UnusableNotes run={run} />
        <Playing run={run} />
      </main>
    </div>
  );
}

export function Failure({ why }: { why: string }) {
  return (
    <main className="player-cover plain">
      <p role="alert">{why}</p>
      <button type="button" className="button" onClick={() => location.reload()}>
        Try again
      </button>
    </main>
  );
}
