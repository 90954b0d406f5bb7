// Each sync load, on Prose Studio and on its peers.

import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { hocuspocus, LOAD, prose, yWebsocket } from "./servers.mjs";

const ALL = { "Prose Studio": prose, Hocuspocus: hocuspocus, "y-websocket": yWebsocket };
const CLASSROOM = { scripts: 100, people: 4, edits: 75, seconds: 15 };
const CROWD = { scripts: 1, people: 100, edits: 20, seconds: 10 };

export const LOADS = {
  classroom: [CLASSROOM, ALL],
  asking: [{ ...CLASSROOM, asksIfSaved: true }, { "Prose Studio": prose }],
  crowd: [CROWD, ALL],
  presence: [{ ...CROWD, presences: 100 }, ALL],
  flood: [{ scripts: 20, people: 5, edits: 600 }, ALL],
  open: [{ scripts: 1000, people: 1 }, ALL],
  nodes: [CLASSROOM, { "One node": () => prose(1), "Two nodes": () => prose(2) }],
  thousands: [{ scripts: 2500, people: 4, edits: 4, seconds: 20 }, { "Prose Studio": prose }],
};

const round = (figure) => Number(figure.toPrecision(3));

export async function measureSync(name, only) {
  const [{ scripts, ...load }, servers] = LOADS[name];
  let ours;
  for (const [label, launch] of Object.entries(servers).filter(([label]) => label.includes(only))) {
    const server = await launch();
    try {
      const running = promisify(execFile)(LOAD, { maxBuffer: 1 << 26 });
      running.child.stdin.end(JSON.stringify({ ...load, ...server.target, rooms: await server.rooms(scripts) }));
      const result = JSON.parse((await running).stdout);
      await server.check(result.texts);
      ours ??= result;
      const beside = (key) => `${round(result[key])}${result === ours ? "" : ` (${round(result[key] / ours[key])}×)`}`;
      const edits = load.edits ? `${beside("cpuMsFor1000")} CPU ms for 1,000 edits, ` : "";
      const delay = load.seconds ? `p99 ${round(result.p99Ms)} ms, ` : "";
      console.log(`${name}, ${label}: ${edits}${delay}${beside("memoryMib")} MiB`);
    } finally {
      await server.stop();
    }
  }
}
