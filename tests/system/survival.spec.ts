import { execFileSync } from "node:child_process";
import { statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import * as prng from "lib0/prng";
import { expect, Program, rounds, Studio, test, wordsIn } from "./support";

test("kill -9 at random moments loses nothing that was called saved", async ({ keep }) => {
  test.setTimeout(rounds(180_000, 0));
  const studio = await keep(Studio.launch());
  const owner = await Program.of(studio, "owner");
  const random = prng.create(1);
  let [script, promised] = [await owner.newScript(), [] as string[]];
  for (let round = 1; round <= rounds(12, 1000); round++) {
    const clients = [await owner.edit(script.id), await owner.edit(script.id)];
    for (const client of clients) {
      client.keepEditing(prng.int32(random, 2, 10));
      // Big enough that every few commits write a snapshot.
      client.doc.getMap("kinds").observe((_, { local }) => {
        if (local) client.doc.getMap("values").set("s1|note", prng.word(random).padEnd(8000, "."));
      });
    }
    // The wait is the input here: the moment of the kill.
    await setTimeout(prng.int32(random, 0, 200));
    await studio.kill();
    for (const client of clients) client.close();
    promised.push(...clients.flatMap((client) => client.savedWords));

    await studio.start();
    const [tree, prose] = await Promise.all(
      ["json", "prose"].map(async (kind) => wordsIn(await owner.text("GET", `${script.project}/scripts/a.${kind}`))),
    );
    expect(
      promised.filter((word) => !tree.includes(word)),
      `round ${round}`,
    ).toEqual([]);
    expect(prose, `round ${round}`).toEqual(tree);
    const fresh = await owner.edit(script.id);
    expect([...fresh.doc.getMap("kinds").keys()].sort()).toEqual(["s1", ...tree].sort());
    promised.push(fresh.say());
    await fresh.saved();
    fresh.close();
    if (round % 20 === 0) [script, promised] = [await owner.newScript(), []];
  }
});

test("a disk with no room gets no false Saved, a clear message, and recovery", async ({ keep }) => {
  // Ignoring the signal turns a write past the file size limit into an error, as on a full disk.
  const studio = await keep(Studio.launch({ through: ["bash", "-c", 'trap "" XFSZ; exec "$@"', "-"] }));
  const owner = await Program.of(studio, "owner");
  const { project, id } = await owner.newScript();
  const client = await owner.edit(id);
  const good = client.say();
  await client.saved();
  const allow = (bytes: number | string) => execFileSync("prlimit", [`--pid=${studio.pid}`, `--fsize=${bytes}:`]);
  const readiness = async () => (await fetch(`${studio.url}/readyz`)).text();
  await owner.text("GET", `${project}/bundle`);

  allow(statSync(join(studio.data, "prose.db-wal")).size);
  const unlucky = client.say();
  client.doc.getMap("values").set("s1|note", "long ".repeat(10_000));
  const saving = client.saved();
  await expect.poll(readiness).toContain("edits cannot be saved");
  await expect.poll(() => studio.log).toContain("cannot save edits");
  const refused = await owner.send("POST", "/projects", { name: "Another" });
  expect([refused.status, (await refused.json()).detail]).toEqual([503, expect.stringContaining("cannot save")]);
  expect(client.savedWords).toEqual([good]);
  expect(await owner.text("GET", `${project}/scripts/a.prose`)).toContain(good);

  allow("unlimited");
  await saving;
  await expect.poll(readiness).toBe("ok\n");
  client.close();
  await studio.kill();
  await studio.start();
  expect(wordsIn(await owner.text("GET", `${project}/scripts/a.prose`))).toEqual([good, unlucky]);
});

test("a stop signal saves what nobody asked about, and tells clients to come back", async ({ keep }) => {
  const studio = await keep(Studio.launch());
  const owner = await Program.of(studio, "owner");
  const { project, id } = await owner.newScript();
  const [writer, witness] = [await owner.edit(id), await owner.edit(id)];
  writer.say();
  const last = writer.say();
  await expect.poll(() => witness.has(last)).toBe(true);
  expect(await studio.kill("SIGTERM")).toBe(0);
  await expect.poll(() => writer.closeCodes).toContain(4503);
  writer.close();
  witness.close();
  await studio.start();
  expect(await owner.text("GET", `${project}/scripts/a.prose`)).toContain(last);
});
