// How long a bystander waits for Saved while a student is erased from a SQLite database of a gigabyte.

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import WebSocket from "ws";
import * as Y from "yjs";
import { prose } from "./servers.mjs";

const SAVE_MARK = 102;
const MIB = 1024 * 1024;

/** Makes an edit every 50 ms, and notes how long each took to be saved. */
async function keepSaving(studio, script) {
  const socket = new WebSocket(`${studio.target.urls[0]}/${script}`, {
    headers: { authorization: `Bearer ${studio.token}` },
  });
  const [doc, asked, waits] = [new Y.Doc(), [], []];
  socket.on("message", (message) => {
    if (message[0] === SAVE_MARK) waits.push(performance.now() - asked.shift());
  });
  await once(socket, "open");
  doc.on("update", (update) => {
    asked.push(performance.now());
    socket.send(Buffer.from([0, 2, update.length, ...update]));
    socket.send(Buffer.of(SAVE_MARK, 1));
  });
  const timer = setInterval(() => doc.getMap("values").set("b1|1", `${waits.length}`), 50);
  return {
    async report(what) {
      while (asked[0] < performance.now() - 100) await setTimeout(10);
      const sorted = waits.splice(0).sort((a, b) => a - b);
      const at = (share) => sorted[Math.floor(share * (sorted.length - 1))].toFixed(1);
      console.log(`${what}: ${sorted.length} saves; median ${at(0.5)} ms, p99 ${at(0.99)} ms, longest ${at(1)} ms`);
    },
    stop() {
      clearInterval(timer);
      socket.close();
    },
  };
}

const upTo = (last) =>
  `WITH RECURSIVE numbers (n) AS (SELECT 2 UNION ALL SELECT n + 1 FROM numbers WHERE n <= ${last})`;

/** Rows of one record each: its author, and 100 bytes that nobody will replay. */
const history = ({ project, script }, author, rows) => `${upTo(rows)}
  INSERT INTO document_log (project_id, document_id, position, version, at, records)
  SELECT '${project}', '${script}', n, 1, 0, CAST(CHAR(16) || '${author}' || CHAR(100) || HEX(RANDOMBLOB(50)) AS BLOB)
  FROM numbers;`;

const files = ({ project }, count, bytes) => `
  ${upTo(count)} INSERT INTO blobs (hash, content) SELECT '${project}' || n, RANDOMBLOB(${bytes}) FROM numbers;
  ${upTo(count)} INSERT INTO older_files (id, project_id, path, hash, replaced_at)
  SELECT '${project}' || n, '${project}', 'sounds/' || n, '${project}' || n, 0 FROM numbers;`;

export async function measureErasure() {
  const studio = await prose();
  const file = join(studio.folder, "prose.db");
  const sql = (text) => execFileSync("sqlite3", ["-cmd", ".timeout 60000", file, text], { encoding: "utf8" }).trim();
  const work = async () => {
    const project = await studio.create("/projects", { name: "Game" });
    return { project, script: await studio.create(`/projects/${project}/scripts`, { name: "a" }) };
  };
  try {
    const { id, code } = JSON.parse(await studio.call("POST", "/classes", { name: "Year 7" }));
    const body = JSON.stringify({ code, username: "leaver", password: "correct horse" });
    await fetch(`${studio.url}/api/v1/classes/join`, { method: "POST", body });
    const leaver = sql("SELECT id FROM users WHERE username = 'leaver'");
    const [own, shared, others, open] = [await work(), await work(), await work(), await work()];
    await studio.call("PUT", `/projects/${own.project}/members/leaver`, { role: "owner" });
    await studio.call("DELETE", `/projects/${own.project}/members/${studio.user}`);
    await studio.call("PUT", `/projects/${shared.project}/members/leaver`, { role: "editor" });
    await setTimeout(2_000);
    sql(history(others, "x".repeat(16), 500_000) + files(others, 760, MIB));
    sql(history(own, leaver, 100_000) + files(own, 12, 8 * MIB) + history(shared, leaver, 20_000));
    sql("PRAGMA wal_checkpoint(TRUNCATE)");
    console.log(`The database has ${Math.round(statSync(file).size / MIB)} MiB.`);

    const bystander = await keepSaving(studio, open.script);
    await setTimeout(20_000);
    await bystander.report("Before");
    const started = performance.now();
    const seconds = () => ((performance.now() - started) / 1000).toFixed(1);
    await studio.call("POST", `/classes/${id}/students/leaver/erase`, {});
    console.log(`Answered after ${seconds()} s.`);
    while (sql("SELECT EXISTS (SELECT 1 FROM erasures) OR user_version FROM pragma_user_version") !== "0")
      await setTimeout(1_000);
    console.log(`Out of the files after ${seconds()} s.`);
    await bystander.report("Meanwhile");
    bystander.stop();
  } finally {
    await studio.stop();
  }
}
