// What reading history costs the server as the history grows. It reads CPU time from /proc.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { prose } from "../service/servers.mjs";
import { typeInto } from "./typing.mjs";

const SIZES = [1_000, 100_000, 1_000_000];
const BLOCKS = 300;

const server = await prose();
const [pid] = server.target.pids;
const cpuMs = () => {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, "utf8").split(" ").slice(13);
  return 10 * (Number(user) + Number(system));
};

const rows = {};
const note = (name, value) => {
  rows[name] = [...(rows[name] ?? []), Number(value.toPrecision(2)).toLocaleString("en")];
};

async function time(name, method, path) {
  const start = cpuMs();
  let [runs, answer] = [0];
  for (; cpuMs() - start < 300; runs++) answer = await server.call(method, path);
  note(name, (cpuMs() - start) / runs);
  return JSON.parse(answer);
}

try {
  for (const edits of SIZES) {
    const project = `/projects/${await server.create("/projects", { name: "Game" })}`;
    const say = (_, number) => ({ then: [{ uid: `b${number}`, category: "text", id: "say" }] });
    const file = { format: 1, sentences: Array.from({ length: BLOCKS }, say) };
    const { id } = JSON.parse(await server.call("PUT", `${project}/scripts/a.json`, file));
    const values = await typeInto(server, id, edits, (edit) => `b${(edit * 7) % BLOCKS}|1`);
    await server.call("GET", `${project}/bundle`);

    const script = `/scripts/${id}`;
    const [{ last }] = await time("Open the timeline", "GET", `${script}/history`);
    const newest = await time("The newest version", "GET", `${script}/versions/${last}`);
    for (const { then } of newest.sentences) assert.equal(then[0].inputs[1], values.get(`${then[0].uid}|1`));
    const middle = last >> 1;
    await time("Scrub one step, half way", "GET", `${script}/diff?from=${middle - 1}&to=${middle}`);
    const { diff } = await time("Compare the first with the newest", "GET", `${script}/diff?from=1&to=${last}`);
    assert.equal(Object.keys(diff.marks).length, BLOCKS);
    await time("Plan a restore to half way", "POST", `${script}/versions/${middle}/edits`);
    await time("List the deleted sentences", "GET", `${script}/trash`);
  }
} finally {
  await server.stop();
}

console.log(`| Edits | ${SIZES.map((size) => size.toLocaleString("en")).join(" | ")} |\n|---|--:|--:|--:|`);
for (const [name, figures] of Object.entries(rows)) console.log(`| ${name} | ${figures.join(" | ")} |`);
