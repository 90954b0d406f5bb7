// The editor beside Blockly, in one browser. See docs/performance.md.

import { gzipSync } from "node:zlib";
import { Editor } from "../../tests/browser/editor";
import { test } from "../../tests/browser/studio";
import { blockly } from "./blockly";
import { frameRate, measure, median } from "./meter";
import { prose } from "./prose";

/** How many fresh pages each side gets at each size. At the biggest, one page of Blockly takes half a minute. */
const RUNS = { 200: 3, 2000: 3, 10000: 1 };

const rounded = (value: number) => (Number.isFinite(value) ? Number(value.toFixed(1)) : "");

for (const blocks of Object.keys(RUNS).map(Number)) {
  test(`main-thread time at ${blocks} blocks`, async ({ browser, logIn }) => {
    const sides = {
      Blockly: () => blockly(browser, blocks),
      "Prose Studio": async () => prose(await logIn("Player 1"), blocks),
      "with the Prose pane": async () => prose(await logIn("Player 1"), blocks, { panel: true }),
    };
    const runs = [];
    for (let run = 0; run < RUNS[blocks]; run++) {
      for (const [side, make] of Object.entries(sides)) {
        const contender = await make();
        runs.push({ side, times: await measure(contender) });
        await contender.page.close();
      }
    }
    const rows = Object.keys(runs[0].times).map((step) => {
      const time = (side) => median(runs.filter((run) => run.side === side).map((run) => run.times[step]));
      const times = Object.keys(sides).map((side) => [`${side}, ms`, rounded(time(side))]);
      return [step, { ...Object.fromEntries(times), ratio: rounded(time("Blockly") / time("Prose Studio")) }];
    });
    console.table(Object.fromEntries(rows));
  });
}

test("frames a second, dragging at 2,000 blocks with the CPU slowed four times", async ({ browser, logIn }) => {
  const ours = await prose(await logIn("Player 1"), 2000, { panel: true });
  console.log("Prose Studio:", (await frameRate(ours)).toFixed(1));
  await ours.page.close();
  console.log("Blockly:", (await frameRate(await blockly(browser, 2000))).toFixed(1));
});

test("JavaScript on the editor's first load", async ({ logIn }) => {
  const user = await logIn("Player 1");
  const project = await user.createProject();
  const scripts = new Map();
  user.page.on(
    "response",
    (response) => response.url().endsWith(".js") && scripts.set(response.url(), response.body()),
  );
  await new Editor(user, project, await user.createScript(project, "player")).open();
  await user.page.waitForLoadState("networkidle");
  const bytes = (await Promise.all(scripts.values())).reduce((sum, script) => sum + gzipSync(script).length, 0);
  console.log(`${(bytes / 1000).toFixed(0)} KB gzipped, in ${scripts.size} files`);
});
