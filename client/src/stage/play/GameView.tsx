import { type KeyboardEvent, type PointerEvent, type ReactNode, useEffect, useMemo, useRef } from "react";
import type { Schemas } from "../../api/client";
import { DEFAULT_SCENERY } from "../../model/constants";
import { Canvas, pointIn, Viewport } from "../art/Canvas";
import { imagesOf, type MissingUpload, type Upload } from "../art/uploads";
import { useGamepad } from "./gamepad";
import { keyOf } from "./keys";
import { Playback } from "./playback";
import type { Run } from "./run";
import "./play.css";

interface StillProps {
  frame?: Schemas["Frame"];
  base?: string;
  uploads?: Upload[];
  missing?: MissingUpload[];
  children?: ReactNode;
}

/** A scene before it starts. */
export function Still({ frame, base = "", uploads, missing, children }: StillProps) {
  const figures = useMemo(() => (frame ? Playback.still(frame) : []), [frame]);
  const scenery = frame?.screen ?? DEFAULT_SCENERY;
  return (
    <Viewport scenery={scenery}>
      <Canvas picture={{ scenery, figures, image: imagesOf(base, uploads, missing) }} />
      {children}
    </Viewport>
  );
}

/** A running game, which takes the keys while it has the focus. */
export function GameView({ run }: { run: Run }) {
  const screen = run.screen.use();
  const status = run.status.use();
  const surface = useRef<HTMLDivElement>(null);
  const held = useRef(new Map<string, string>());
  const scenery = screen ?? DEFAULT_SCENERY;
  const { width, height, background } = scenery;
  // A new picture is painted at once, and a score that changes in every frame must not have each painted twice.
  const picture = useMemo(
    () => ({
      scenery: { width, height, background },
      figures: { [Symbol.iterator]: () => run.playback.figures.values() },
      image: imagesOf(run.base, status?.uploads, status?.missing_uploads),
      isFrozen: status?.paused ?? false,
    }),
    [run, status, width, height, background],
  );
  useEffect(() => {
    // Arrow keys move between tabs, and must go on doing so.
    if (document.activeElement?.role !== "tab") surface.current?.focus({ preventScroll: true });
    return () => run.input({ input: "let_go" });
  }, [run]);
  useGamepad(run);

  const press = (event: KeyboardEvent): void => {
    const key = keyOf(event);
    if (!key || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    if (held.current.has(event.code)) return;
    held.current.set(event.code, key);
    run.input({ input: "key", key, down: true });
  };
  const release = ({ code }: KeyboardEvent): void => {
    const key = held.current.get(code);
    held.current.delete(code);
    if (key) run.input({ input: "key", key, down: false });
  };
  const letGo = (): void => {
    held.current.clear();
    run.input({ input: "let_go" });
  };
  const point = (event: PointerEvent): void => {
    if (event.type === "pointerdown") event.currentTarget.setPointerCapture(event.pointerId);
    if (event.isPrimary) run.input({ input: "pointer", ...pointIn(event, scenery), down: (event.buttons & 1) === 1 });
  };
  return (
    <Viewport scenery={scenery}>
      <Canvas picture={picture} onMove={run.onMove} />
      <div
        className="game-surface"
        role="application"
        aria-label="Game"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the game takes its own keys
        tabIndex={0}
        ref={surface}
        onKeyDown={press}
        onKeyUp={release}
        onBlur={letGo}
        onPointerDown={point}
        onPointerMove={point}
        onPointerUp={point}
        onPointerCancel={point}
      >
        <ul className="game-displays">
          {screen?.displays.map(([label, value]) => (
            <li key={label}>
              {label} <b>{value}</b>
            </li>
          ))}
        </ul>
        {screen && screen.keys.length > 0 && <span className="game-hint">Click here to use the keys</span>}
      </div>
      <Notices run={run} refocus={() => surface.current?.focus()} />
    </Viewport>
  );
}

function Notices({ run, refocus }: { run: Run; refocus(): void }) {
  const { banner, ending } = run.screen.use() ?? {};
  const [trouble, speech, { paused: isHeld }] = [run.trouble.use(), run.speech.use(), run.hold.use()];
  const canRestart = run.canRestart.use();
  const again = (): void => {
    run.send({ type: "restart" });
    refocus();
  };
  const note = trouble || (isHeld ? "Your teacher has paused the games." : ending?.result === "stopped" && ending.why);
  return (
    <div className={`game-notices${note || ending ? " dimmed" : ""}`}>
      <div role="status">
        {ending && !note && <strong>{ending.result === "win" ? "You win!" : "Game over"}</strong>}
        {note ? <p>{note}</p> : ending ? <p>{banner}</p> : banner && <strong>{banner}</strong>}
        <span className="visually-hidden game-speech">{speech}</span>
      </div>
      {(trouble ? canRestart : ending) && !isHeld && (
        <button type="button" className="button primary" onClick={again}>
          Play again
        </button>
      )}
    </div>
  );
}
