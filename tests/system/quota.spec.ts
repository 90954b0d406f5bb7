import { expect, Postgres, Program, Redis, Studio, test } from "./support";

test("two nodes hold a person to one quota, and room that is made on one lets the other save", async ({ keep }) => {
  const [postgres, redis]: [Postgres, Redis] = await Promise.all([keep(Postgres.launch()), keep(Redis.launch())]);
  const options = { database: postgres.url, flags: ["--redis", redis.url, "--quota", "1"] };
  const nodes: Studio[] = await Promise.all([keep(Studio.launch(options)), keep(Studio.launch(options))]);
  const owner = await Program.of(nodes[0], "owner", { admin: true });
  const { project, id } = await owner.newScript();

  const create = (turn: number) => owner.at(nodes[turn % 2]).upload("POST", "/projects", '{ "name": "More" }');
  const answers = await Promise.all(Array.from({ length: 20 }, (_, turn) => create(turn)));
  expect(new Set(answers.map(({ status }) => status))).toEqual(new Set([201, 413]));
  const { quota, bytes } = await owner.json("GET", "/storage");
  expect(quota).toBe(2 ** 20);
  // The compiles that follow are never refused.
  expect(bytes).toBeLessThan(quota + 50_000);

  await owner.text("PUT", `/users/${owner.username}/quota`, { bytes: 0 });
  const editor = await owner.at(nodes[1]).edit(id);
  const word = editor.say();
  const saved = editor.saved();
  await expect.poll(() => owner.at(nodes[1]).text("GET", "/metrics")).toContain("prose_rooms_over_quota 1");
  expect(await owner.text("GET", `${project}/bundle`)).not.toContain(word);
  await owner.text("PUT", `/users/${owner.username}/quota`, { bytes: null });
  await saved;
  expect(await owner.text("GET", `${project}/bundle`)).toContain(word);
});
