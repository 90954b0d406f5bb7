// All the heavy loads at once. An unoptimised server gets smaller ones, and so little memory that they must queue.
// bench/overload times what a bystander waits.

import { setMaxListeners } from "node:events";
import { expect, isLong, Program, Studio, test } from "./support";
import { FULL, peakMebibytes, prepareLoads } from "./support/overload";

const MIB = 1024 * 1024;
const SMALL = { blocks: 8_000, bytes: 2 * MIB, stalled: 500, unfinishedImportBytes: 32 * MIB };
const [scale, memory] = isLong ? [FULL, 1024] : [SMALL, 256];

test("under every load at once, a bystander is refused nothing", async ({ keep }) => {
  test.setTimeout(600_000);
  const [studio, end] = [await keep(Studio.launch({ flags: ["--memory", `${memory}`] })), new AbortController()];
  setMaxListeners(0, end.signal);
  const loads = Object.entries(await prepareLoads(studio, scale, end.signal));
  const bystander = await Program.of(studio, "bystander");
  const { project, id } = await bystander.newScript();
  const editor = await bystander.edit(id);

  let isOver = false;
  const running = Promise.all(loads.map(async ([name, load]) => [name, await load()])).finally(() => {
    isOver = true;
  });
  const working = async () => {
    while (!isOver) {
      const word = editor.say();
      await editor.saved();
      expect(await bystander.text("GET", `${project}/scripts/a.prose`)).toContain(word);
      await new Promise((rested) => setTimeout(rested, 500));
    }
  };
  const answers = Object.fromEntries((await Promise.all([running, working()]))[0]);
  end.abort();

  expect(editor.closeCodes).toEqual([]);
  expect(answers["200 hand-ins"].filter((status) => status === 201)).toHaveLength(50);
  expect(answers["exporting 50 hand-ins"]).toEqual([200]);
  // The smaller loads take much the same memory with a budget as without.
  if (isLong) expect(peakMebibytes(studio)).toBeLessThan(memory);
});
