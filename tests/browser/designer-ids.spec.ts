import { block } from "./editor";
import { answer, button, choose, code, dialog, field, fill, retype, saved, tab, textOf } from "./pages";
import { expect, test } from "./studio";

const zap = (...slots) => ({
  name: "Zap",
  content: slots.map((id) => ({ type: "NUMBER", label: "power", id })),
  output: `zap(${["self", ...slots.map((id) => `$${id}`)].join(", ")})`,
});
const magic = (blocks) => JSON.stringify({ category: { id: "magic", name: "Magic" }, blocks }, null, 2);

/** The script “wizard” holds `Zap 11 22`. */
async function design(logIn) {
  const owner = await logIn("Owner");
  const project = await owner.createProject();
  const file = `/projects/${project}/blocks/magic`;
  const store = (blocks) => owner.api("PUT", file, magic(blocks));
  const write = (sentences) =>
    owner.api("PUT", `/projects/${project}/scripts/wizard.json`, { format: 1, sentences }, { "If-Match": "*" });
  const cast = (...values) => write([{ then: [block("magic.zap", ...values)] }]);
  await owner.createScript(project, "wizard");
  await store({ zap: zap(1, 2) });
  await cast(11, 22);
  const blocks = async () => JSON.parse(await textOf(owner, file)).blocks;
  const slots = async () => (await blocks()).zap.content.map(({ id }) => id);
  return { owner, page: owner.page, project, file, store, write, cast, blocks, slots };
}

async function save(page) {
  await button(page, "Save").click();
  await saved(page);
}

test("a slot that is added after the last was removed does not get its values", async ({ logIn }) => {
  const { page, file, blocks } = await design(logIn);
  await page.goto(file);
  await choose(page, "Actions for part 2", "Remove");
  await expect.soft(dialog(page)).toContainText(/values in this slot:\s*wizard/);
  if (await dialog(page).isVisible()) await answer(page, "Remove slot");
  await button(page, "Add a slot").click();
  await expect(field(page, "The Prose that it writes")).toHaveValue("zap(self, $1, $3)");
  await button(page, "Save").click();
  await expect(dialog(page)).toContainText("holds “22” in slot 2");
  await answer(page, "Save anyway");
  await saved(page);
  expect((await blocks()).zap.output).toBe("zap(self, $1, $3)");
});

test("ids stay taken when the removal was saved earlier, and only old versions have the values", async ({ logIn }) => {
  const { page, file, store, cast, blocks, slots } = await design(logIn);
  await store({ zap: zap(1, 2), fizz: { name: "Fizz", output: "bubble(self)" } });
  await cast(11);
  await store({ zap: zap(1) });
  await page.goto(file);
  await button(page, "Add a slot").click();
  await button(page, "New block").click();
  await answer(page, "Add block", { Name: "Fizz" });
  await save(page);
  expect([await slots(), Object.keys(await blocks())]).toEqual([
    [1, 3],
    ["zap", "fizz_2"],
  ]);
});

test("an unsaved slot moves aside for one that someone else has saved meanwhile", async ({ logIn }) => {
  const { page, owner, file, store, slots } = await design(logIn);
  await page.goto(file);
  await button(page, "Add a slot").click();
  await store({ zap: zap(1, 2, 3) });
  await button(page, "Keep only mine").click();
  await expect(field(page, "The Prose that it writes")).toHaveValue("zap(self, $1, $2, $4)");
  await save(page);

  // This time the other person's slot comes and goes, so the file ends as it was.
  const before = await textOf(owner, file);
  await button(page, "Add a slot").click();
  await store({ zap: zap(1, 2, 4, 5) });
  await expect(button(page, "Keep only mine")).toBeVisible();
  await owner.api("PUT", file, before);
  await expect(button(page, "Keep only mine")).toBeHidden();
  await button(page, "Save").click();
  await expect(dialog(page)).toContainText("The slot $5 of “Zap”");
  await answer(page, "Save");
  await saved(page);
  expect(await slots()).toEqual([1, 2, 4, 6]);
});

test("a removed slot can be put back on purpose, with its values", async ({ logIn }) => {
  const { owner, page, project, file, store } = await design(logIn);
  await store({ zap: zap(1) });
  await page.goto(file);
  await tab(page, "Source").click();
  await retype(code(page, "magic.json"), magic({ zap: zap(1, 2) }));
  await button(page, "Save").click();
  await field(page, "What to do").selectOption("Bring the removed ones back, with their values");
  await answer(page, "Save");
  await saved(page);
  expect(await owner.prose(project, "wizard")).toContain("zap(self, 11, 22)");
});

test("a new block's call is never one that already means something, unless it is written so", async ({ logIn }) => {
  const { owner, page, project, file, blocks } = await design(logIn);
  const other = { category: { id: "other", name: "Other" }, blocks: { a: { name: "A", output: "glow(self)" } } };
  await owner.api("PUT", `/projects/${project}/blocks/other`, other);
  await page.goto(file);
  for (const name of ["Jump", "Wait", "Spawn", "While", "Glow"]) {
    await button(page, "New block").click();
    await answer(page, "Add block", { Name: name });
    await expect(field(page, "The Prose that it writes")).toHaveValue(`${name.toLowerCase()}_2(self)`);
  }
  await fill(page, { "The Prose that it writes": "wait(2)" });
  await save(page);
  expect((await blocks()).glow_2.output).toBe("wait(2)");
});

test("the designer finds mistakes, and what a change would break, with no network", async ({ logIn }) => {
  const { owner, page, file } = await design(logIn);
  await page.goto(file);
  await choose(page, "Block actions", "Delete block");
  await expect(page.getByText("This would break 1 script")).toBeVisible();
  await button(page, "Discard").click();
  await answer(page, "Discard");
  await expect(page.getByText("This would break 1 script")).toBeHidden();

  await owner.context.setOffline(true);
  await fill(page, { "The Prose that it writes": "zap($9)" });
  await expect(page.getByText("no slot with the id 9")).toBeVisible();
  await choose(page, "Block actions", "Delete block");
  await expect(page.getByText("This would break 1 script")).toBeVisible();
  await expect(page.getByText("no slot with the id 9")).toBeHidden();
});

test("the designer's error and its warning go with their causes", async ({ logIn }) => {
  const { page, file, write } = await design(logIn);
  await page.goto(file);
  await fill(page, { "The Prose that it writes": "zap($9)" });
  await button(page, "Save").click();
  await expect(page.getByText("no slot with the id 9").last()).toBeVisible();
  await fill(page, { "The Prose that it writes": "zap($1)" });
  await expect(page.getByText("no slot with the id 9")).toHaveCount(0);

  await choose(page, "Block actions", "Delete block");
  await expect(page.getByText("This would break 1 script")).toBeVisible();
  await write([]);
  await expect(page.getByText("This would break 1 script")).toBeHidden();
});
