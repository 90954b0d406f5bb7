// The game as a page of the studio shows it.

import { createElement } from "react";
import { createRoot } from "react-dom/client";
import { GameView } from "../../client/src/stage/play/GameView";
import { LocalLink } from "../../client/src/stage/play/local";
import { Run } from "../../client/src/stage/play/run";

export async function start(worker: string, wasm: string, playable, draws: boolean) {
  const module = await WebAssembly.compile(Uint8Array.fromBase64(wasm));
  const url = URL.createObjectURL(new Blob([worker]));
  const run = new Run("", (listener) => new LocalLink(new Worker(url), { module, playable }, listener));
  const totals = { ticks: 0, pictures: 0, simulationMs: 0 };
  const { onFrame } = run.playback;
  run.playback.onFrame = (frame) => {
    totals.ticks++;
    onFrame(frame);
  };
  run.onMove(() => totals.pictures++);
  if (draws) createRoot(document.getElementById("stage")).render(createElement(GameView, { run }));

  const coins = () => [...run.playback.figures.values()].filter(({ looks }) => !looks.hidden);
  const counts = async () => {
    for (const down of [true, false]) run.input({ input: "key", key: "c", down });
    while (run.screen.get().displays.length === 0) await new Promise(requestAnimationFrame);
    return Object.fromEntries(run.screen.get().displays.map(([name, value]) => [name, Number(value)]));
  };
  window.game = { totals, coins, counts };
}
