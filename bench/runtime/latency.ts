// From letting go of a block in the editor to the tick of the C++ example that first runs it.

import { expect, numbered, test } from "../../tests/browser/editor";
import { GAMES, startGame } from "../../tests/browser/games";

const DROPS = 9;

test("drop to running", async ({ edit }) => {
  const editor = await edit(numbered(100));
  const game = await startGame(GAMES["C++"], editor);
  const loads = () => game.lines.filter((line) => line.text === "loaded");
  await editor.page.evaluate(() => addEventListener("pointerup", () => (window.droppedAt = Date.now()), true));
  const times = [];
  try {
    await expect.poll(() => loads().length).toBe(1);
    for (let drop = 0; drop < DROPS; drop++) {
      await editor.add("logic.on_start", editor.place(`s${(drop % 3) + 1}`, "then"));
      await expect.poll(() => loads().length).toBe(drop + 2);
      times.push(loads().at(-1).at - (await editor.page.evaluate(() => window.droppedAt)));
    }
  } finally {
    game.stop();
  }
  times.sort((a, b) => a - b);
  console.log(`Drop to running: median ${times[DROPS >> 1]} ms, worst ${times.at(-1)} ms`);
});
