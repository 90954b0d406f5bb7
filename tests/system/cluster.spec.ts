import {
  type Client,
  expect,
  freePort,
  hearEachOther,
  launchCluster,
  launchProxy,
  PASSWORD,
  Program,
  Studio,
  test,
  wordsIn,
} from "./support";

const names = (client: Client) => [...client.provider.awareness.getStates().values()].map((state) => state.user?.name);

test("any node serves any request", async ({ keep }) => {
  const { redis, nodes, owner, project, id } = await launchCluster(keep);
  const guest = (await Program.of(nodes[0], "guest")).at(nodes[1]);
  await owner.text("PUT", `${project}/members/${guest.username}`, { role: "editor" });
  const [first, second] = [await owner.edit(id), await guest.edit(id)];
  const page = await owner.at(nodes[2]).listen(`${project}/live`);

  await test.step("edits, presence and who is where", async () => {
    const word = first.say();
    await expect.poll(() => second.has(word)).toBe(true);
    await expect.poll(() => names(first)).toContain("guest");
    await expect.poll(() => names(second)).toContain("owner");
    await page.hears(/"present".*"guest.*"owner/);
    await page.hears(/"compiled"/);
  });

  await test.step("a read after Saved has the edit, on a node that has nobody in the script", async () => {
    for (let round = 0; round < 10; round++) {
      const client = round % 2 ? first : second;
      const word = client.say();
      await client.saved();
      expect(await owner.at(nodes[2]).text("GET", `${project}/${round % 3 ? "scripts/a.prose" : "bundle"}`)).toContain(
        word,
      );
    }
  });

  await test.step("a push reaches the editors on other nodes", async () => {
    const body = await (await owner.send("GET", `${project}/folder`)).arrayBuffer();
    const word = first.say();
    await first.saved();
    await expect.poll(() => second.has(word)).toBe(true);
    const push = `${nodes[2].url}/api/v1${project}/folder?overwrite=everything`;
    const headers = { authorization: `Bearer ${owner.token}` };
    expect((await fetch(push, { method: "POST", headers, body })).status).toBe(200);
    const trashed = (client: Client) => [...client.doc.getMap("places").values()].includes("trash||");
    await expect.poll(() => [first, second].map(trashed)).toEqual([true, true]);
    expect(await owner.text("GET", `${project}/bundle`)).not.toContain(word);
  });

  await test.step("comments", async () => {
    await guest.text("POST", `/scripts/${id}/threads`, { uid: "s1", text: "Why so empty?" });
    await page.hears(/"comments"/);
    expect(await owner.at(nodes[2]).text("GET", `/scripts/${id}/threads`)).toContain("Why so empty?");
  });

  await test.step("one shared run, with players on two nodes and an edit from a third", async () => {
    const { project: game } = await owner.newScript();
    await owner.text("PUT", `${game}/members/${guest.username}`, { role: "viewer" });
    const host = await owner.listen(`${game}/play?together=true`);
    const visitor = await guest.listen(`${game}/play?together=true`);
    await host.hears(/"players":\["(owner","guest|guest","owner)"\]/);
    const when = [{ category: "events", id: "key_held", inputs: { 1: "space" } }];
    const then = [{ category: "text", id: "say", inputs: { 1: "Pressed" } }];
    const script = { format: 1, sentences: [{ when, then }] };
    await owner.at(nodes[2]).send("PUT", `${game}/scripts/a.json`, script, { "if-match": "*" });
    visitor.send({ type: "input", input: { input: "key", key: "space", down: true } });
    for (const player of [host, visitor]) await player.hears(/"speech":"Pressed"/);
  });

  await test.step("the class wall", async () => {
    const { id: room, code } = await owner.json("POST", "/classes", { name: "Year 5" });
    const assignment = await owner.json("POST", `/classes/${room}/assignments`, {
      name: "One",
      starter: project.split("/")[2],
    });
    await guest.text("POST", "/classes/join", { code });
    const work = await guest.json("POST", `/assignments/${assignment.id}/start`);
    await guest.listen(`/projects/${work.project}/live`);
    const wall = () => owner.at(nodes[2]).json("GET", `/assignments/${assignment.id}/wall`);
    await expect.poll(async () => (await wall()).tiles[0].online.length).toBe(1);
  });

  await test.step("a game hears of a release made elsewhere, and loses a token revoked elsewhere", async () => {
    const issued = await owner.json("POST", `${project}/tokens`, { name: "game" });
    const events = await new Program(nodes[2].url, issued.token).send("GET", `${project}/events?channel=stable`);
    const stream = events.body?.pipeThrough(new TextDecoderStream()).getReader();
    const { number } = await owner.json("POST", `${project}/releases`, {});
    await owner.at(nodes[1]).text("PUT", `${project}/channels/stable`, { release: number });
    for (let heard = ""; !heard.includes(`"release":${number}`); ) {
      const part = await stream?.read();
      expect(part?.done).toBe(false);
      heard += part?.value;
    }
    await owner.text("DELETE", `${project}/tokens/${issued.id}`);
    while (!(await stream?.read())?.done);
  });

  await test.step("a revocation reaches a socket even while Redis is away", async () => {
    await redis.kill();
    const word = first.say();
    await expect.poll(() => second.has(word)).toBe(true);
    await owner.text("DELETE", `${project}/members/${guest.username}`);
    await expect.poll(() => second.closeCodes).toContain(4403);
    await redis.start();
  });

  await test.step("nobody listens for a script that nobody is in", async () => {
    await expect.poll(redis.topics).toContain(id);
    first.close();
    await expect.poll(redis.topics).not.toContain(id);
  });
});

test("nothing saved is lost when a node, Redis and PostgreSQL each go down under load", async ({ keep }) => {
  const { postgres, redis, nodes, owner, project, id } = await launchCluster(keep);
  const clients = await Promise.all(nodes.map((node) => owner.at(node).edit(id)));
  const stops = clients.map((client) => client.keepEditing(100));
  const [doomed, ...survivors] = clients;
  const savesGoOn = (among: Client[]) => Promise.all(among.map((client) => client.saved()));
  const edits = (count: number) => {
    const goal = survivors[0].said.length + count;
    return expect.poll(() => survivors[0].said.length).toBeGreaterThan(goal);
  };
  await edits(5);
  await savesGoOn(clients);

  // Its user leaves too, so that nobody can send their edits again.
  await nodes[0].kill();
  doomed.close();
  await savesGoOn(survivors);
  await nodes[0].start();

  await redis.kill();
  await edits(5);
  await savesGoOn(survivors);
  await redis.start();
  await edits(5);

  // Without the database, a node cannot fill a gap in what Redis brought it. So there must be none.
  for (const stop of stops) stop();
  await savesGoOn(survivors);
  await hearEachOther(survivors[0], survivors[1]);
  await expect.poll(() => survivors[0].said.every(survivors[1].has)).toBe(true);
  stops.push(...survivors.map((client) => client.keepEditing(100)));

  await postgres.crash();
  const saidBefore = survivors[0].said.length;
  const word = survivors[0].say();
  await expect.poll(() => survivors[1].has(word)).toBe(true);
  await expect.poll(async () => (await fetch(`${nodes[1].url}/readyz`)).status).toBe(503);
  await edits(5);
  expect(survivors[0].savedCount).toBeLessThanOrEqual(saidBefore);
  await postgres.start();

  for (const stop of stops) stop();
  await savesGoOn(survivors);
  const newcomer = await owner.edit(id);
  const promised = clients.flatMap((client) => client.savedWords);
  expect(promised).toContain(word);
  const stored = wordsIn(await owner.text("GET", `${project}/scripts/a.prose`));
  expect(stored).toEqual(expect.arrayContaining(promised));
  for (const client of [newcomer, ...survivors]) {
    await expect.poll(() => [...client.doc.getMap("kinds").keys()].sort()).toEqual(["s1", ...stored].sort());
  }
});

test("an edit that builds on a dead node's uncommitted edit is saved with it", async ({ keep }) => {
  const { postgres, nodes, owner, project, id } = await launchCluster(keep, 2);
  const [doomed, heir] = await Promise.all(nodes.map((node) => owner.at(node).edit(id)));
  await expect.poll(() => names(heir).filter(Boolean)).toContain("owner");
  await expect.poll(() => names(doomed).filter(Boolean)).toContain("owner");
  await postgres.crash();
  const word = doomed.say();
  await expect.poll(() => heir.has(word)).toBe(true);
  await nodes[0].kill();
  doomed.close();

  heir.doc.getMap("values").set(`${word}|1`, "built on it");
  await postgres.start();
  await heir.saved();
  heir.close();
  await nodes[1].kill();
  await nodes[0].start();
  expect(await owner.text("GET", `${project}/scripts/a.prose`)).toContain('say(self, "built on it")');
});

test("nodes that take snapshots at the same time leave a whole script", async ({ keep }) => {
  const { nodes, owner, project, id } = await launchCluster(keep);
  const clients = await Promise.all(nodes.map((node) => owner.at(node).edit(id)));
  await Promise.all(
    clients.map(async (client) => {
      for (let round = 0; round < 15; round++) {
        client.say();
        client.doc.getMap("values").set("s1|note", "long ".repeat(4000));
        await client.saved();
      }
      client.close();
    }),
  );
  await Promise.all(nodes.map((node) => node.kill()));
  await nodes[0].start();
  const fresh = await owner.edit(id);
  expect(clients.flatMap((client) => client.said).filter((word) => !fresh.has(word))).toEqual([]);
  expect(wordsIn(await owner.text("GET", `${project}/scripts/a.json`))).toHaveLength(45);
});

test("a set-up that would split is refused", async ({ keep }) => {
  const { postgres, redis } = await launchCluster(keep, 1);
  await expect(Studio.launch({ database: postgres.url })).rejects.toThrow("several servers each need --redis");
  await expect(Studio.launch({ flags: ["--redis", redis.url] })).rejects.toThrow("needs a PostgreSQL database");
});

test("two nodes behind the TLS proxy", async ({ keep, browser }) => {
  const port = await freePort();
  const url = `https://localhost:${port}`;
  const { nodes, owner, project, id } = await launchCluster(keep, 2, [
    "--public-url",
    url,
    "--trusted-proxy",
    "127.0.0.1",
  ]);
  await keep(
    launchProxy(
      port,
      nodes.map((node) => node.url),
    ),
  );
  expect(nodes[0].setupLink).toContain(`${url}/setup#`);

  const context = await browser.newContext({ baseURL: url, ignoreHTTPSErrors: true });
  await context.request.post("/api/v1/session", { data: { username: owner.username, password: PASSWORD } });
  expect(await context.cookies()).toMatchObject([{ secure: true, httpOnly: true }]);
  const page = await context.newPage();
  await page.goto(`${project}/scripts/${id}`);
  const sentences = async () => (await owner.json("GET", `${project}/scripts/a.json`)).sentences.length;
  await page.getByRole("button", { name: "Add New Sentence" }).click();
  await expect.poll(sentences).toBe(2);

  await nodes[1].kill();
  await page.keyboard.press("Escape");
  await page.getByRole("button", { name: "Add New Sentence" }).click();
  await expect.poll(sentences).toBe(3);
  await context.close();
});

test("people on three nodes play one shared run, which moves when its node dies", async ({ keep }) => {
  const { nodes, owner, project } = await launchCluster(keep);
  const script = (words: string) => ({
    format: 1,
    sentences: [
      { when: [{ category: "events", id: "key_held" }], then: [{ category: "text", id: "say", inputs: { 1: words } }] },
    ],
  });
  const put = async (words: string) =>
    expect(
      (await owner.at(nodes[2]).send("PUT", `${project}/scripts/a.json`, script(words), { "if-match": "*" })).ok,
    ).toBe(true);
  const join = async (node: Studio) => {
    const seen = { speech: "", players: 0 };
    const player = await owner.at(node).play(`${project}/play?together=true`, ({ frame, status }) => {
      seen.speech = frame?.looks?.[0].speech ?? seen.speech;
      seen.players = status?.players.length ?? seen.players;
    });
    return { ...player, seen };
  };
  await put("one");
  const [host, second, third] = [await join(nodes[0]), await join(nodes[1]), await join(nodes[2])];
  second.key("right", true);
  for (const { seen } of [host, third]) await expect.poll(() => seen).toEqual({ speech: "one", players: 3 });

  host.socket.close();
  await expect.poll(() => third.seen.players).toBe(2);
  await put("two");
  await expect.poll(() => third.seen.speech).toBe("two");

  await nodes[0].kill();
  await expect.poll(() => second.socket.readyState).toBe(second.socket.CLOSED);
  await expect.poll(async () => (await owner.at(nodes[1]).json("GET", `${project}/stage`)).together).toBe(false);
  const again = await join(nodes[1]);
  again.key("right", true);
  await expect.poll(() => again.seen).toEqual({ speech: "two", players: 1 });
});
