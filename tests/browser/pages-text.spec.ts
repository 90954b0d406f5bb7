import {
  answer,
  button,
  choose,
  code,
  createGame,
  dialog,
  field,
  link,
  retype,
  saved,
  tab,
  textOf,
  toast,
} from "./pages";
import { expect, test } from "./studio";

const problems = (page) => page.getByRole("list", { name: "Problems in the text" });

test("each kind of new text file starts without problems", async ({ logIn }) => {
  const owner = await logIn("Owner");
  const { page } = owner;
  const project = await owner.createProject();
  const home = `/projects/${project}`;
  await page.goto(`${home}/text`);
  for (const [index, file] of ["intro.prose", "100% #1 & more.prose", "rules.stuck"].entries()) {
    await button(page, "New file").click();
    await field(page, "Kind").selectOption({ index });
    await answer(page, "Create file", { Name: file });
    await expect(code(page, file)).toBeVisible();
  }
  await button(page, "New file").click();
  await answer(page, "Create file", { Name: "intro" });
  await expect(dialog(page).getByRole("alert")).toContainText("already");
  await page.goto(`${home}/scripts/${await owner.createScript(project, "player")}`);
  await tab(page, "Problems").click();
  await expect(page.getByText("No problems")).toBeVisible();
});

test("a text file is checked as it is typed, mended, saved, renamed, deleted and brought back", async ({ logIn }) => {
  const owner = await logIn("Owner");
  const { page } = owner;
  const { home } = await createGame(owner);
  await owner.api("PUT", `${home}/text/rule.prose`, "");
  await page.goto(`${home}/text`);
  const text = '// Ünïcode 🎲\nif (wbget(self, "livs") < 1) fail("é")';
  await retype(code(page, "rule.prose"), text);
  await expect(problems(page)).toContainText(/Line 2: .*;/);
  await expect(link(page, /^rule/)).toContainText("not saved");
  for (const key of [";", "ControlOrMeta+s"]) await page.keyboard.press(key);
  await button(problems(page), "Change it").click();
  await button(page, "Save").click();
  await saved(page);
  expect(await textOf(owner, `${home}/text/rule.prose`)).toBe(`${text.replace("livs", "lives")};`);

  await choose(page, "Actions for rule.prose", "Rename");
  await answer(page, "Rename", { Name: "Law" });
  await choose(page, "Actions for Law.prose", "Rename");
  await answer(page, "Rename", { Name: "law" });
  await choose(page, "Actions for law.prose", "Delete");
  await answer(page, "Delete");
  await button(toast(page), "Undo").click();
  await expect(code(page, "law.prose")).toContainText("lives");
  expect(await textOf(owner, `${home}/text`)).toBe('["law.prose"]');
});

test("host.json is refused while it is broken, and then holds the scripts to what the game has", async ({ logIn }) => {
  const owner = await logIn("Owner");
  const { page } = owner;
  const { home } = await createGame(owner);
  await page.goto(`${home}/text`);
  await link(page, "host.json").click();
  await button(page, "Write one").click();
  await button(page, "Save").click();
  await saved(page);
  await retype(code(page, "host.json"), '{\n"functoins": [] }');
  await button(page, "Save").click();
  await expect(problems(page)).toContainText(/Line 2: .*functoins/);
  await retype(code(page, "host.json"), '{ "functions": [] }');
  await button(page, "Save").click();
  await saved(page);
  await link(page, "Project").click();
  await expect(link(page, /^player/)).toContainText("1 error");
});
