// The language beside headless Blockly, on the same scripts. Run it with `node bench/language/run.mjs`.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import * as blockly from "./blockly.mjs";
import { script } from "./scripts.mjs";

const SIZES = [200, 2_000, 10_000, 50_000];
const SHAPES = { "short rules": { depth: 1, actions: 4 }, "long, deep rows": { depth: 12, actions: 60 } };

function ours(scripts) {
  const command = ["run", "--quiet", "--release", "--package", "prose-bench-language"];
  const input = scripts.map((each) => JSON.stringify(each)).join("\n");
  const cwd = fileURLToPath(new URL(".", import.meta.url));
  return JSON.parse(
    execFileSync("cargo", command, { cwd, input, maxBuffer: 1 << 28, stdio: ["pipe", "pipe", "inherit"] }),
  );
}

/** Median CPU milliseconds, once the JIT has settled. */
function theirs(source, runs) {
  const saved = blockly.save(source);
  const cpu = () => Object.values(process.cpuUsage()).reduce((a, b) => a + b) / 1000;
  const samples = Array.from({ length: 2 * runs }, () => {
    const start = cpu();
    const workspace = blockly.load(saved);
    const load = cpu() - start;
    const prose = blockly.generate(workspace);
    blockly.forget(workspace);
    return { load, total: cpu() - start, prose };
  }).slice(runs);
  const median = (name) => samples.map((sample) => sample[name]).sort((a, b) => a - b)[runs >> 1];
  return { load: median("load"), total: median("total"), prose: samples[0].prose };
}

const ms = (time) => Number(time.toPrecision(3)).toLocaleString("en");
const beside = (time, peer) => `${ms(time)} (${Math.round(peer / time)}×)`;

function table(title, columns, rows) {
  const line = (cells) => `| ${cells.join(" | ")} |`;
  const head = columns.map((column) => column.toLocaleString("en"));
  console.log([line([title, ...head]), `|---|${"--:|".repeat(head.length)}`, ...rows.map(line), ""].join("\n"));
}

for (const [name, shape] of Object.entries(SHAPES)) {
  const results = SIZES.map((size) => {
    const source = script(size, shape);
    const [us, peer] = [ours([source]), theirs(source, size <= 200 ? 61 : size <= 2_000 ? 9 : 3)];
    assert.equal(us.prose, peer.prose);
    return { us, peer };
  });
  const row = (label, cell) => [label, ...results.map(({ us, peer }) => cell(us, peer))];
  table(`Blocks, in ${name}`, SIZES, [
    row("Blockly: load and generate", (_, peer) => ms(peer.total)),
    row("JSON to `.prose`", (us, peer) => beside(us.compile, peer.total)),
    row("Blockly: load", (_, peer) => ms(peer.load)),
    ...["Parse", "Check", "Format", "Decompile"].map((job) =>
      row(job, (us, peer) => beside(us[job.toLowerCase()], peer.load)),
    ),
    row("Read the tree from its maps", (us) => ms(us.read)),
    row("Work out the edit for a `PUT`", (us) => ms(us.replace)),
    row("Apply edited text", (us) => ms(us.apply)),
  ]);
}

const PROJECTS = [1, 20, 200, 1_000];
const project = (count) =>
  Array.from({ length: count }, (_, at) => script(300, { ...SHAPES["short rules"], seed: at + 1, prefix: `s${at}_` }));
table("Scripts of 300 blocks", PROJECTS, [
  ["Compile and hints after one edit", ...PROJECTS.map((count) => ms(ours(project(count)).hints))],
]);
