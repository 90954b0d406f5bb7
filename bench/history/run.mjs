// What reading history costs the server as the history grows. It reads CPU time from /proc.

import assert from "node:assert/strict";
import { on, once } from "node:events";
import { readFileSync } from "node:fs";
import * as encoding from "lib0/encoding";
import WebSocket from "ws";
import { writeUpdate } from "y-protocols/sync";
import * as Y from "yjs";
import { prose } from "../service/servers.mjs";

const SIZES = [1_000, 100_000, 1_000_000];
const BLOCKS = 300;
/** Each save makes at least one version. */
const SAVES = 200;
const SAVE_MARK = 102;

const server = await prose();
const [pid] = server.target.pids;
const cpuMs = () => {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, "utf8").split(" ").slice(13);
  return 10 * (Number(user) + Number(system));
};

/** Types the numbers up to `edits` into slots all over the script, and gives what the slots hold in the end. */
async function type(script, edits) {
  const headers = { authorization: `Bearer ${server.token}` };
  const socket = new WebSocket(`${server.target.urls[0]}/${script}`, { headers });
  const messages = on(socket, "message");
  await once(socket, "open");
  const doc = new Y.Doc();
  doc.on("update", (update) => {
    const message = encoding.createEncoder();
    encoding.writeVarUint(message, 0);
    writeUpdate(message, update);
    socket.send(encoding.toUint8Array(message));
  });
  const values = doc.getMap("values");
  for (let edit = 1; edit <= edits; edit++) {
    values.set(`b${(edit * 7) % BLOCKS}|1`, edit);
    if (edit % (edits / SAVES) > 0) continue;
    socket.send(Uint8Array.of(SAVE_MARK));
    while ((await messages.next()).value[0][0] !== SAVE_MARK);
  }
  socket.close();
  return values;
}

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
    const values = await type(id, edits);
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
