// Starts each server on loopback, with a folder of its own.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
/** `bench/service/run` builds both. */
export const PROSE = process.env.PROSE_BIN ?? here("../../target/release/prose");
export const LOAD = process.env.PROSE_LOAD_BIN ?? here("../../target/release/prose-bench-service");

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** `command` gets a port and a folder, and returns the program, its arguments and its variables. */
export async function start(command) {
  const [port, folder] = [await freePort(), mkdtempSync(join(tmpdir(), "prose-bench-"))];
  const [program, flags, env] = command(port, folder);
  const child = spawn(program, flags, { stdio: "ignore", env: { ...process.env, ...env } });
  const url = `http://127.0.0.1:${port}`;
  for (let tries = 0; !(await fetch(url).catch(() => false)); tries++) {
    assert(tries < 300, `${program} did not start`);
    await setTimeout(100);
  }
  const stop = async () => {
    if (child.kill("SIGTERM")) await once(child, "exit");
    rmSync(folder, { recursive: true });
  };
  return { url, folder, pid: child.pid, stop };
}

async function peer(command, more) {
  const { url, pid, stop } = await start(command);
  const rooms = async (count) => Array.from({ length: count }, (_, number) => `room${number}`);
  return { target: { urls: [url.replace("http", "ws")], pids: [pid], ...more }, rooms, check() {}, stop };
}

export const hocuspocus = () =>
  peer((port, folder) => [process.execPath, [here("hocuspocus.mjs"), port, join(folder, "db")]], { hocuspocus: true });

export const yWebsocket = () =>
  peer((PORT) => [
    process.execPath,
    [here("node_modules/@y/websocket-server/src/server.js")],
    { HOST: "127.0.0.1", PORT },
  ]);

/** As it ships. With `nodes`, that many servers on the PostgreSQL and the Redis that the variables name. */
export async function prose(nodes = 0) {
  const { POSTGRES_URL, REDIS_URL } = process.env;
  const store = (folder) => (nodes ? ["--database", `${POSTGRES_URL}/postgres`] : ["--data", folder]);
  const serve = (port, folder) => [
    PROSE,
    ["serve", "--listen", `127.0.0.1:${port}`, ...store(folder), ...(nodes ? ["--redis", REDIS_URL] : [])],
  ];
  const servers = await Promise.all(Array.from({ length: nodes || 1 }, () => start(serve)));
  const command = (words, input) =>
    execFileSync(PROSE, [...words, ...store(servers[0].folder)], { input, encoding: "utf8", stdio: "pipe" });
  const user = `bench${servers[0].pid}`;
  command(["user", "add", user, "--admin"], "correct horse");
  const token = command(["token", "create", "--user", user]).trim();

  async function call(method, path, body, headers) {
    const request = { method, headers: { authorization: `Bearer ${token}`, ...headers }, body: JSON.stringify(body) };
    const response = await fetch(`${servers[0].url}/api/v1${path}`, request);
    const text = Buffer.from(await response.arrayBuffer()).toString();
    assert(response.ok, `${method} ${path}: ${text}`);
    return text;
  }
  const create = async (path, body) => JSON.parse(await call("POST", path, body)).id;
  const projects = [];
  return {
    url: servers[0].url,
    folder: servers[0].folder,
    user,
    token,
    call,
    create,
    command,
    target: {
      urls: servers.map(({ url }) => `${url.replace("http", "ws")}/api/v1/sync`),
      pids: servers.map((it) => it.pid),
      token,
    },
    /** Each script is in a project of its own, as in a classroom. */
    async rooms(count) {
      const scripts = [];
      while (scripts.length < count) {
        projects.push(await create("/projects", { name: "Game" }));
        scripts.push(await create(`/projects/${projects.at(-1)}/scripts`, { name: "a" }));
      }
      return scripts;
    },
    projects: () => projects.map((id) => `${servers[0].url.replace("http", "ws")}/api/v1/projects/${id}`),
    async check(rooms) {
      for (const [number, texts] of rooms.entries()) {
        const served = await call("GET", `/projects/${projects[number]}/scripts/a.prose`);
        assert.deepEqual([...served.matchAll(/say\(self, "(.*)"\)/g)].map((found) => found[1]).sort(), texts.sort());
      }
    },
    stop: () => Promise.all(servers.map((server) => server.stop())),
  };
}
