// Each sync load, on Prose Studio and on its peers.

import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { script } from "../language/scripts.mjs";
import { hocuspocus, LOAD, prose, yWebsocket } from "./servers.mjs";

const OURS = { "Prose Studio": prose };
const ALL = { ...OURS, Hocuspocus: hocuspocus, "y-websocket": yWebsocket };
const CLASSROOM = { scripts: 100, people: 4, edits: 75, seconds: 15 };
const CROWD = { scripts: 1, people: 100, edits: 20, seconds: 10 };

/** Replaces, reads and copies a script of 50,000 blocks, over and over, until `isOver`. */
async function workOnHugeScript({ call, create }, isOver) {
  const file = `/projects/${await create("/projects", { name: "Huge" })}/scripts/a.json`;
  const trees = [4, 5].map((actions) => script(50_000, { depth: 1, actions }));
  const { id } = JSON.parse(await call("PUT", file, trees[0]));
  for (let round = 1; !isOver(); round++) {
    await call("PUT", file, trees[round % 2], { "if-match": "*" });
    await call("GET", file);
    await call("POST", `/scripts/${id}/duplicate`);
  }
}

export const LOADS = {
  classroom: [CLASSROOM, ALL],
  pages: [{ ...CLASSROOM, asPages: true }, OURS],
  lesson: [{ scripts: 300, people: 1, edits: 10, seconds: 20, asPages: true }, OURS],
  neighbour: [{ ...CLASSROOM, scripts: 10, asPages: true, beside: workOnHugeScript }, OURS],
  crowd: [CROWD, ALL],
  presence: [{ ...CROWD, presences: 100 }, ALL],
  flood: [{ scripts: 20, people: 5, edits: 600 }, ALL],
  open: [{ scripts: 1000, people: 1 }, ALL],
  nodes: [CLASSROOM, { "One node": () => prose(1), "Two nodes": () => prose(2) }],
  thousands: [{ scripts: 2500, people: 4, edits: 4, seconds: 20 }, OURS],
};

const round = (figure) => Number(figure.toPrecision(3));

export async function measureSync(name, only) {
  const [{ scripts, asPages, beside, ...load }, servers] = LOADS[name];
  let ours;
  for (const [label, launch] of Object.entries(servers).filter(([label]) => label.includes(only))) {
    const server = await launch();
    try {
      const rooms = await server.rooms(scripts);
      const running = promisify(execFile)(LOAD, { maxBuffer: 1 << 26 });
      running.child.stdin.end(
        JSON.stringify({ ...load, ...server.target, rooms, projects: asPages && server.projects() }),
      );
      const [{ stdout }] = await Promise.all([running, beside?.(server, () => running.child.exitCode !== null)]);
      const result = JSON.parse(stdout);
      await server.check(result.texts);
      ours ??= result;
      const figure = (key) => `${round(result[key])}${result === ours ? "" : ` (${round(result[key] / ours[key])}×)`}`;
      const wait = ([p99, worst]) => `p99 ${round(p99)} ms (worst ${round(worst)})`;
      const figures = [
        load.edits && !beside && `${figure("cpuMsFor1000")} CPU ms for 1,000 edits`,
        load.seconds && load.people > 1 && wait(result.delayMs),
        asPages && `saved in ${wait(result.savedMs)}`,
        `${figure("memoryMib")} MiB`,
      ];
      console.log(`${name}, ${label}: ${figures.filter(Boolean).join(", ")}`);
    } finally {
      await server.stop();
    }
  }
}
