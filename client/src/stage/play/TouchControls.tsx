import { type PointerEvent, useRef } from "react";
import type { Run } from "./run";

export const ARROWS = { up: "▲", left: "◀", right: "▶", down: "▼" };
/** How far from the pad's middle a thumb must be, as a share of its width. */
const DEAD_ZONE = 0.14;

/** On a touch screen: a pad for the arrows, and a button for each other key that the scripts ask about. */
export function TouchControls({ run }: { run: Run }) {
  const keys = run.screen.use()?.keys ?? [];
  const held = useRef(new Set<string>());
  const set = (key: string, down: boolean): void => {
    if (held.current.has(key) === down) return;
    held.current[down ? "add" : "delete"](key);
    run.input({ input: "key", key, down });
  };
  /** A thumb slides from one arrow to the next, and between two it holds both. */
  const steer = (event: PointerEvent): void => {
    const box = event.currentTarget.getBoundingClientRect();
    const [x, y] = [(event.clientX - box.left) / box.width - 0.5, (event.clientY - box.top) / box.height - 0.5];
    for (const [key, reach] of Object.entries({ left: -x, right: x, up: -y, down: y })) {
      set(key, event.buttons > 0 && reach > DEAD_ZONE);
    }
  };
  // Hidden from screen readers, whose users have the keys themselves.
  return (
    <div
      className="touch-controls"
      aria-hidden="true"
      onMouseDown={(event) => event.preventDefault()}
      onContextMenu={(event) => event.preventDefault()}
    >
      {keys.some((key) => key in ARROWS) && (
        <div
          className="touch-pad"
          onPointerDown={steer}
          onPointerMove={steer}
          onPointerUp={steer}
          onPointerCancel={steer}
        >
          {Object.entries(ARROWS).map(([key, arrow]) => (
            <span key={key} data-key={key}>
              {`${arrow}\uFE0E`}
            </span>
          ))}
        </div>
      )}
      <div className="touch-keys">
        {keys
          .filter((key) => !(key in ARROWS))
          .map((key) => (
            <span
              key={key}
              data-key={key}
              onPointerDown={() => set(key, true)}
              onPointerUp={() => set(key, false)}
              onPointerCancel={() => set(key, false)}
            >
              {key}
            </span>
          ))}
      </div>
    </div>
  );
}
