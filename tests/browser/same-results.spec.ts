// Games come out the same in the browser's WebAssembly as in the native program.

import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { strToU8, zipSync } from "fflate";
import { parse } from "smol-toml";
import { Playback } from "../../client/src/stage/play/playback";
import { expected, observed, obstacle, stepsOf } from "./conformance";
import { openPlayer, SETTLE, type Step } from "./player";
import { BINARY } from "./server";
import { expect, test, type User } from "./studio";

type Files = Record<string, string>;

test("the conformance cases give their traces", async ({ page }) => {
  const play = await openPlayer(page);
  const files = readdirSync("conformance").filter((file) => file.endsWith(".toml"));
  const cases = files.flatMap((file) => parse(readFileSync(`conformance/${file}`, "utf8")).case);
  // Counted, so that no case drops out unnoticed.
  expect(cases.filter(obstacle)).toHaveLength(11);
  for (const one of cases.filter((one) => !obstacle(one)))
    expect.soft(observed(one, await play(stepsOf(one))), one.name).toEqual(expected(one));
});

/** Presses that never overlap on one key, as `[key, first tick, last tick]`. */
function pressesFrom(seed: number, ticks: number) {
  let state = seed;
  const upTo = (most: number) => {
    state = (state * 48271) % 2147483647;
    return 1 + (state % most);
  };
  return ["left", "right", "up", "down", "space"].flatMap((key) => {
    const presses = [];
    for (let tick = upTo(60); tick < ticks; tick = presses.at(-1)[2] + 1 + upTo(80))
      presses.push([key, tick, tick + upTo(50)]);
    return presses;
  });
}

const hundredths = (steps: number) => Math.sign(steps) * Math.round(Math.abs(steps) * 100) + 0;
/** The first on each line. */
const faultsOf = (faults) => Object.fromEntries(faults.toReversed().map(({ line, message }) => [line, message]));

/** As the debugger writes it. */
function spelled(value: unknown) {
  if (typeof value === "string") return `“${value}”`;
  if (typeof value === "number") return String((Math.sign(value) * Math.round(Math.abs(value) * 1000)) / 1000);
  return typeof value === "boolean" ? String(value) : expect.any(String);
}

function natively(files: Files, seed: number, ticks: number) {
  const folder = test.info().outputPath(crypto.randomUUID());
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  const holds = pressesFrom(seed, ticks).map(([key, from, to]) => `--hold=${from}-${to}:${key}`);
  const words = ["run", folder, "--json", `--seed=${seed}`, `--ticks=${ticks}`, ...holds];
  const { stdout, stderr } = spawnSync(BINARY, words, { encoding: "utf8", maxBuffer: 1 << 26 });
  expect(stdout, stderr).not.toBe("");
  const log = stderr.split("\n").flatMap((line) => (line.startsWith("log: ") ? line.slice(5) : []));
  return { ...JSON.parse(stdout), log };
}

/** Gives a function that plays a project folder in both, compares all that they show, and gives the native result. */
async function comparer(user: User) {
  const play = await openPlayer(user.page);
  return async (name: string, files: Files, seed: number, ticks: number) => {
    const native = natively(files, seed, ticks);
    const zip = zipSync(Object.fromEntries(Object.entries(files).map(([path, text]) => [path, strToU8(text)])));
    const { id } = await (await user.api("POST", "/projects/import?name=Game", Buffer.from(zip))).json();
    const playable = await (await user.api("GET", `/projects/${id}/game?channel=live`)).json();

    const [steps, presses]: [Step[], unknown[][]] = [[{ start: { playable, seed } }], pressesFrom(seed, ticks)];
    for (let tick = 1; tick <= native.ticks || tick === 1; tick++) {
      for (const [key, from, to] of presses)
        if (tick === from || tick === to + 1)
          steps.push({ command: { type: "input", input: { input: "key", key, down: tick === from } } });
      steps.push("beat");
    }
    const inspected = native.objects.slice(0, 50);
    for (const { id } of inspected)
      steps.push({ command: { type: "inspect", script: "", object: id, breakpoints: [] } }, ...SETTLE);
    const reports = (await play([...steps, ...SETTLE])).flat();

    const [playback, all] = [new Playback(), (part: string) => reports.flatMap((report) => report[part] ?? [])];
    for (const report of reports) if (report.frame) playback.receive(report);
    playback.advance(Infinity);
    const { screen } = all("frame").findLast(({ screen }) => screen);
    const status = all("status").at(-1);
    const names = new Map(playable.plan.data.variables?.map(({ id, name }) => [id, name]));
    const rows = (board, names?) =>
      Object.entries(board).map(([key, value]) => ({ key: names?.get(key) ?? key, value: spelled(value) }));
    const inBrowser = {
      ticks: status.tick,
      scene: screen.scene,
      ending: screen.ending,
      places: [...playback.figures].map(([id, { x, y }]) => [id, hundredths(x), hundredths(y)]),
      whiteboards: all("insight").map(({ whiteboard }) => whiteboard),
      world: all("insight")[0]?.world ?? [],
      log: all("frame").flatMap(({ log = [] }) => log),
      faults: faultsOf(status.faults),
    };
    expect.soft(inBrowser, name).toEqual({
      ticks: native.ticks,
      scene: native.scene,
      // In a bundle, a file's name has no extension.
      ending: native.ending && JSON.parse(JSON.stringify(native.ending).replace(".prose", "")),
      places: native.objects.map(({ id, x, y }) => [id, hundredths(x), hundredths(y)]),
      whiteboards: inspected.map(({ whiteboard }) => rows(whiteboard)),
      world: rows(native.world, names),
      log: native.log,
      faults: faultsOf(native.faults),
    });
    return native;
  };
}

test("every scene of every example ends where prose run has it, after the same keys", async ({ logIn }) => {
  const compare = await comparer(await logIn("Owner"));
  let seed = 0;
  for (const example of readdirSync("res/examples")) {
    const folder = `res/examples/${example}`;
    const paths = readdirSync(folder, { recursive: true }).filter((path) => statSync(join(folder, path)).isFile());
    const files = Object.fromEntries(paths.map((path) => [path, readFileSync(join(folder, path), "utf8")]));
    const project = JSON.parse(files["project.json"]);
    for (const first of project.scenes) {
      const scenes = [first, ...project.scenes.filter((scene) => scene !== first)];
      const started = { ...files, "project.json": JSON.stringify({ ...project, scenes }) };
      await compare(`${example}, ${first.name}`, started, ++seed * 7919, 1200);
    }
  }
  expect(seed).toBeGreaterThan(5);
});

/** A project in which so many objects of one prefab have one script. */
const crowd = (count: number, prose: string, prefab = {}): Files => ({
  "project.json": JSON.stringify({
    prefabs: [
      { id: "thing", name: "Thing" },
      { id: "shelf", name: "Shelf" },
    ],
    scenes: [{ id: "one", name: "One" }],
  }),
  "prefabs.json": JSON.stringify({ thing: { scripts: ["thing.prose"], ...prefab } }),
  "scenes/one.json": JSON.stringify({ objects: Array(count).fill({ prefab: "thing" }) }),
  "text/thing.prose": prose,
});

const always = (actions: string) => `sentence Act: { then: { ${actions} } }\n`;
const nested = (depth: number, open: string, inner: string, close: string) =>
  open.repeat(depth) + inner + close.repeat(depth);

test("so do games that lean on maths, on the size of a word, on the stack and on the limits", async ({ logIn }) => {
  const compare = await comparer(await logIn("Owner"));
  const maths = always(`
    var a = random(-99999, 99999) / 7 * pow(10, random(-9, 12)); var b = random(1, 9999) / 313;
    log(sin(a)); log(cos(a)); log(pow(b, a % 40)); log(sqrt(b)); log(a % b); log(round(a, b - 9)); log(round(a));
    face_point(self, a, b); move_forward(self, b); log(heading(self)); log(x_of(self));`);
  expect((await compare("maths", crowd(1, maths), 1, 400)).log).toHaveLength(3600);

  // Any difference in the last bit of a bounce grows until it shows.
  const billiards = `
    sentence Start: { events: started(); then: { place(self, random(-11, 11), random(-8, 8)); launch(self, random(0, 359), 9); } }
    sentence Bump: { events: bumped_any(), hit_edge(); then: { bounce(self); wbadd(world, "bumps", 1); } }`;
  expect((await compare("billiards", crowd(80, billiards), 2, 500)).world.bumps).toBeGreaterThan(2000);

  // Values that are not numbers travel in NaNs, and rules like these run for many objects at once.
  const mistakes = `
    sentence Start: { events: started(); then: { wbset(self, "n", random(0, 3)); if (chance(20)) wbset(self, "n", "a");
      if (chance(20)) wbset(self, "n", true); } }
    ${["1 / N", "-N", "sqrt(N - 1)", "min(N, 2)", "N * 1e308 * 0", "abs(N) % N"]
      .map((sum, at) => always(`wbset(self, "k${at}", ${sum.replaceAll("N", 'wbget(self, "n")')});`))
      .join("")}
    sentence Less: { when: { return wbget(self, "n") < 2; } then: { wbadd(self, "less", 1); } }`;
  expect((await compare("mistakes", crowd(150, mistakes), 3, 3)).faults.length).toBeGreaterThan(6);

  const sum = nested(250, "abs(", 'wbget(self, "n") + 1', ")");
  const deep = nested(127, "sentence Deep: { ", always(nested(62, "if (time()) { ", `log(${sum});`, " }")), " }");
  expect((await compare("nesting", crowd(1, deep), 4, 1)).log).toEqual(["1"]);

  const hoard = `
    sentence Start: { events: started(); then: { for (var i = 0; i < 60; i++) wbset(self, "last", spawn("shelf")); } }
    ${always('while (wbget(world, "n") < 1e6 * time()) { wbadd(world, "n", 1); wbset(wbget(self, "last"), 9 * wbget(world, "n"), 1); }')}`;
  const whiteboard = Object.fromEntries(Array.from({ length: 1000 }, (_, at) => [`k${at}`, 0]));
  const stopped = {
    "too much memory": crowd(1, hoard),
    "too many steps": crowd(1, always('while (true) wbadd(world, "n", 1);')),
    "are bumping": crowd(400, 'sentence Bump: { events: bumped_any(); then: { log("never"); } }'),
    "hold so much": crowd(400, always(""), { whiteboard }),
  };
  for (const [why, files] of Object.entries(stopped))
    expect((await compare(why, files, 5, 100)).ending?.why).toContain(why);
});
