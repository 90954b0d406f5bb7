import { numbered } from "./editor";
import { answer, button, code, createGame, link, saved, tab, textOf, toast } from "./pages";
import { expect, test } from "./studio";

const prose = (page) => page.getByRole("region", { name: "Prose text" });
const node = (page, uid) => page.locator(`[data-uid="${uid}"]`);
const slot = (page, stop) => page.locator(`[data-stop="${stop}"]`);
const marked = async (page) => (await page.locator("mark").allTextContents()).join("");

async function openGame(logIn) {
  const owner = await logIn("Owner");
  const game = await createGame(owner);
  await owner.page.goto(game.playerPage);
  await saved(owner.page);
  await tab(owner.page, "Prose").click();
  return { owner, page: owner.page, ...game };
}

/** Opens the text for editing, and starts a new line below the one that has `words`. */
async function addLineAfter(page, words) {
  await button(page, "Edit text").click();
  await code(page, "Prose").locator(".cm-line", { hasText: words }).click();
  for (const key of ["End", "Enter"]) await page.keyboard.press(key);
}

test("the Prose follows the blocks, and each points at the other", async ({ logIn }) => {
  const { page } = await openGame(logIn);
  await slot(page, "set|2").fill("7");
  await expect(prose(page)).toContainText('wbset(self, "lives", 7);');
  // These come after an accent and an emoji, so bytes and characters differ.
  await node(page, "set").click({ position: { x: 7, y: 15 } });
  await expect.poll(() => marked(page)).toBe('wbset(self, "lives", 7);');
  await prose(page).getByText("tell", { exact: true }).click();
  await expect(node(page, "tell")).toHaveClass(/selected/);

  await button(page, "Edit text").click();
  await expect(code(page, "Prose")).toBeFocused();
  await expect.poll(() => marked(page)).toBe('tell(self, "die");');
  await page.keyboard.press("ArrowUp");
  await expect(node(page, "set")).toHaveClass(/selected/);
});

test("in a long script only the Prose in view is drawn, and a selection brings its text into view", async ({
  logIn,
}) => {
  const owner = await logIn("Owner");
  const project = await owner.createProject();
  const script = await owner.createScript(project, "long", numbered(1000));
  await owner.page.goto(`/projects/${project}/scripts/${script}?show=say900`);
  await tab(owner.page, "Prose").click();
  await expect(owner.page.locator("mark", { hasText: '"900"' })).toBeInViewport();
  expect(await prose(owner.page).locator("*").count()).toBeLessThan(2000);
});

test("typed Prose that the browser has no room for outlasts a visit to another page", async ({ logIn }) => {
  const { page } = await openGame(logIn);
  await page.evaluate(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  });
  await addLineAfter(page, "wbset");
  await page.keyboard.insertText('say(self, "typed");');
  await button(page, "Back").click();
  await expect(code(page, "Prose")).toBeHidden();
  await page.goBack();
  await tab(page, "Prose").click();
  await expect(code(page, "Prose")).toContainText('"typed"');
});

test("typed Prose becomes blocks in one undoable step, and keeps what others did meanwhile", async ({ logIn }) => {
  const { owner, page, project, playerPage } = await openGame(logIn);
  await addLineAfter(page, "wbset");
  await page.keyboard.insertText('say(self, "typed")');
  await expect(page.getByRole("list", { name: "Problems in the text" })).toContainText("Line 12");
  await button(page, "Apply").click();
  await expect(page.getByRole("alert")).toContainText("the blocks were left as they are");

  const editor = await logIn("Editor");
  await owner.share(project, editor);
  await editor.page.goto(playerPage);
  await slot(editor.page, "set|2").fill("5");
  await expect(slot(page, "set|2")).toHaveValue("5");

  await page.reload();
  await code(page, "Prose").locator(".cm-line", { hasText: "typed" }).click();
  for (const key of ["End", ";", "ControlOrMeta+Enter"]) await page.keyboard.press(key);
  await expect(prose(page)).toContainText(/wbset\(self, "lives", 5\);\s+say\(self, "typed"\);/);
  await expect(node(page, "set")).toBeVisible();
  await button(page, "Undo").click();
  await expect(prose(page)).toContainText(/wbset\(self, "lives", 5\);\s+tell/);
  await expect(button(page, "Undo")).toBeDisabled();
});

test("the project's names complete between quotes", async ({ logIn }) => {
  const { page } = await openGame(logIn);
  await tab(page, "Find").click();
  await expect(button(page, "lives")).toBeVisible();
  await tab(page, "Prose").click();
  await addLineAfter(page, "wbset");
  await page.keyboard.type('wbadd(self, "li');
  await page.getByRole("option", { name: "lives" }).click();
  await expect(code(page, "Prose")).toContainText('wbadd(self, "lives")');
});

test("a problem in another script is mended with one press, which can be undone", async ({ logIn }) => {
  const { owner, page, project } = await openGame(logIn);
  await tab(page, "Problems").click();
  const problem = page.getByRole("tabpanel").locator(".finding", { hasText: "Nothing ever tells" });
  await problem.getByRole("button").last().click();
  await expect(slot(page, "told|1")).toHaveValue("die");
  await expect(page.getByText("No problems")).toBeVisible();
  expect(await owner.prose(project, "player")).toContain('"die"');
  await button(page, "Undo").click();
  await problem.getByRole("button").first().click();
  await expect(slot(page, "told|1")).toBeFocused();
});

test("Find leads to blocks and files, and a rename reaches them all as one step", async ({ logIn }) => {
  const { owner, page, project, home } = await openGame(logIn);
  const file = `${home}/text/rule.prose`;
  await owner.api("PUT", file, '// é\nif (wbget(self, "lives") < 0) fail();\n');
  const panel = page.getByRole("tabpanel");
  await tab(page, "Find").click();
  await page.getByRole("searchbox", { name: "Find in the project" }).fill("LIVES");
  await expect(panel.getByText("4 places")).toBeVisible();
  await button(panel, "lives").click();
  await expect(panel.getByText("3 places")).toBeVisible();

  await button(panel, "Rename").click();
  await answer(page, "Rename everywhere", { Name: "hp" });
  await answer(page, "Make them one");
  await expect(toast(page)).toContainText("Renamed");
  await expect(slot(page, "set|1")).toHaveValue("hp");
  await expect(slot(page, "greet|1")).toHaveValue("Héllo 👋 lives");
  expect(await owner.prose(project, "enemy")).toContain('wbset(self, "hp", wbget(self, "hp"))');
  expect(await textOf(owner, file)).toContain('"hp"');
  await button(page, "Undo").click();
  await expect(toast(page)).toContainText("has its name back");
  expect(await owner.prose(project, "enemy")).toContain('wbset(self, "hp", wbget(self, "lives"))');

  await button(page, "Redo").click();
  await expect(toast(page)).toContainText("Renamed");
  await page.reload();
  await tab(page, "Find").click();
  await button(panel, "Take it back").click();
  await expect(toast(page)).toContainText("has its name back");
  await expect(slot(page, "set|1")).toHaveValue("lives");
  expect(await owner.prose(project, "enemy")).toContain('wbset(self, "hp", wbget(self, "lives"))');

  await button(panel, "lives").click();
  await button(panel, "Get lives").click();
  await expect(node(page, "get")).toHaveClass(/selected/);
  await panel.getByRole("button", { name: "fail()" }).click();
  await expect(link(page, /^rule\.prose/)).toHaveAttribute("aria-current", "page");
  await expect(code(page, "rule.prose")).toBeFocused();
  await page.keyboard.insertText("@");
  await expect(code(page, "rule.prose")).toContainText('wbget(self, @"lives")');
});
