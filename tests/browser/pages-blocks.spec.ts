import {
  answer,
  button,
  choose,
  code,
  createGame,
  dialog,
  field,
  fill,
  link,
  retype,
  saved,
  tab,
  textOf,
  toast,
  upload,
} from "./pages";
import { expect, test } from "./studio";

const MAGIC = `// Our own spells.
{
  "category": { "id": "magic", "name": "Magic" },
  "blocks": {
    "glow": {
      "name": "Glow", // Keep this short.
      "output": "glow(self)"
    },
    "vanish": {
      "name": "Vanish",
      "output": "vanish(self)",
    },
  },
}
`;

const chosen = (page) => page.getByRole("region", { name: "Chosen block" });

test("a block designed by form shows as it is typed, and reaches an open editor", async ({ logIn }) => {
  const owner = await logIn("Owner");
  const { page } = owner;
  const { project, home, playerPage } = await createGame(owner);
  const editor = await owner.context.newPage();
  await editor.goto(playerPage);
  await editor.getByRole("searchbox", { name: "Search blocks" }).fill("cast");

  await page.goto(`${home}/blocks`);
  await button(page, "New category").click();
  await answer(page, "Create category", { Name: "Magic" });
  await button(page, "New block").click();
  await answer(page, "Add block", { Name: "Cast spell" });
  for (const name of ["Add a slot", "Add words", "Add a slot"]) await button(page, name).click();
  await field(field(page, "Part 1"), "Slot for").selectOption("My choices");
  await fill(page, { "Choices, one a line": "fire\nice" });
  await field(page, "Starts as").pressSequentially("0,5");
  await expect(chosen(page).getByRole("img")).toHaveAccessibleName("Cast spell fire with 0.5");

  await fill(page, { "The Prose that it writes": "cast($1, $3)" });
  await expect(page.getByRole("alert")).toContainText("no slot with the id 3");
  await fill(page, { "The Prose that it writes": "cast($1, $2)" });
  await page.reload();
  await button(page, "Save").click();
  await saved(page);
  await expect(editor.locator('[data-template="magic.cast_spell"]')).toBeVisible();
  await owner.createScript(project, "wizard", [{ then: [{ category: "magic", id: "cast_spell" }] }]);
  expect(await owner.prose(project, "wizard")).toContain('cast("fire", 0.5);');
});

test("a block with a name, a list and rows is designed by form, and keeps them through later edits", async ({
  logIn,
}) => {
  const owner = await logIn("Owner");
  const { page } = owner;
  const { home } = await createGame(owner);
  await page.goto(`${home}/blocks`);
  await button(page, "New category").click();
  await answer(page, "Create category", { Name: "Magic" });
  await button(page, "New block").click();
  await answer(page, "Add block", { Name: "Enchant" });
  const types = ["NAME", "LIST", "VALUES", "ACTIONS"];
  for (const [index, type] of types.entries()) {
    await button(page, "Add a slot").click();
    await field(field(page, `Part ${index + 1}`), "Slot for").selectOption(type);
  }
  await expect(field(page, "The Prose that it writes")).toHaveValue("if (enchant(self, $1, $2, $3)) { $4; }");
  const output = "for (var $1 in $2) { enchant($3); $4; }";
  await fill(page, { "The Prose that it writes": output });
  await fill(field(page, "Part 1"), { "Starts as": "thing" });
  await fill(field(page, "Part 2"), { "Starts as": "1, 2" });
  await page.getByLabel("keep it behind “More”").check();
  await button(page, "Save").click();
  await saved(page);

  await page.reload();
  await expect(page.getByLabel("keep it behind “More”")).toBeChecked();
  await fill(page, { Help: "Enchants each." });
  await button(page, "Save").click();
  await saved(page);
  const { enchant } = JSON.parse(await textOf(owner, `${home}/blocks/magic`)).blocks;
  expect(enchant).toMatchObject({ description: "Enchants each.", more: true, output });
  expect(enchant.content.map(({ type }) => type)).toEqual(types);
  expect(enchant.content.map((slot) => slot.default)).toEqual(["thing", "1, 2", undefined, undefined]);
});

test("a change that would break scripts says which, and is saved only on purpose", async ({ logIn }) => {
  const owner = await logIn("Owner");
  const { page } = owner;
  const { home } = await createGame(owner);
  await page.goto(`${home}/blocks/wb`);
  await button(page, "Get name").click();
  await choose(page, "Block actions", "Delete block");
  const warning = page.getByRole("status").filter({ hasText: "This would break 1 script" });
  await expect(link(warning, "enemy")).toBeVisible();
  await button(page, "Save").click();
  await answer(page, "Save anyway");
  await saved(page);
  expect(await textOf(owner, `${home}/blocks/wb`)).not.toContain('"wbget"');

  await expect(link(page, /^Whiteboard/)).toContainText("changed");
  await choose(page, "Actions for Whiteboard", "Go back to the standard blocks");
  await answer(page, "Replace");
  await expect(button(page, "Get name")).toBeVisible();
  await choose(page, "Actions for Whiteboard", "Delete category");
  await expect(dialog(page)).toContainText("This would break 2 scripts");
  await answer(page, "Delete");
  await button(page, "Add the standard ones").click();
  await answer(page, "Add");
  await expect(button(page, "Get name")).toBeVisible();

  await link(page, "Category history").click();
  await expect(page.getByRole("heading", { name: /^History of “Whiteboard”/ })).toBeVisible();
  await page.getByRole("navigation", { name: "Timeline" }).getByRole("link").nth(-2).click();
  await expect(page.getByText("The block “Get” was removed.")).toBeVisible();
  await button(page, "Restore this version of it").click();
  await expect(page.getByText("Restored “Whiteboard”.")).toBeVisible();
  expect(await textOf(owner, `${home}/blocks/wb`)).not.toContain('"wbget"');
});

test("two people's changes to one file are combined, with its comments", async ({ logIn }) => {
  const owner = await logIn("Owner");
  const { page } = owner;
  const file = `/projects/${await owner.createProject()}/blocks/magic`;
  await owner.api("PUT", file, MAGIC);
  await page.goto(file);
  await fill(page, { "Block name": "Shine" });
  await owner.api("PUT", file, MAGIC.replace("Vanish", "Fade"));
  await expect(button(page, "Save")).toBeDisabled();
  await button(page, "Combine both").click();
  await button(page, "Save").click();
  await saved(page);
  expect(await textOf(owner, file)).toBe(MAGIC.replace("Vanish", "Fade").replace("Glow", "Shine"));
});

test("a page that missed someone's change cannot save over it", async ({ logIn }) => {
  const owner = await logIn("Owner");
  const { page } = owner;
  const file = `/projects/${await owner.createProject()}/blocks/magic`;
  await owner.api("PUT", file, MAGIC);
  // The socket that would tell of the change never finishes its handshake.
  await page.routeWebSocket(/\/live$/, () => new Promise(() => {}));
  await page.goto(file);
  await fill(page, { "Block name": "Shine" });
  await owner.api("PUT", file, MAGIC.replace("Glow", "Gleam"));
  await button(page, "Save").click();
  await expect(page.getByText("You changed the same lines")).toBeVisible();
  expect(await textOf(owner, file)).toContain("Gleam");
  await button(page, "Keep only mine").click();
  await button(page, "Save").click();
  await saved(page);
  expect(await textOf(owner, file)).toContain("Shine");
});

test("a broken file is refused with its place and cause, and a UTF-16 one is read", async ({ logIn }) => {
  const owner = await logIn("Owner");
  const { page } = owner;
  const home = `/projects/${await owner.createProject()}`;
  await page.goto(`${home}/blocks`);
  const send = (content) => upload(page, () => button(page, "Upload a file").click(), "Spells.JSON", content);
  await send(Buffer.from(`\ufeff${MAGIC.replaceAll("\n", "\r\n")}`, "utf16le"));
  await answer(page, "Add");
  await expect(field(page, "Block name")).toHaveValue("Glow");
  const stored = await textOf(owner, `${home}/blocks/magic`);

  const misspelt = MAGIC.replace('"output": "glow', '"outptu": "glow');
  await send(misspelt);
  await expect(toast(page)).toContainText(/Spells\.JSON, line 7: .*outptu/);
  await tab(page, "Source").click();
  await retype(code(page, "magic.json"), misspelt);
  await expect(page.getByRole("list", { name: "Problems in the text" })).toContainText(/Line 7: .*outptu/);
  await retype(code(page, "magic.json"), '{ "category": { "name": "Magic" }, "blocks": { "a": { "name": {} } } }');
  await tab(page, "Design").click();
  await expect(page.getByText("The form cannot show this file")).toBeVisible();
  await button(page, "Discard").click();
  await answer(page, "Discard");
  await expect(field(page, "Block name")).toHaveValue("Glow");
  expect(await textOf(owner, `${home}/blocks/magic`)).toBe(stored);
});

test("a newer standard version is offered, and taken only when asked for", async ({ logIn }) => {
  const owner = await logIn("Owner");
  const { page } = owner;
  const file = `/projects/${await owner.createProject()}/blocks/audio`;
  const standard = await textOf(owner, file);
  const older = standard.replace('"Play sound"', '"Make a noise"');
  await owner.api("PUT", file, older);
  // Only an upgraded server says this by itself, which tests/api/blocks.rs covers.
  await page.route("**/api/v1/projects/*/blocks", async (route) =>
    route.fulfill({ body: (await (await route.fetch()).text()).replace('"changed"', '"newer_on_offer"') }),
  );
  await page.goto(file);
  await expect(page.getByRole("link", { name: "Audio update" })).toBeVisible();
  await button(page, "Take the newer version").click();
  await answer(page, "Replace");
  await expect(page.getByText("There is a newer standard version")).toBeHidden();
  expect(await textOf(owner, file)).toBe(standard);
  await button(toast(page), "Undo").click();
  await expect(field(page, "Block name")).toHaveValue("Make a noise");
  await page.unrouteAll({ behavior: "wait" });
});
