// A Redis that is shared with others, that lies, or that refuses.

import { createHmac } from "node:crypto";
import { join } from "node:path";
import * as Y from "yjs";
import { expect, hearEachOther, launchCluster, Postgres, Program, Redis, Studio, test, wordsIn } from "./support";

test("no kind of copy that shares the Redis reaches the live editors", async ({ keep }) => {
  const { postgres, redis, nodes, owner, id } = await launchCluster(keep, 2);
  // A template must have no connections.
  await Promise.all(nodes.map((node) => node.kill("SIGTERM")));
  await postgres.sql("template1", "CREATE DATABASE cloned TEMPLATE postgres");
  await Promise.all(nodes.map((node) => node.start()));

  const stagingOn = (database: string) => keep(Studio.create({ database, flags: ["--redis", `${redis.url}/1`] }));
  const [backup, dump] = [join(nodes[0].data, "backup"), join(postgres.folder, "dump")];
  await postgres.sql("postgres", "CREATE DATABASE restored", "CREATE DATABASE dumped");
  await nodes[0].command(["backup", backup]);
  const restored = await stagingOn(postgres.urlOf("restored"));
  await restored.command(["restore", backup]);
  await postgres.run("pg_dump", "--format=custom", `--file=${dump}`, postgres.url);
  await postgres.run("pg_restore", `--dbname=${postgres.urlOf("dumped")}`, dump);
  const files = await keep(postgres.copy());
  await files.start();
  const others = await Promise.all([postgres.urlOf("dumped"), postgres.urlOf("cloned"), files.url].map(stagingOn));

  const [live, colleague] = await Promise.all(nodes.map((node) => owner.at(node).edit(id)));
  await hearEachOther(live, colleague);
  for (const staging of [restored, ...others]) {
    await staging.start();
    const { stdout } = await staging.command(["token", "create", "--user", owner.username]);
    const tester = await new Program(staging.url, stdout.trim()).edit(id);
    tester.doc.getMap("values").set("s1|name", "Staging");
    await tester.saved();
    tester.say();
    await tester.saved();
    await hearEachOther(live, colleague);
    live.doc.getMap("values").set("s1|name", "Live");
    await live.saved();
    tester.close();
    await staging.kill();
  }

  const word = live.say();
  await live.saved();
  const seen = [...colleague.doc.getMap("kinds").keys()].join();
  for (const client of [live, colleague]) client.close();
  await nodes[0].kill();
  await nodes[0].start();
  const reloaded = await owner.edit(id);
  expect(reloaded.has(word), "an edit that said Saved is in the log").toBe(true);
  expect(reloaded.doc.getMap("values").get("s1|name")).toBe("Live");
  expect(wordsIn(seen)).toEqual([word]);
});

test("an edit is taken only from a node of the same database, and a row only from the database", async ({ keep }) => {
  const { postgres, redis, nodes, owner, project, id } = await launchCluster(keep, 1);
  const editor = await owner.edit(id);
  await expect.poll(redis.topics).toContain(id);
  const channel = redis.topics().match(`.*${id}`)?.[0];
  const secret = await postgres.sql("postgres", "SELECT secret FROM bus_secrets");
  const publish = (key: string, topic: string, ...note: Uint8Array[]) => {
    const message = Buffer.concat([Buffer.from("stranger"), ...note]);
    const signature = createHmac("sha256", key).update(`${topic}\0`).update(message).digest();
    expect(redis.command(`publish ${channel}`, Buffer.concat([signature, message]))).toBe("1\n");
  };
  const record = (word: string) => {
    const doc = new Y.Doc();
    doc.getMap("kinds").set(word, "sentence");
    doc.getMap("places").set(word, "root|sub|z0");
    const update = Y.encodeStateAsUpdate(doc);
    return Buffer.of(0, update.length, ...update);
  };
  const [edit, secondRow] = [Buffer.of(0), Buffer.of(1, 0, 0, 0, 0, 0, 0, 0, 2)];

  publish("another secret", `document:${id}`, edit, record("unsigned"));
  publish(secret, "document:another", edit, record("misplaced"));
  publish(secret, `document:${id}`, secondRow, record("unlogged"));
  publish(secret, `document:${id}`, edit, record("genuine"));
  await expect.poll(() => editor.has("genuine")).toBe(true);
  expect(["unsigned", "misplaced", "unlogged"].filter(editor.has)).toEqual([]);

  const word = editor.say();
  await editor.saved();
  editor.close();
  await nodes[0].kill();
  await nodes[0].start();
  expect(await owner.text("GET", `${project}/scripts/a.prose`)).toContain(word);
  const rows = `SELECT string_agg(position::text, ',' ORDER BY position) FROM document_log WHERE document_id = '${id}'`;
  expect(await postgres.sql("postgres", rows)).toMatch(/^1,2(,3)?$/);
});

test("a refusal is logged once with its cause, and tried again ever more slowly", async ({ keep }) => {
  const [postgres, redis] = await Promise.all([keep(Postgres.launch()), keep(Redis.launch())]);
  const allowed = "reset on >right &prose:* +ping +publish +subscribe +unsubscribe";
  const refusals = {
    locked: ["off", /cannot connect to Redis.*WRONGPASS/],
    deaf: ["-subscribe", /cannot subscribe to Redis.*NOPERM/],
    mute: ["-publish", /cannot publish to Redis.*NOPERM/],
  } as const;
  const started = Date.now();
  const nodes = await Promise.all(
    Object.entries(refusals).map(([user, [rule]]) => {
      redis.command(`acl setuser ${user} ${allowed} ${rule}`);
      const flags = ["--redis", redis.url.replace("//", `//${user}:right@`)];
      return keep(Studio.launch({ database: postgres.url, flags }));
    }),
  );
  const lines = (node: Studio) => node.log.split("\n").filter((line) => line.includes("Redis"));
  const tries = () => Number(/cmdstat_publish:.*rejected_calls=(\d+)/.exec(redis.command("info commandstats"))?.[1]);

  const owner = await Program.of(nodes[0], "owner");
  const { project, id } = await owner.newScript();
  const editors = await Promise.all(nodes.map((node) => owner.at(node).edit(id)));
  await expect.poll(tries).toBeGreaterThanOrEqual(4);
  expect(tries()).toBeLessThanOrEqual(2 + Math.log2((Date.now() - started) / 250));
  expect(nodes.map(lines)).toEqual(Object.values(refusals).map(([, line]) => [expect.stringMatching(line)]));

  for (const user in refusals) redis.command(`acl setuser ${user} ${allowed}`);
  for (const node of nodes) await expect.poll(() => lines(node)[1]).toContain("Redis works again");
  await hearEachOther(editors[0], editors[1]);
  await hearEachOther(editors[0], editors[2]);

  await test.step("permissions that are taken away later", async () => {
    const page = await owner.listen(`${project}/live`);
    redis.command("acl setuser deaf resetchannels");
    redis.command("acl setuser mute -publish");
    editors[2].say();
    await editors[2].saved();
    await expect.poll(() => lines(nodes[1]).slice(2)).toEqual([expect.stringMatching(refusals.deaf[1])]);
    await expect.poll(() => lines(nodes[2]).slice(2)).toEqual([expect.stringMatching(refusals.mute[1])]);

    // The page's own node never lost Redis, but has missed what the other could not say.
    redis.command("acl setuser mute +publish");
    await page.hears(/"unsure"/);
  });
});
