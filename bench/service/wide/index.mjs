// Times every route, command and page on a small store, and again on larger ones.

import assert from "node:assert/strict";
import { chromium } from "@playwright/test";
import { typeInto } from "../../history/typing.mjs";
import { script } from "../../language/scripts.mjs";
import { prose } from "../servers.mjs";
import { tourProjectCommands, tourStoreCommands } from "./commands.mjs";
import { PAGES, tourPages } from "./pages.mjs";
import { eraseClass, gatherClass, tourAccounts, tourClass } from "./people.mjs";
import { SHAPE, tourProject, tourScript } from "./projects.mjs";
import { PASSWORD, Tour } from "./tour.mjs";

const STORES = {
  small: { projects: 100, scripts: 10, blocks: 500, edits: 10_000, students: 4 },
  medium: { projects: 1_000, scripts: 100, blocks: 5_000, edits: 100_000, students: 40 },
  large: { projects: 10_000, scripts: 1_000, blocks: 50_000, edits: 1_000_000, students: 400 },
};
const ROUNDS = 3;
/** They need a sign-in provider, and read one row. */
const NOT_TIMED = ["GET /oidc/callback", "GET /oidc/start"];
const PARAMS = { shelf: "images", list: "variables", category: "own", channel: "stable", number: 2, file: "a.json" };

async function fill(studio, tour, { projects, scripts, blocks, edits }) {
  for (let count = 0; count < projects; count++) await studio.create("/projects", { name: "Other" });
  const subject = async (name, tree) => {
    const project = await studio.create("/projects", { name });
    const { id } = JSON.parse(await studio.call("PUT", `/projects/${project}/scripts/a.json`, tree));
    return tour.of(name, { project, script: id, username: "member0" });
  };
  const many = await subject("Many scripts", script(100, SHAPE));
  for (let count = 1; count < scripts; count++)
    await studio.call("PUT", many.fill(`/projects/{project}/scripts/s${count}.json`), script(100, SHAPE));
  const old = await subject("Long history", script(300, SHAPE));
  await typeInto(studio, old.params.script, edits, (edit) => `s${edit % 30}|note`);
  return { many, big: await subject("Big script", script(blocks, SHAPE)), old };
}

async function measure(size, browser) {
  const studio = await prose();
  try {
    const tour = new Tour(studio).of("", PARAMS);
    const { many, big, old } = await fill(studio, tour, size);
    const [store, school] = [tour.of("Store", { category: "math" }), tour.of("Class", {})];
    await gatherClass(school, size.students);
    const context = await browser.newContext({ viewport: { width: 1366, height: 768 } });
    await context.request.post(`${studio.url}/api/v1/session`, { data: { username: studio.user, password: PASSWORD } });
    await tourAccounts(store, 0);
    await tourStoreCommands(store, 0);
    for (let round = 1; round <= ROUNDS; round++) {
      await tourAccounts(store, round);
      await tourClass(school, round);
      for (const subject of [many, big]) {
        await tourProject(subject, round);
        await tourProjectCommands(subject, round);
      }
      for (const subject of [many, big, old]) await tourScript(subject);
    }
    await tourPages(store, context, PAGES.store);
    await tourPages(school, context, PAGES.class);
    for (const subject of [many, big]) await tourPages(subject, context, PAGES.project);
    for (const subject of [many, big, old]) await tourPages(subject, context, PAGES.script);
    await eraseClass(school);
    await checkComplete(studio, tour.times);
    return tour.times;
  } finally {
    await studio.stop();
  }
}

async function checkComplete(studio, times) {
  const { paths } = JSON.parse(await studio.call("GET", "/openapi.json"));
  const routes = Object.entries(paths).flatMap(([path, item]) =>
    Object.keys(item).flatMap((method) => (method === "parameters" ? [] : `${method.toUpperCase()} ${path}`)),
  );
  const timed = new Set([...times.keys()].map((key) => key.split(/[\t?#]/)[1]));
  assert.deepEqual(routes.filter((route) => !timed.has(route)).sort(), NOT_TIMED, "routes that were not timed");
}

export async function measureWide(_, only) {
  const names = Object.keys(STORES).filter((name) => name.includes(only));
  const browser = await chromium.launch({ executablePath: process.env.PROSE_BROWSER || undefined });
  const results = [];
  try {
    for (const name of names) results.push(await measure(STORES[name], browser));
  } finally {
    await browser.close();
  }
  const median = (times) => times.toSorted((a, b) => a - b)[times.length >> 1];
  const rows = [...results[0].keys()].map((key) => [key.split("\t"), results.map((times) => median(times.get(key)))]);
  const line = (cells) => console.log(`| ${cells.join(" | ")} |`);
  line(["Of", "Milliseconds, slowest first", ...names]);
  line(["---", "---", ...names.map(() => "--:")]);
  for (const [key, times] of rows.filter(([[subject]]) => subject).sort((a, b) => b[1].at(-1) - a[1].at(-1)))
    line([...key, ...times.map((time) => Number(time.toPrecision(2)))]);
}
