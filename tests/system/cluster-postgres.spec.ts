// A PostgreSQL that restarts, fails over, stands behind a pooler, or is set up in another way than ours.

import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { join } from "node:path";
import {
  expect,
  hearEachOther,
  type Keep,
  launchCluster,
  launchPgBouncer,
  Postgres,
  Program,
  Studio,
  test,
  wordsIn,
} from "./support";

const TAKEN = "another Prose Studio server is already using this database";
const CLAIMS = "FROM pg_locks WHERE locktype = 'advisory' AND objid = x'726f7365'::int AND granted";

async function launchAlone(keep: Keep, database: string) {
  const studio = await keep(Studio.launch({ database }));
  const owner = await Program.of(studio, "owner");
  const { project, id } = await owner.newScript();
  const stored = async (at = studio) => wordsIn(await owner.at(at).text("GET", `${project}/scripts/a.prose`));
  return { studio, owner, id, stored, editor: await owner.edit(id) };
}

/** A network whose `cut` ends the connections on the client's side only, so that PostgreSQL thinks them alive. */
async function launchNetwork(port: number) {
  const [near, far]: Socket[][] = [[], []];
  const server = createServer({ noDelay: true }, (client) => {
    const database = connect({ port, host: "127.0.0.1", noDelay: true });
    for (const socket of [client, database]) socket.on("error", () => {});
    client.pipe(database, { end: false }).pipe(client);
    near.push(client);
    far.push(database);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const end = (sockets: Socket[]) => sockets.splice(0).map((socket) => socket.destroy());
  return {
    url: `postgres://prose@127.0.0.1:${(server.address() as AddressInfo).port}/postgres`,
    cut: () => end(near),
    async dispose() {
      end([...near, ...far]);
      server.close();
    },
  };
}

test("a server on its own takes its lock again, or stops", async ({ keep }) => {
  const postgres = await keep(Postgres.launch());
  const network = await keep(launchNetwork(postgres.port));
  const { studio, owner, id, stored, editor } = await launchAlone(keep, network.url);
  const rival = await keep(Studio.create({ database: postgres.url }));
  const holder = () => postgres.sql("postgres", `SELECT pid ${CLAIMS}`);
  const endClaim = () => postgres.sql("postgres", `SELECT pg_terminate_backend(pid) ${CLAIMS}`);
  const signal = (name: string) => process.kill(studio.pid as number, name);
  // Slow saves, so that one is under way at each mishap, with the project's row locked.
  await postgres.sql("postgres", "ALTER TABLE document_log ADD CHECK (pg_sleep(0.3) IS NOT NULL) NOT VALID");

  await test.step("after a restart of PostgreSQL, an ended session and a cut network", async () => {
    const stop = editor.keepEditing(100);
    for (const mishap of [() => postgres.crash().then(postgres.start), endClaim, network.cut]) {
      const before = await holder();
      await mishap();
      await expect.poll(async () => ["", before].includes(await holder())).toBe(false);
      await editor.saved();
    }
    await expect(rival.start()).rejects.toThrow(TAKEN);
    stop();
    await editor.saved();
    expect((await stored()).sort()).toEqual([...editor.said].sort());
    expect(editor.closeCodes).toEqual([]);
  });

  /** The first server stands still meanwhile, so the rival wins the race for the lock. */
  const editOnRival = async () => {
    signal("SIGSTOP");
    await endClaim();
    await rival.start();
    const other = await owner.at(rival).edit(id);
    const word = other.say();
    await other.saved();
    other.close();
    return word;
  };

  await test.step("it catches up with a server that came and went", async () => {
    const word = await editOnRival();
    await rival.kill();
    signal("SIGCONT");
    await expect.poll(() => editor.has(word)).toBe(true);
  });

  await test.step("it saves nothing beside a server that stays, and stops with the reason", async () => {
    // This one's save stands still too.
    editor.say();
    await postgres.sql("postgres", "SELECT pg_sleep(0.05)");
    const word = await editOnRival();
    const late = editor.say();
    editor.ask();
    signal("SIGCONT");
    await expect.poll(() => studio.log).toContain(`error: this server has stopped: ${TAKEN}`);
    expect(editor.savedWords).not.toContain(late);
    expect(await stored(rival)).toEqual(expect.arrayContaining([...editor.savedWords, word]));
    expect(await stored(rival)).not.toContain(late);
    await (await owner.at(rival).edit(id, editor.doc)).saved();
    expect(await stored(rival)).toContain(late);
  });
});

test("nodes go on together after a restart, and after a failover to a standby that was behind", async ({ keep }) => {
  const { postgres, nodes, owner, project, id } = await launchCluster(keep, 2);
  const [first, second] = await Promise.all(nodes.map((node) => owner.at(node).edit(id)));
  const stored = async (node: Studio) => wordsIn(await owner.at(node).text("GET", `${project}/scripts/a.prose`)).sort();

  await test.step("a node from before a restart and one from after it", async () => {
    await nodes[1].kill();
    await postgres.crash();
    await postgres.start();
    await nodes[1].start();
    await hearEachOther(first, second);
    expect(first.closeCodes).toEqual([]);
  });

  const standby = await keep(postgres.copy({ standby: true }));
  for (let round = 0; round < 3; round++) {
    first.say();
    await first.saved();
  }
  for (const node of nodes) expect(await stored(node)).toEqual(first.said);
  await postgres.crash();
  standby.port = postgres.port;
  await standby.start();
  await expect(Studio.launch({ database: standby.url })).rejects.toThrow("it is a read-only standby");
  await standby.sql("postgres", "SELECT pg_promote()");

  second.say();
  await Promise.all([first.saved(), second.saved()]);
  await hearEachOther(first, second);
  const said = [...first.said, ...second.said].sort();
  for (const node of nodes) await expect(async () => expect(await stored(node)).toEqual(said)).toPass();
  for (const client of [first, second]) client.close();
  await nodes[0].kill();
  await nodes[0].start();
  expect(await stored(nodes[0])).toEqual(said);
});

test("behind PgBouncer, session mode works and all else is refused with the reason", async ({ keep }) => {
  const postgres = await keep(Postgres.launch());
  const pools = {
    session: "pool_mode=session pool_size=40",
    small: "pool_mode=session pool_size=5",
    transaction: "pool_mode=transaction",
    statement: "pool_mode=statement",
  };
  const settings = "ignore_startup_parameters = extra_float_digits\n";
  const [bouncer, rotating, plain] = await Promise.all(
    [settings, `${settings}server_round_robin = 1\nmin_pool_size = 4\nquery_wait_timeout = 2`, ""].map((more) =>
      keep(launchPgBouncer(postgres, pools, more)),
    ),
  );
  const { studio, editor, stored } = await launchAlone(keep, bouncer.urlOf("session"));
  const backup = join(studio.data, "backup");
  await studio.command(["backup", backup]);

  await postgres.sql("postgres", `SELECT pg_terminate_backend(pid) ${CLAIMS}`);
  await expect.poll(() => studio.log).toContain("the database is locked again");
  await expect(Studio.launch({ database: bouncer.urlOf("session") })).rejects.toThrow(TAKEN);
  const word = editor.say();
  await editor.saved();
  expect(await stored()).toEqual([word]);
  await studio.kill();

  const commands = ["serve --listen 127.0.0.1:0", "user add ada", "user password ada", "token create --user ada"];
  for (const database of [bouncer.urlOf("transaction"), bouncer.urlOf("statement"), rotating.urlOf("transaction")]) {
    const pooled = await keep(Studio.create({ database }));
    for (const words of [...commands.map((it) => it.split(" ")), ["backup", backup], ["restore", backup]]) {
      await expect(pooled.command(words, "correct horse")).rejects.toThrow("in transaction or statement mode");
    }
  }
  await expect(Studio.launch({ database: plain.urlOf("session") })).rejects.toThrow("ignore_startup_parameters");
  await expect(Studio.launch({ database: rotating.urlOf("small") })).rejects.toThrow("needs 17 connections");
});

test("what an admin has set for the role is overridden or refused", async ({ keep }) => {
  const postgres = await keep(Postgres.launch());
  const set = (...changes: string[]) => postgres.sql("postgres", ...changes.map((it) => `ALTER ROLE school ${it}`));
  await postgres.sql("postgres", "CREATE ROLE school LOGIN", "CREATE DATABASE school OWNER school");
  await set(
    "SET synchronous_commit = off",
    "SET default_transaction_isolation = serializable",
    ...["statement", "lock", "idle_session", "idle_in_transaction_session"].map((it) => `SET ${it}_timeout = '1min'`),
  );
  const { studio, editor, stored } = await launchAlone(keep, postgres.urlOf("school", "school"));

  await test.step("an edit is written with our settings", async () => {
    await postgres.sql(
      "school",
      "ALTER TABLE document_log ADD COLUMN settings TEXT",
      `ALTER TABLE document_log ALTER settings SET DEFAULT concat_ws(', ', current_setting('synchronous_commit'),
         current_setting('transaction_isolation'), current_setting('statement_timeout'), current_setting('lock_timeout'),
         current_setting('idle_session_timeout'), current_setting('idle_in_transaction_session_timeout'))`,
    );
    editor.say();
    await editor.saved();
    expect(await postgres.sql("school", "SELECT MAX(settings) FROM document_log")).toBe(
      "on, read committed, 0, 0, 0, 0",
    );
  });

  await test.step("a role that is no superuser can tell a restart from a failover", async () => {
    await postgres.crash();
    await postgres.start();
    await expect.poll(() => studio.log).toContain("the database is locked again");
  });

  await test.step("a new schema at the front of the search path does not hide the tables", async () => {
    editor.close();
    await studio.kill();
    await postgres.sql("school", "CREATE SCHEMA AUTHORIZATION school");
    await studio.start();
    expect(await stored()).toEqual(editor.said);
    await studio.kill();
  });

  await set("CONNECTION LIMIT 10");
  await expect(studio.start()).rejects.toThrow(/needs 17 connections.*too many connections for role/);
  await set("CONNECTION LIMIT -1", "SET default_transaction_read_only = on");
  await expect(studio.start()).rejects.toThrow("it is read-only");
});

test("the compose file hands any password to its nodes", async ({ keep }) => {
  const password = "1/a@b %41%$HOME $$ #?:\\é";
  const postgres = await keep(Postgres.launch());
  writeFileSync(join(postgres.folder, "pg_hba.conf"), "host all all 127.0.0.1/32 scram-sha-256");
  await postgres.sql("postgres", "CREATE DATABASE prose", `ALTER ROLE prose PASSWORD '${password}'`);
  await postgres.crash();
  await postgres.start();

  // Compose puts a variable's value in as it is, after it has read the YAML.
  const variable = (name: string) =>
    (new RegExp(`^ +${name}: (.*)`, "m").exec(readFileSync("docker-compose.yml", "utf8"))?.[1] ?? "")
      .replace("@postgres/", `@127.0.0.1:${postgres.port}/`)
      .replace(/\$\{POSTGRES_PASSWORD:-}/, () => password);
  expect(variable("POSTGRES_PASSWORD")).toBe(password);
  const database = variable("PROSE_DATABASE");
  await keep(Studio.launch({ database, env: { PGPASSWORD: variable("PGPASSWORD") } }));
  await expect(Studio.launch({ database, env: { PGPASSWORD: "wrong" } })).rejects.toThrow("authentication failed");

  const refusal = await Studio.launch({ database: database.replace("@", ":a/secret@") }).catch(String);
  expect(refusal).toContain("percent-encode");
  expect(refusal).not.toContain("secret");
});
