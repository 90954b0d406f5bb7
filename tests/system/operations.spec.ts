import { execFile } from "node:child_process";
import { readdirSync, readFileSync, statSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { BINARY } from "../browser/server";
import { expect, freePort, launchProxy, PASSWORD, Postgres, Program, Studio, test, wordsIn } from "./support";

const logIn = (studio: Studio, username: string, password: string, headers = {}) =>
  fetch(`${studio.url}/api/v1/session`, { method: "POST", headers, body: JSON.stringify({ username, password }) });

test("a backup made while people edit goes from SQLite to PostgreSQL and back", async ({ keep }) => {
  const [old, postgres] = await Promise.all([keep(Studio.launch()), keep(Postgres.launch())]);
  const owner = await Program.of(old, "owner", { admin: true });
  const { project, id } = await owner.newScript();
  const picture = Buffer.from(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==",
    "base64",
  );
  const headers = { authorization: `Bearer ${owner.token}` };
  const sent = await fetch(`${old.url}/api/v1${project}/uploads/images?name=Dot`, {
    method: "POST",
    headers,
    body: picture,
  });
  const upload = `${project}/uploads/images/${(await sent.json()).id}`;
  await owner.json("POST", "/classes", { name: "Year 5" });
  await owner.json("POST", `${project}/releases`, {});
  const unchanging = ["/projects", "/classes", `${project}/bundle?release=1`, `${project}/registry`, upload];
  // A project's size grows with the edits.
  const read = (program: Program) =>
    Promise.all(unchanging.map(async (path) => (await program.text("GET", path)).replace(/"bytes":\d+/, "")));
  const before = await read(owner);

  const client = await owner.edit(id);
  const stop = client.keepEditing(20);
  client.say();
  await client.saved();
  const savedBefore = client.savedWords;
  const file = join(old.data, "monday.backup");
  await old.command(["backup", file]);
  stop();
  const late = client.say();
  await client.saved();
  await expect(old.command(["restore", file])).rejects.toThrow("stop the server");
  await old.kill();
  await expect(old.command(["restore", file])).rejects.toThrow("needs an empty one");

  const moved = await keep(Studio.create({ database: postgres.url }));
  await moved.command(["restore", file]);
  await moved.start();
  expect(await read(owner.at(moved))).toEqual(before);
  const words = async () => wordsIn(await owner.at(moved).text("GET", `${project}/scripts/a.prose`));
  expect(await words()).toEqual(expect.arrayContaining(savedBefore));
  expect(await words()).not.toContain(late);

  // A client that holds newer edits than the backup gives them back.
  client.provider.destroy();
  await (await owner.at(moved).edit(id, client.doc)).saved();
  expect((await words()).sort()).toEqual([...client.said].sort());

  await moved.command(["backup", file]);
  const home = await keep(Studio.create());
  await home.command(["restore", file]);
  await home.start();
  expect(await read(owner.at(home))).toEqual(before);
  expect((await logIn(home, owner.username, PASSWORD)).status).toBe(200);

  const empty = await keep(Studio.create());
  await expect(empty.command(["backup", file])).rejects.toThrow("there is no database");
  await expect(empty.command(["user", "password", "owner"], PASSWORD)).rejects.toThrow("there is no database");
  await empty.start();
  await expect(empty.command(["backup", file])).rejects.toThrow("nothing to back up");
  await empty.kill();
  truncateSync(file, statSync(file).size / 2);
  await expect(empty.command(["restore", file])).rejects.toThrow("not a whole Prose Studio backup");
});

test("data files are private, and the log and the metrics give nothing away", async ({ keep }) => {
  const studio = await keep(Studio.launch({ flags: ["--log-json"], env: { PROSE_LOG: "trace" } }));
  const [admin, member] = [await Program.of(studio, "admin", { admin: true }), await Program.of(studio, "member")];
  const client = await admin.edit((await admin.newScript()).id);
  client.say();
  await client.saved();
  const cookie = (await logIn(studio, admin.username, PASSWORD)).headers.get("set-cookie") ?? "";
  await logIn(studio, PASSWORD, "typed into the wrong field");

  expect(readdirSync(studio.data).filter((name) => statSync(join(studio.data, name)).mode & 0o077)).toEqual([]);
  expect((await fetch(`${studio.url}/api/v1/metrics`)).status).toBe(401);
  expect((await member.send("GET", "/metrics")).status).toBe(403);
  expect(await admin.text("GET", "/metrics")).toMatch(/^prose_connections 1$/m);
  expect((await fetch(studio.url)).headers.get("content-security-policy")).toContain("default-src 'self'");

  await studio.kill("SIGTERM");
  const lines = studio.log.trim().split("\n");
  expect(lines.map((line) => JSON.parse(line).fields.route)).toContain("/api/v1/projects");
  const stored = readFileSync(join(studio.data, "prose.db"), "latin1");
  for (const secret of [PASSWORD, admin.token, cookie.split(/[=;]/)[1], studio.setupLink.split("#")[1]]) {
    expect(studio.log + stored).not.toContain(secret);
  }
});

test("an admin who lost the password gets back in from the command line", async ({ keep }) => {
  const studio = await keep(Studio.launch());
  const admin = await Program.of(studio, "admin", { admin: true });
  await studio.command(["user", "password", admin.username], "a brand new one\r\n");
  expect((await logIn(studio, admin.username, PASSWORD)).status).toBe(401);
  expect((await logIn(studio, admin.username, "a brand new one")).status).toBe(200);
  expect((await admin.send("GET", "/session")).status).toBe(401);
});

test("a forwarded address is believed only from a named proxy", async ({ keep }) => {
  for (const [flags, status] of [
    [[], 429],
    [["--trusted-proxy", "127.0.0.0/8"], 401],
  ] as [string[], number][]) {
    const studio = await keep(Studio.launch({ flags }));
    const guess = async (from: string) => (await logIn(studio, "owner", "a guess", { "x-forwarded-for": from })).status;
    for (let count = 0; count < 10; count++) await guess(`198.51.100.${count}, 192.0.2.1`);
    expect(await guess("192.0.2.1")).toBe(429);
    expect(await guess("192.0.2.2")).toBe(status);
  }
});

test("the command line reaches a server over HTTPS, once it trusts the school's authority", async ({ keep }) => {
  const port = await freePort();
  const url = `https://localhost:${port}`;
  const studio = await keep(Studio.launch({ flags: ["--public-url", url] }));
  const { authority } = await keep(launchProxy(port, [studio.url]));
  const owner = await Program.of(studio, "owner");
  const project = (await owner.newScript()).project.replace("/projects/", "");
  const folder = join(studio.data, "game");
  const pull = (env: object) =>
    promisify(execFile)(BINARY, ["pull", folder, "--server", url, "--project", project], {
      env: { PROSE_TOKEN: owner.token, ...env },
    });
  await expect(pull({})).rejects.toThrow("does not trust the certificate");
  await pull({ SSL_CERT_FILE: authority });
  expect(readdirSync(join(folder, "scripts"))).toContain("a.json");
});
