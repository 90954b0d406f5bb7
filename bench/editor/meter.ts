// What both editors are measured with.

import type { Page } from "@playwright/test";

export interface Point {
  x: number;
  y: number;
}

/** An editor with a script of some size. Each timed step is followed by an untimed check that it did its work. */
export interface Contender {
  page: Page;
  /** Hands the script's data to a page that is otherwise ready. */
  open(): Promise<unknown>;
  checkOpen(): Promise<void>;
  /** Where to grab the last action of the first sentence, and where it goes at the end of the second. */
  route(): Promise<{ from: Point; to: Point }>;
  checkHeld(): Promise<void>;
  checkDropped(): Promise<void>;
  /** Another person changes a text in the first sentence. */
  change(text: string): Promise<unknown>;
  checkChanged(text: string): Promise<void>;
}

export const BLOCKS_IN_A_SENTENCE = 8;

const MOVES = 30;
const CHANGES = 3;
/** A step is over once the page has been idle this long, so what it puts off (saving, hints, animation) counts too. */
const QUIET_MS = 600;
const LONGEST_STEP_MS = 60_000;
const LOOK_EVERY_MS = 100;
/** Each look costs the page a little. Less work than this between two of them is idleness. */
const IDLE_MS = 0.5;

export const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1];

const along = (from: Point, to: Point, share: number): [number, number] => [
  from.x + (to.x - from.x) * share,
  from.y + (to.y - from.y) * share,
];

/** Gives a function that times a step: the CPU milliseconds of the page's main thread, for script, style, layout and paint. */
export async function stopwatch(page: Page) {
  const browser = await page.context().newCDPSession(page);
  await browser.send("Performance.enable", { timeDomain: "threadTicks" });
  const busy = async () => {
    const { metrics } = await browser.send("Performance.getMetrics");
    return metrics.find(({ name }) => name === "TaskDuration").value * 1000;
  };
  /** The reading at which the page fell idle. */
  const settled = async (quietMs: number) => {
    let [idleAt, since] = [await busy(), performance.now()];
    const start = since;
    for (let last = idleAt; performance.now() - since < quietMs; ) {
      await page.waitForTimeout(LOOK_EVERY_MS);
      const now = await busy();
      if (now - last >= IDLE_MS) [idleAt, since] = [now, performance.now()];
      last = now;
      if (since - start > LONGEST_STEP_MS) throw new Error("The page never comes to rest.");
    }
    return idleAt;
  };
  await settled(QUIET_MS);
  return async (step: () => Promise<unknown>) => {
    // The last step has been waited out, so only the check of its result can still be at work.
    await settled(LOOK_EVERY_MS);
    const before = await busy();
    await step();
    return (await settled(QUIET_MS)) - before;
  };
}

export async function measure(contender: Contender) {
  const { page } = contender;
  const time = await stopwatch(page);
  const open = await time(() => contender.open());
  await contender.checkOpen();
  const { from, to } = await contender.route();
  const lifted = { x: from.x + 15, y: from.y + 15 };
  await page.mouse.move(from.x, from.y);
  const pickUp = await time(async () => {
    await page.mouse.down();
    await page.mouse.move(lifted.x, lifted.y);
  });
  await contender.checkHeld();
  // Playwright waits for each move to be handled, and the browser handles one a frame.
  const moves = await time(async () => {
    for (let step = 1; step <= MOVES; step++) await page.mouse.move(...along(lifted, to, step / MOVES));
  });
  const drop = await time(() => page.mouse.up());
  await contender.checkDropped();
  const shown = [];
  for (let change = 0; change < CHANGES; change++) {
    shown.push(await time(() => contender.change(`change${change}`)));
    await contender.checkChanged(`change${change}`);
  }
  return { open, "pick up": pickUp, "pointer move": moves / MOVES, drop, "remote change": median(shown) };
}

/** Frames a second while a block is dragged to and fro with the CPU slowed four times. */
export async function frameRate(contender: Contender) {
  const { page } = contender;
  await contender.open();
  await contender.checkOpen();
  const { from, to } = await contender.route();
  const browser = await page.context().newCDPSession(page);
  await page.waitForTimeout(QUIET_MS);
  await browser.send("Emulation.setCPUThrottlingRate", { rate: 4 });
  await page.mouse.move(from.x, from.y);
  await page.mouse.down();
  await page.mouse.move(from.x + 15, from.y + 15);
  await contender.checkHeld();
  let counting = true;
  const rate = page
    .evaluate(async () => {
      const start = await new Promise(requestAnimationFrame);
      let [frames, now] = [0, start];
      for (; now - start < 3000; frames++) now = await new Promise(requestAnimationFrame);
      return (frames * 1000) / (now - start);
    })
    .finally(() => {
      counting = false;
    });
  for (let step = 0; counting; step++) await page.mouse.move(...along(from, to, 0.6 + Math.sin(step / 10) / 2));
  await page.mouse.up();
  return rate;
}
