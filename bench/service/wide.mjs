// Times the routes and commands on a small store, and again on a large one.

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { script } from "../language/scripts.mjs";
import { prose } from "./servers.mjs";

const SHAPE = { depth: 1, actions: 4 };
const STORES = [
  { projects: 10, scripts: 10, blocks: 500 },
  { projects: 1_000, scripts: 100, blocks: 5_000 },
  { projects: 10_000, scripts: 1_000, blocks: 50_000 },
];

async function median(work) {
  const times = [];
  for (let run = 0; run < 3; run++) {
    const start = performance.now();
    await work(run);
    times.push(performance.now() - start);
  }
  return times.sort((a, b) => a - b)[1];
}

async function measure({ projects, scripts, blocks }) {
  const studio = await prose();
  const { call, create } = studio;
  const folder = mkdtempSync(join(tmpdir(), "prose-bench-"));
  try {
    for (let count = 2; count < projects; count++) await create("/projects", { name: "Other" });
    const [many, big] = await Promise.all(
      ["Many", "Big"].map(async (name) => `/projects/${await create("/projects", { name })}`),
    );
    let small;
    for (let count = 0; count < scripts; count++)
      small = JSON.parse(await call("PUT", `${many}/scripts/s${count}.json`, script(100, SHAPE))).id;
    const tree = script(blocks, SHAPE);
    const huge = JSON.parse(await call("PUT", `${big}/scripts/a.json`, tree)).id;
    // A counter in the address keeps an answer from being repeated from memory.
    const get = (path) => (run) => call("GET", `${path}${path.includes("?") ? "&" : "?"}run=${run}`);
    const jobs = {
      "List all of one user's projects": get("/projects"),
      "Create a project": () => create("/projects", { name: "New" }),
      "Back up": () => studio.command(["backup", join(folder, "backup")]),
      "Many scripts: the project": get(many),
      "Many scripts: one `.prose`": get(`${many}/scripts/s0.prose`),
      "Many scripts: add one": (run) => call("PUT", `${many}/scripts/new${run}.json`, script(100, SHAPE)),
      "Many scripts: one script's problems": get(`${many}/problems?script=${small}`),
      "Many scripts: all problems": get(`${many}/problems`),
      "Many scripts: find": get(`${many}/find?text=nowhere`),
      "Many scripts: the bundle": get(`${many}/bundle`),
      "Many scripts: add a variable, then the bundle": (run) =>
        create(`${many}/lists/variables`, { name: `v${run}` }).then(() => get(`${many}/bundle`)(run)),
      "Many scripts: release": () => call("POST", `${many}/releases`, {}),
      "Big script: create": (run) => call("PUT", `${big}/scripts/b${run}.json`, tree),
      "Big script: `.json`": get(`${big}/scripts/a.json`),
      "Big script: `.prose`": get(`${big}/scripts/a.prose`),
      "Big script: the editor's text": get(`/scripts/${huge}/draft`),
      "Big script: duplicate": () => call("POST", `/scripts/${huge}/duplicate`),
    };
    const times = {};
    for (const [name, job] of Object.entries(jobs)) times[name] = await median(job);
    return times;
  } finally {
    await studio.stop();
    rmSync(folder, { recursive: true });
  }
}

export async function measureWide() {
  const results = [];
  for (const store of STORES) results.push(await measure(store));
  const line = (cells) => console.log(`| ${cells.join(" | ")} |`);
  line(["Milliseconds, with projects / scripts / blocks", ...STORES.map((store) => Object.values(store).join(" / "))]);
  line(["---", ...STORES.map(() => "--:")]);
  for (const name of Object.keys(results[0]))
    line([name, ...results.map((times) => Number(times[name].toPrecision(2)))]);
}
