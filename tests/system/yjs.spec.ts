// Holds the server's update check against the real Yjs.

import * as encoding from "lib0/encoding";
import * as prng from "lib0/prng";
import * as Y from "yjs";
import { toFile } from "../../client/src/model/file";
import { Script } from "../../client/src/model/script";
import { expect, Program, rounds, Studio, test } from "./support";

const MAPS = ["kinds", "places", "values"];
const IDS = ["a", "b", "c", "d", "e", "s1"];
const NUMBERS = [0, -1, 0.1, 2 ** 31, -(2 ** 31), 2 ** 53, 1e300, 5e-324, 1.5];
const contents = (doc: Y.Doc) => MAPS.map((name) => doc.getMap(name).toJSON());

/** A client's id decides who wins a conflict, so it comes from the seed too. */
const seededDoc = (random: prng.PRNG, gc: boolean) =>
  Object.assign(new Y.Doc({ gc }), { clientID: prng.uint32(random, 1, 2 ** 31) });

function editAtRandom(doc: Y.Doc, random: prng.PRNG) {
  const pick = <T>(choices: T[]) => prng.oneOf(random, choices);
  doc.transact(() => {
    for (let count = prng.int32(random, 1, 4); count > 0; count--) {
      const key = `${pick(IDS)}|${pick(["1", "2", "name", "disabled"])}`;
      const place = `${pick([...IDS, "root", "loose", "trash"])}|${pick(["sub", "when", "then", "1", "2"])}|${pick(["a0", "a1"])}`;
      pick<() => unknown>([
        () => doc.getMap("kinds").set(pick(IDS), pick(["sentence", "math.add", "text.say"])),
        () => doc.getMap("places").set(pick(IDS), place),
        () => doc.getMap("places").set(pick(IDS), place),
        () =>
          doc.getMap("values").set(key, pick([pick(NUMBERS), prng.bool(random), "", `\u0000é😀"${prng.word(random)}`])),
        () => doc.getMap("values").delete(key),
      ])();
    }
  }, "user");
}

test("whatever Yjs makes within the schema passes, and Rust and TypeScript read the same tree", async ({ keep }) => {
  test.setTimeout(rounds(120_000, 0));
  const owner = await Program.of(await keep(Studio.launch()), "owner");
  for (let seed = 1; seed <= rounds(15, 1000); seed++) {
    const random = prng.create(seed);
    const { project, id } = await owner.newScript();
    const clients = await Promise.all([true, true, false].map((gc) => owner.edit(id, seededDoc(random, gc))));
    const undo = new Y.UndoManager(
      MAPS.map((name) => clients[0].doc.getMap(name)),
      { trackedOrigins: new Set(["user"]), captureTimeout: 0 },
    );
    for (let step = 0; step < 60; step++) {
      const client = prng.oneOf(random, clients);
      const action = prng.int32(random, 0, 19);
      if (action === 0) client.provider.disconnect();
      else if (action === 1) client.provider.connect();
      else if (action === 2) undo.undo();
      else if (action === 3) undo.redo();
      // As one tab hands its state to another.
      else if (action === 4) Y.applyUpdate(client.doc, Y.encodeStateAsUpdate(prng.oneOf(random, clients).doc));
      else if (action === 5) await (client.provider.synced && client.saved());
      else editAtRandom(client.doc, random);
    }
    for (const client of clients) client.provider.connect();
    for (const client of [...clients, ...clients]) await client.saved();

    const fresh = await owner.edit(id);
    for (const client of clients) {
      expect(
        client.closeCodes.filter((code) => code >= 4000),
        `seed ${seed}`,
      ).toEqual([]);
      expect(contents(client.doc), `seed ${seed}`).toEqual(contents(fresh.doc));
    }
    expect(await owner.json("GET", `${project}/scripts/a.json`), `seed ${seed}`).toEqual(
      toFile(new Script(fresh.doc).tree),
    );
    for (const client of [fresh, ...clients]) client.close();
  }
});

test("whatever passes the check leaves a script that opens in Yjs, before and after a restart", async ({ keep }) => {
  test.setTimeout(rounds(120_000, 0));
  const studio = await keep(Studio.launch());
  const owner = await Program.of(studio, "owner");
  const random = prng.create(7);
  let passed = 0;
  for (let round = 0; round < rounds(3, 200); round++) {
    const { project, id } = await owner.newScript();
    const witness = await owner.edit(id);
    for (let attempt = 0; attempt < 60; attempt++) {
      const sender = await owner.edit(id);
      const draft = seededDoc(random, prng.bool(random));
      Y.applyUpdate(draft, Y.encodeStateAsUpdate(sender.doc));
      for (let count = 0; count < 3; count++) editAtRandom(draft, random);
      const update = Y.encodeStateAsUpdate(draft, prng.bool(random) ? Y.encodeStateVector(sender.doc) : undefined);
      for (let count = prng.int32(random, 1, 2); count > 0; count--) {
        const at = prng.int32(random, 0, update.length - 1);
        update[at] = prng.oneOf(random, [update[at] + 1, update[at] - 1, update[at] ^ (1 << prng.int32(random, 0, 7))]);
      }
      const closed = new Promise((done) => sender.provider.once("connection-close", done));
      const message = encoding.encode((encoder) => {
        encoding.writeUint8Array(encoder, Uint8Array.of(0, 2));
        encoding.writeVarUint8Array(encoder, update);
      });
      sender.provider.ws?.send(message);
      // An unknown message makes the server hang up once it has dealt with the one before.
      sender.provider.ws?.send(Uint8Array.of(77));
      await closed;
      sender.close();
    }
    await witness.saved();
    passed += witness.doc.store.clients.size - 1;
    const relayed = contents(witness.doc);
    witness.close();
    expect(studio.log).not.toContain("panicked");
    await studio.kill();
    await studio.start();
    const fresh = await owner.edit(id);
    expect(contents(fresh.doc), `round ${round}`).toEqual(relayed);
    expect(await owner.json("GET", `${project}/scripts/a.json`)).toEqual(toFile(new Script(fresh.doc).tree));
    fresh.close();
  }
  expect(passed).toBeGreaterThan(10);
});
