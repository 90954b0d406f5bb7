// A slow computer. Chromium's throttling holds up a page's own thread only, and leaves its workers at full speed.

import type { Page } from "@playwright/test";

/**
 * Makes the page so many times slower, and the workers that it has now. As in Chromium's own throttling, a worker spins
 * for its share after each piece of work, and its answers wait for that. Its `busyMs` counts both.
 */
export async function slowDown(page: Page, rate: number) {
  const session = await page.context().newCDPSession(page);
  await session.send("Emulation.setCPUThrottlingRate", { rate });
  for (const worker of page.workers()) await worker.evaluate(slowWorker, rate);
  return session;
}

function slowWorker(rate: number) {
  const { onmessage, postMessage } = self;
  let start = 0;
  const spin = () => {
    const end = start + (performance.now() - start) * rate;
    while (performance.now() < end);
    self.busyMs += end - start;
    start = performance.now();
  };
  self.busyMs = 0;
  self.postMessage = (...message) => {
    spin();
    postMessage(...message);
  };
  self.onmessage = async (event) => {
    start = performance.now();
    await onmessage(event);
    spin();
  };
}
