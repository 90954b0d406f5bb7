// Lists and tables on starting whiteboards.

import type { Page } from "@playwright/test";
import { answer, button, checkPage, dialog, field, fill, losses, saved } from "./pages";
import { copyExample, openScenes, read } from "./scenes";
import { expect, test, type User } from "./studio";

const cell = (page: Page, row: number, column: number) => field(page, `Row ${row}, column ${column}`);
const opener = (page: Page) => page.getByRole("button", { name: /^Edit waves/ });

async function paste({ page, context }: User, text: string) {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await page.keyboard.press("ControlOrMeta+v");
}

async function openObject(user: User, home: string) {
  await openScenes(user, home);
  await field(user.page, "Chosen object").selectOption({ index: 1 });
}

async function startTable(user: User) {
  const { project, home } = await copyExample(user, "coin-cave");
  await openObject(user, home);
  await button(user.page, "Add a list or table").click();
  await fill(dialog(user.page), { Key: "waves" });
  await cell(user.page, 1, 1).click();
  return { project, home };
}

/** What an engine would get. */
async function delivered(user: User, home: string) {
  let waves: unknown;
  JSON.stringify(await read(user, `${home}/bundle`), (key, value) => {
    if (key === "whiteboard") waves ??= value.waves;
    return value;
  });
  return waves;
}

test("cells pasted from a spreadsheet become a list of tables, which can be edited and undone", async ({ logIn }) => {
  const owner = await logIn("Owner");
  const { page } = owner;
  const { home } = await startTable(owner);
  await paste(owner, 'foe\tcount\tcry\r\nbat\t3\t"Eek,\r\n""eek"""\r\n\t\t\r\nrat\t5\tTRUE\r\n');
  await expect(field(page, "Name of column 2")).toHaveValue("count");
  await checkPage(page, cell(page, 1, 1));
  await answer(page, "Add");
  const [bat, rat] = [
    { foe: "bat", count: 3, cry: 'Eek,\n"eek"' },
    { foe: "rat", count: 5, cry: true },
  ];
  await expect.poll(() => delivered(owner, home)).toEqual([bat, rat]);

  await opener(page).click();
  await cell(page, 2, 1).press("Enter");
  await page.keyboard.type("ogre");
  await button(page, "Remove row 1").click();
  await field(page, "Name of column 3").fill("foe");
  await button(dialog(page), "Save").click();
  await expect(dialog(page).getByRole("alert")).toContainText("Two columns are called “foe”.");
  await answer(page, "Save", { "Name of column 3": "cry" });
  await expect.poll(() => delivered(owner, home)).toEqual([rat, { foe: "ogre", count: 0, cry: 0 }]);
  await page.keyboard.press("ControlOrMeta+z");
  await expect.poll(() => delivered(owner, home)).toEqual([bat, rat]);
});

test("a long list is shown in pages, and one that is too big is refused", async ({ logIn }) => {
  const owner = await logIn("Owner");
  const { page } = owner;
  const { home } = await startTable(owner);
  await paste(owner, "a long line of text\n".repeat(4000));
  await cell(page, 100, 1).press("ArrowDown");
  await expect(cell(page, 101, 1)).toBeFocused();
  await button(dialog(page), "Add").click();
  await expect(dialog(page).getByRole("alert")).toContainText("64 KB");

  await button(page, "Empty all cells").click();
  await field(page, "It is").selectOption("table");
  await cell(page, 1, 1).click();
  await paste(owner, "name\tAda\nbag\t[1, 2]\n");
  await expect(cell(page, 2, 1)).toHaveValue("bag");
  await answer(page, "Add");
  await expect.poll(() => delivered(owner, home)).toEqual({ name: "Ada", bag: [1, 2] });
});

test("a list that someone else saved meanwhile is not overwritten, and a viewer can read it", async ({ logIn }) => {
  const [owner, other] = [await logIn("Owner"), await logIn("Other")];
  const { page } = owner;
  const { project, home } = await startTable(owner);
  await answer(page, "Add", { "Row 1, column 1": "bat" });
  await saved(page);
  await owner.share(project, other, "editor");
  await openObject(other, home);

  await opener(page).click();
  await opener(other.page).click();
  await answer(other.page, "Save", { "Row 2, column 1": "rat" });
  await expect(page.getByText("List of 2")).toBeVisible();
  await answer(page, "Save", { "Row 1, column 1": "ogre" });
  await expect(losses(page)).toContainText('waves: ["ogre"]');
  expect(await delivered(owner, home)).toEqual(["bat", "rat"]);

  await owner.share(project, other, "viewer");
  await other.page.reload();
  await field(other.page, "Chosen object").selectOption({ index: 1 });
  await other.page.getByText("List of 2").click();
  await expect(other.page.getByText('["bat","rat"]')).toBeVisible();
});
