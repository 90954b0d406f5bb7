// The server's memory, and what a bystander waits, under all the loads at once. PROSE_LOADS picks some by a pattern.

import { once, setMaxListeners } from "node:events";
import { Worker } from "node:worker_threads";
import { Program, Studio, test } from "../../tests/system/support";
import { FULL, peakMebibytes, prepareLoads, tally } from "../../tests/system/support/overload";

test("everything at once", async ({ keep }) => {
  const [studio, end] = [await keep(Studio.launch()), new AbortController()];
  setMaxListeners(0, end.signal);
  const loads = Object.entries(await prepareLoads(studio, FULL, end.signal));
  const bystander = await Program.of(studio, "bystander");
  const workerData = { url: studio.url, headers: bystander.headers, ...(await bystander.newScript()) };
  const worker = new Worker(new URL("bystander.mjs", import.meta.url), { workerData });
  console.log(`Peak memory while setting up: ${peakMebibytes(studio).toFixed(0)} MiB`);

  const started = performance.now();
  const run = async ([name, load]: (typeof loads)[number]) => {
    const answers = tally(await load());
    console.log(`${((performance.now() - started) / 1000).toFixed(1)} s, ${name}: ${answers}`);
  };
  await Promise.all(loads.filter(([name]) => name.match(process.env.PROSE_LOADS ?? "")).map(run));
  worker.postMessage("stop");
  const [times]: Record<string, number[]>[] = await once(worker, "message");
  end.abort();

  console.log(`Peak memory: ${peakMebibytes(studio).toFixed(0)} MiB`);
  for (const [name, taken] of Object.entries(times)) {
    taken.sort((a, b) => a - b);
    const [median, p99, worst] = [0.5, 0.99, 1].map((share) => taken[Math.ceil(share * taken.length) - 1].toFixed(0));
    console.log(`${name}, ${taken.length} times: median ${median} ms, p99 ${p99} ms, worst ${worst} ms`);
  }
});
