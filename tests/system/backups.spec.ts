import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { BINARY } from "../browser/server";
import { expect, Postgres, Program, Redis, Studio, test } from "./support";

test("a watching game ends with the current bundle after the data folder is put back from a copy", async ({ keep }) => {
  const [studio, elsewhere] = [await keep(Studio.launch()), await keep(Studio.create())];
  const owner = await Program.of(studio, "owner");
  const { project, id } = await owner.newScript();
  const ship = async () => {
    const client = await owner.edit(id);
    const word = client.say();
    await client.saved();
    client.close();
    const { number } = await owner.json("POST", `${project}/releases`, {});
    await owner.json("PUT", `${project}/channels/stable`, { release: number });
    return word;
  };
  const old = await ship();
  const [copy, out] = [join(elsewhere.data, "copy"), join(elsewhere.data, "out")];
  await studio.kill("SIGTERM");
  cpSync(studio.data, copy, { recursive: true });
  await studio.start();

  const flags = ["--server", studio.url, "--project", project.replace("/projects/", ""), "--token", owner.token];
  const game = spawn(BINARY, ["pull", out, "--channel", "stable", "--watch", ...flags], { stdio: "ignore" });
  await keep(Promise.resolve({ dispose: async () => void game.kill() }));
  const bundle = () => (existsSync(join(out, "bundle.json")) ? readFileSync(join(out, "bundle.json"), "utf8") : "");
  const lost = await ship();
  await expect.poll(bundle).toContain(lost);

  await studio.kill();
  rmSync(studio.data, { recursive: true });
  cpSync(copy, studio.data, { recursive: true });
  await studio.start();
  await expect.poll(bundle).not.toContain(lost);
  expect(bundle()).toContain(old);
  await expect.poll(bundle).toContain(await ship());
});

test("nodes that start together make one scheduled backup, which is private and restores", async ({ keep }) => {
  const [postgres, redis, home] = await Promise.all([
    keep(Postgres.launch()),
    keep(Redis.launch()),
    keep(Studio.create()),
  ]);
  const folder = join(home.data, "backups");
  const options = { database: postgres.url, flags: ["--redis", redis.url, "--backups", folder] };
  const nodes = [await keep(Studio.create(options)), await keep(Studio.create(options))];
  const admin = await Program.of(nodes[0], "admin", { admin: true });
  // A locked table holds the first node's backup up until the second has found one due too.
  const holder = spawn("psql", [postgres.url, "-qAt"]);
  await keep(Promise.resolve({ dispose: async () => void holder.kill() }));
  holder.stdin.write("BEGIN; LOCK thread_reads; SELECT 'held';\n");
  await once(holder.stdout, "data");
  await Promise.all(nodes.map((node) => node.start()));
  const waits = "SELECT wait_event FROM pg_stat_activity WHERE wait_event_type = 'Lock' ORDER BY 1";
  await expect.poll(() => String(execFileSync("psql", [postgres.url, "-Atc", waits]))).toBe("advisory\nrelation\n");
  holder.stdin.end("COMMIT;\n");
  for (const node of nodes) {
    await expect.poll(() => admin.at(node).text("GET", "/metrics")).toMatch(/^prose_backup_age_seconds \d+$/m);
  }
  const files = readdirSync(folder).map((name) => join(folder, name));
  expect(files).toEqual([expect.stringMatching(/prose-\d{4}-\d\d-\d\dT\d{4}Z-\w{6}\.backup$/)]);
  expect([folder, ...files].filter((path) => statSync(path).mode & 0o077)).toEqual([]);
  await home.command(["restore", files[0]]);
  await home.start();
  expect((await admin.at(home).json("GET", "/session")).username).toBe(admin.username);
});
