// Plays a game with any gamepad, as if its stick and buttons were keys.

import { useEffect } from "react";
import { wakeSound } from "../sound/speaker";
import type { Run } from "./run";

/** Buttons go by their numbers in the standard layout, where the first eight are on the face and the shoulders. */
const KEY_BUTTONS = 8;
const [MAIN, START] = [0, 9];
const DIRECTIONS = [
  { arrow: "up", letter: "w", button: 12, axis: 1, sign: -1 },
  { arrow: "down", letter: "s", button: 13, axis: 1, sign: 1 },
  { arrow: "left", letter: "a", button: 14, axis: 0, sign: -1 },
  { arrow: "right", letter: "d", button: 15, axis: 0, sign: 1 },
];
const DEAD_ZONE = 0.4;
/** Whoever was still pressing jump or fire gets to see how the game ended. */
const ENDING_SHOWN_MS = 1000;

/** A page without HTTPS may have none, and a frame may be refused them. */
function gamepads(): Gamepad[] {
  try {
    return navigator.getGamepads().filter((pad) => pad !== null);
  } catch {
    return [];
  }
}

/** The stick presses the d-pad's buttons. */
function heldButtons({ buttons, axes }: Gamepad): number[] {
  const leans = DIRECTIONS.filter(({ axis, sign }) => (axes[axis] ?? 0) * sign > DEAD_ZONE);
  return [...buttons.flatMap(({ pressed }, at) => (pressed ? [at] : [])), ...leans.map(({ button }) => button)];
}

/** Tells of each button as it goes down or up, until the returned function is called. */
function watchButtons(changed: (button: number, down: boolean) => void): () => void {
  let held = new Set(gamepads().flatMap(heldButtons));
  let refresh = 0;
  const poll = (): void => {
    const [pads, before] = [gamepads(), held];
    cancelAnimationFrame(refresh);
    if (pads.length > 0) refresh = requestAnimationFrame(poll);
    held = new Set(pads.flatMap(heldButtons));
    for (const button of before) if (!held.has(button)) changed(button, false);
    for (const button of held) if (!before.has(button)) changed(button, true);
  };
  addEventListener("gamepadconnected", poll);
  poll();
  return () => {
    removeEventListener("gamepadconnected", poll);
    cancelAnimationFrame(refresh);
  };
}

/** For a screen that waits for the player to be ready. */
export const watchForStart = (start: () => void): (() => void) =>
  watchButtons((button, down) => down && (button === MAIN || button === START) && start());

/** The key of each button, in a game whose scripts name `keys`. */
export function keysByButton(keys: readonly string[]): Map<number, string> {
  const has = (key: string): boolean => keys.includes(key);
  const steersByLetters = !DIRECTIONS.some(({ arrow }) => has(arrow)) && has("a") && has("d");
  const steering = DIRECTIONS.map(({ button, arrow, letter }) => [button, steersByLetters ? letter : arrow] as const);
  const others = keys.filter((key) => steering.every(([, taken]) => taken !== key));
  return new Map([...others.slice(0, KEY_BUTTONS).entries(), ...steering]);
}

export function useGamepad(run: Run): void {
  const hasEnded = Boolean(run.screen.use()?.ending);
  useEffect(() => {
    const since = performance.now();
    return watchButtons((button, down) => {
      const key = keysByButton(run.screen.get()?.keys ?? []).get(button);
      if (key) run.input({ input: "key", key, down });
      if (!down || run.hold.get().paused) return;
      wakeSound();
      const wasSeen = performance.now() > since + ENDING_SHOWN_MS;
      if (hasEnded && (button === START || (button === MAIN && wasSeen))) run.send({ type: "restart" });
      else if (button === START) run.send({ type: "pause", paused: !run.status.get()?.paused });
    });
  }, [run, hasEnded]);
}
