// How many moving, bumping objects each engine holds at 60 ticks a second on a slow computer.

import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "../../tests/browser/studio";
import { slowDown } from "../slow";
import { ENGINES } from "./engines";

const SLOWER = Number(process.env.SLOWER ?? 4);
/** The stage takes 10,000 objects, and one of them makes the rest. */
const [FEWEST, MOST] = [20, 9999];
/** They find the count to within 5%. */
const HALVINGS = 7;
/** Ticks, and likewise pictures, in a second. */
const HELD = 57;

async function measure(browser, user, name: string, count: number, draws: boolean) {
  const page = await browser.newPage({ offline: true });
  await page.setContent('<div id="stage" style="width: 480px; height: 360px"></div>');
  await ENGINES[name](page, count, draws, user);
  await page.waitForFunction((count) => game.coins().length === count && game.totals.ticks > 20, count);
  const session = await slowDown(page, SLOWER);
  await session.send("Performance.enable");
  const read = async () => {
    const [{ metrics }, totals, workerMs = 0] = await Promise.all([
      session.send("Performance.getMetrics"),
      page.evaluate(() => ({ ...game.totals, now: performance.now() })),
      page.workers().at(-1)?.evaluate("self.busyMs"),
    ]);
    return { ...totals, workerMs, pageMs: 1000 * metrics.find(({ name }) => name === "TaskDuration").value };
  };
  const places = () => page.evaluate(() => game.coins().map(({ x, y }) => `${x} ${y}`));
  await sleep(400);
  const before = await read();
  await sleep(1500);
  const after = await read();
  const spent = (total: string) => after[total] - before[total];

  await session.send("Emulation.setCPUThrottlingRate", { rate: 1 });
  const [from, { ticks }] = [await places(), await read()];
  const { moves, bumps } = await page.evaluate(() => game.counts());
  expect(moves / count, "every script runs in every tick").toBeGreaterThan(ticks - 10);
  expect(moves / count, "and only once").toBeLessThan((await read()).ticks + 10);
  expect(bumps).toBeGreaterThan(0);
  const stayed = new Set(from.keys());
  await expect(async () => {
    for (const [at, place] of (await places()).entries()) if (place !== from[at]) stayed.delete(at);
    expect(stayed.size, "every coin moves").toBe(0);
  }).toPass({ intervals: [20] });
  if (draws) await page.locator("#stage").screenshot({ path: `test-results/crowd-${name}.png` });
  await page.close();

  const figures = {
    count,
    ticks: (1000 * spent("ticks")) / spent("now"),
    pictures: (1000 * spent("pictures")) / spent("now"),
    simulationMs: (spent("simulationMs") + spent("workerMs")) / spent("ticks"),
    drawingMs: (spent("pageMs") - spent("simulationMs")) / spent("pictures"),
    bumpsInATick: (bumps * count) / moves,
  };
  const rounded = Object.entries(figures).map(([figure, value]) => [figure, +value.toFixed(1)]);
  console.log(`${name}: ${rounded.map((pair) => pair.join(" ")).join(", ")}`);
  return Object.fromEntries(rounded);
}

test("Chromium's throttling leaves workers alone, so they must be slowed by hand", async ({ page }) => {
  const starting = page.waitForEvent("worker");
  await page.evaluate("void (window.worker = new Worker(URL.createObjectURL(new Blob([]))))");
  const [worker, session] = [await starting, await page.context().newCDPSession(page)];
  const loop = () => {
    const times = Array.from({ length: 5 }, () => {
      const start = performance.now();
      for (let at = 0, sum = 0; sum < 1e10; at++) sum += Math.sqrt(at);
      return performance.now() - start;
    });
    return Math.min(...times);
  };
  const before = [await page.evaluate(loop), await worker.evaluate(loop)];
  await session.send("Emulation.setCPUThrottlingRate", { rate: 4 });
  const [inPage, inWorker] = [(await page.evaluate(loop)) / before[0], (await worker.evaluate(loop)) / before[1]];
  console.log(`Throttled 4 times, the page is ${inPage.toFixed(1)} times slower and a worker ${inWorker.toFixed(1)}`);
  expect(inWorker).toBeLessThan(inPage / 2);
});

for (const draws of [true, false]) {
  test(draws ? "the whole game" : "the simulation alone", async ({ browser, logIn }) => {
    const user = await logIn("Owner");
    const held = {};
    for (const name of process.env.ENGINES?.split(",") ?? Object.keys(ENGINES)) {
      const holds = async (count: number, tries = 1) => {
        const figures = await measure(browser, user, name, count, draws);
        const pace = Math.min(figures.ticks, figures.pictures);
        if (pace >= HELD) held[name] = figures;
        return pace >= HELD || (tries > 1 && pace > HELD / 1.5 && holds(count, tries - 1));
      };
      if (process.env.COUNT) await holds(Number(process.env.COUNT));
      else {
        let [low, high] = [FEWEST, MOST];
        for (let halving = 0; halving < HALVINGS; halving++) {
          const count = Math.round(Math.sqrt(low * high));
          // One hiccup of the machine would otherwise halve the result.
          if (await holds(count, 2)) low = count;
          else high = count;
        }
      }
    }
    console.table(held);
    if (process.env.COUNT || process.env.ENGINES || !draws) return;
    expect(held.prose.count).toBeGreaterThanOrEqual(10 * held.scratch.count);
    expect(held.prose.count).toBeGreaterThanOrEqual(2 * held.turbowarp.count);
  });
}
