// Authorised fetches of compiled output, beside nginx serving the same bytes from a file.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { chmodSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { script } from "../language/scripts.mjs";
import { prose, start } from "./servers.mjs";

function cpuSeconds(pid) {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ");
  return (Number(fields[11]) + Number(fields[12])) / 100;
}

async function requestsForEachCpuSecond(pid, url, headers, status) {
  if (status === 304) headers = { ...headers, "if-none-match": (await fetch(url, { headers })).headers.get("etag") };
  assert.equal((await fetch(url, { headers, cache: "force-cache" })).status, status);
  const before = cpuSeconds(pid);
  const flags = Object.entries(headers).flatMap(([name, value]) => ["-H", `${name}: ${value}`]);
  const report = execFileSync("wrk", ["-t1", "-c32", "-d3s", ...flags, url], { encoding: "utf8" });
  assert(!report.includes("Non-2xx"), report);
  return Number(/(\d+) requests in/.exec(report)[1]) / (cpuSeconds(pid) - before);
}

function nginx(port, folder) {
  chmodSync(folder, 0o755);
  const scratch = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
    .map((use) => `${use}_temp_path ${use};`)
    .join(" ");
  const site = `access_log off; sendfile on; keepalive_requests 1000000; server { listen 127.0.0.1:${port}; root .; }`;
  writeFileSync(join(folder, "conf"), `daemon off; master_process off; pid pid; events {} http { ${scratch} ${site} }`);
  return ["nginx", ["-p", folder, "-c", "conf", "-e", "stderr"]];
}

export async function measureFetches() {
  const [studio, files] = [await prose(), await start(nginx)];
  try {
    const project = `/projects/${await studio.create("/projects", { name: "Game" })}`;
    await studio.call("PUT", `${project}/scripts/a.json`, script(1100, { depth: 1, actions: 4 }));
    const { token } = JSON.parse(await studio.call("POST", `${project}/tokens`, { name: "game" }));
    for (const path of ["scripts/a.prose", "bundle"]) {
      const bytes = await studio.call("GET", `${project}/${path}`);
      writeFileSync(join(files.folder, "file"), bytes);
      for (const status of [200, 304]) {
        const url = `${studio.url}/api/v1${project}/${path}`;
        const ours = await requestsForEachCpuSecond(
          studio.target.pids[0],
          url,
          { authorization: `Bearer ${token}` },
          status,
        );
        const theirs = await requestsForEachCpuSecond(files.pid, `${files.url}/file`, {}, status);
        const figures = `${Math.round(ours)} beside nginx's ${Math.round(theirs)} (${(ours / theirs).toFixed(2)}×)`;
        console.log(
          `fetch, ${path} of ${Math.round(bytes.length / 1000)} KB, ${status}: ${figures} for each CPU-second`,
        );
      }
    }
  } finally {
    await Promise.all([studio.stop(), files.stop()]);
  }
}
