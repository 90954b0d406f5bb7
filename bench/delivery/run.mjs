// Delivery and folders with 1 script and with 1,000, against a real server on loopback. It reads CPU time from /proc.
// Run it with `node --experimental-websocket bench/delivery/run.mjs PATH_TO_PROSE`.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import http from "node:http";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { WebsocketProvider } from "y-websocket";
import * as Y from "yjs";
import { script } from "../language/scripts.mjs";

const SIZES = [1, 1_000];
const BLOCKS = 100;
const EDITS = 40;
const binary = resolve(process.argv[2]);
const desk = mkdtempSync(join(tmpdir(), "prose-bench-"));
const env = { ...process.env, PROSE_DATA: join(desk, "data") };
const prose = (args, input) => execFileSync(binary, args, { cwd: desk, env, input, stdio: "pipe" }).toString();

prose(["user", "add", "owner", "--admin"], "correct horse");
env.PROSE_TOKEN = prose(["token", "create", "--user", "owner"]).trim();
const authorization = `Bearer ${env.PROSE_TOKEN}`;
const server = spawn(binary, ["serve", "--listen", "127.0.0.1:0"], { env });
process.on("exit", () => {
  server.kill("SIGKILL");
  rmSync(desk, { recursive: true });
});
const [greeting] = await once(createInterface(server.stderr), "line");
env.PROSE_SERVER = /http:\S+/.exec(greeting)[0];

async function open(path, { method, headers, body } = {}) {
  const request = http.request(`${env.PROSE_SERVER}/api/v1${path}`, { method, headers: { authorization, ...headers } });
  const [response] = await once(request.end(JSON.stringify(body)), "response");
  assert(response.statusCode < 400, `${path}: ${response.statusCode}`);
  return response;
}

async function call(path, options) {
  const response = await open(path, options);
  return { headers: response.headers, body: Buffer.concat(await response.toArray()) };
}

const proc = (file, pid = server.pid) => readFileSync(`/proc/${pid}/${file}`, "utf8");
/** User and system time stand side by side in `stat`, in hundredths of a second. */
const cpuAt = (field, pid) => {
  const [user, system] = proc("stat", pid).split(" ").slice(field);
  return 10 * (Number(user) + Number(system));
};
/** Of the server, and of the commands that have ended. */
const cpuMs = () => cpuAt(13, server.pid) + cpuAt(15, "self");
const written = () => Number(/^write_bytes: (\d+)/m.exec(proc("io"))[1]);
const rows = {};
const note = (name, value) => {
  rows[name] = [...(rows[name] ?? []), Number(value.toPrecision(2)).toLocaleString("en")];
};
const median = (times) => times.sort((a, b) => a - b)[times.length >> 1];

async function time(name, runs, work) {
  const start = cpuMs();
  for (let run = 0; run < runs; run++) await work(run);
  note(`${name}, CPU ms`, (cpuMs() - start) / runs);
}

/** From a change in an editor's document until a listening game holds a bundle. */
async function timeEdits(project, gzip) {
  const [{ id }] = JSON.parse((await call(`${project}/scripts`)).body);
  const doc = new Y.Doc();
  class Socket extends WebSocket {
    constructor(url) {
      super(url, { headers: { authorization } });
    }
  }
  const address = `${env.PROSE_SERVER.replace("http", "ws")}/api/v1/sync`;
  const provider = new WebsocketProvider(address, id, doc, { WebSocketPolyfill: Socket, disableBc: true });
  await new Promise((synced) => provider.once("sync", synced));
  const values = doc.getMap("values");
  const [key] = [...values].find(([, value]) => typeof value === "number");
  const events = await open(`${project}/events`);
  const news = () => new Promise((heard) => events.on("data", (text) => text.includes("data:") && heard()));
  const [times, cpu, bytes] = [[], cpuMs(), written()];
  for (let edit = 0; edit < EDITS; edit++) {
    const [start, heard] = [performance.now(), news()];
    values.set(key, 123_000 + edit);
    await heard;
    await call(`${project}/bundle`, gzip);
    times.push(performance.now() - start);
    events.removeAllListeners("data");
    await sleep(50);
  }
  note("Edit to a listening game that has fetched, ms", median(times));
  note("The slowest of those edits, ms", Math.max(...times));
  note("Each of them, CPU ms", (cpuMs() - cpu) / EDITS);
  note("Written to disk for each of them, KB", (written() - bytes) / EDITS / 1000);
  assert((await call(`${project}/bundle`)).body.includes(String(123_000 + EDITS - 1)));
  events.destroy();
  provider.destroy();
}

for (const size of SIZES) {
  const [source, copy] = [`source${size}`, `copy${size}`];
  const write = (folder, at, seed) =>
    writeFileSync(
      join(desk, folder, `scripts/s${at}.json`),
      JSON.stringify(script(BLOCKS, { depth: 1, actions: 4, seed })),
    );
  mkdirSync(join(desk, source, "scripts"), { recursive: true });
  writeFileSync(join(desk, source, "project.json"), "{}");
  for (let at = 0; at < size; at++) write(source, at, at + 1);

  const [runs, gzip] = [size === 1 ? 10 : 1, { headers: { "accept-encoding": "gzip" } }];
  let id;
  await time("`prose push --new`, and the first bundle", runs, () => {
    id = prose(["push", source, "--new"]).trim();
    return call(`/projects/${id}/bundle`, gzip);
  });
  const project = `/projects/${id}`;
  const bundle = await call(`${project}/bundle`);
  note("Bundle, KB", bundle.body.length / 1000);
  note("Bundle as sent, KB", (await call(`${project}/bundle`, gzip)).body.length / 1000);
  await time("`prose build`", runs, () => prose(["build", source, "-o", "bundle.json"]));
  assert(readFileSync(join(desk, "bundle.json")).equals(bundle.body));
  const known = { headers: { "if-none-match": bundle.headers.etag } };
  await time("`live`, 200", 200, () => call(`${project}/bundle`, gzip));
  await time("`live`, 304", 500, () => call(`${project}/bundle`, known));
  await time("Create a release", 20, () => call(`${project}/releases`, { method: "POST" }));
  await time("Promote", 20, (run) => call(`${project}/channels/stable`, { method: "PUT", body: { release: run + 1 } }));
  await time("Other channel, 304", 500, () => call(`${project}/bundle?channel=stable`, known));
  await timeEdits(project, gzip);
  await time("`prose pull --channel`, new folder", runs, (run) =>
    prose(["pull", `out${size}-${run}`, "--project", id, "--channel", "live"]),
  );
  await time("Export a zip", runs, () => call(`${project}/folder`));
  await time("`prose pull`, new folder", runs, (run) =>
    prose(["pull", run === 0 ? copy : `${copy}-${run}`, "--project", id]),
  );
  await time("`prose pull`, nothing changed", runs, () => assert.equal(prose(["pull", copy]), ""));
  await time("`prose push`, one script changed", runs, (run) => {
    write(copy, 0, 5000 + run);
    assert.equal(prose(["push", copy]), "changed scripts/s0.json\n");
  });
}

console.log(
  `| Scripts of ${BLOCKS} blocks | ${SIZES.map((size) => size.toLocaleString("en")).join(" | ")} |\n|---|--:|--:|`,
);
for (const [name, values] of Object.entries(rows)) console.log(`| ${name} | ${values.join(" | ")} |`);
process.exit();
