// What a page does when something has changed between the offer of an action and its end.

import { button, choose, createClass, createGame, dialog, fill, toast } from "./pages";
import { expect, test } from "./studio";

test("undoing a roll back refuses a channel that was moved or deleted since", async ({ logIn }) => {
  const owner = await logIn("Owner");
  const { page } = owner;
  const { project, home } = await createGame(owner);
  const promote = (release) => owner.api("PUT", `${home}/channels/stable`, { release });
  const releases = async () => (await (await owner.api("GET", `${home}/channels`)).json()).map((it) => it.release);
  for (const name of ["one", "two", "three"]) {
    await owner.createScript(project, name);
    await owner.api("POST", `${home}/releases`, { note: name });
  }
  for (const release of [1, 2]) await promote(release);
  await page.goto(`${home}/releases`);
  const undoAfter = async (meanwhile) => {
    await button(page, "Roll back to 1").click();
    await expect(toast(page)).toContainText("now has release 1");
    await meanwhile();
    await button(toast(page), "Undo").click();
  };
  await undoAfter(() => {});
  await expect(toast(page)).toContainText("Undone");
  expect(await releases()).toEqual([2]);
  await undoAfter(() => promote(3));
  await expect(toast(page)).toContainText("moved to release 3");
  expect(await releases()).toEqual([3]);
  await undoAfter(() => owner.api("DELETE", `${home}/channels/stable`));
  await expect(toast(page)).toContainText("has been deleted");
  expect(await releases()).toEqual([]);
});

test("undoing new groups refuses once they have been changed again", async ({ logIn }) => {
  const teacher = await logIn("Teacher", { admin: true });
  const { page } = teacher;
  const { assignment, cards } = await createClass(teacher, ["Ada", "Bo", "Cy", "Di"]);
  const groups = page.getByRole("region", { name: "Groups" }).getByRole("listitem");
  await page.goto(`${assignment}/setup`);
  await choose(page, "Make groups", "Random pairs");
  await expect(groups).toHaveCount(2);
  await button(toast(page), "Undo").click();
  await expect(toast(page)).toContainText("Undone");
  await expect(groups).toHaveCount(0);
  await choose(page, "Make groups", "Random pairs");
  await expect(toast(page)).toContainText("Made random pairs");
  await teacher.api("PUT", `${assignment}/groups`, { groups: [cards.map((card) => card.username)] });
  await button(toast(page), "Undo").click();
  await expect(toast(page)).toContainText("changed since");
  await expect(groups).toHaveCount(1);
});

async function openShare(logIn) {
  const [anna, ben] = [await logIn("Anna"), await logIn("Ben")];
  const project = await anna.createProject();
  await anna.share(project, ben, "owner");
  await anna.page.goto(`/projects/${project}`);
  await button(anna.page, "Share").click();
  return { anna, ben, project, page: anna.page };
}

test("a failure is told even if its dialog was closed meanwhile", async ({ logIn }) => {
  const { page } = await openShare(logIn);
  const held = [];
  await page.route("**/members/*", (route) => void held.push(route));
  await button(page, "Remove Ben").click();
  await button(dialog(page), "Remove").click();
  await button(dialog(page), "Cancel").click();
  await expect.poll(() => held.length).toBe(1);
  await held[0].abort();
  await expect(page.locator(".toast")).toContainText("“Remove” did not go through");
});

test("Share follows a removal: its refusal goes, the focus stays, and its question closes", async ({ logIn }) => {
  const { anna, ben, project, page } = await openShare(logIn);
  await fill(page, { Username: ben.username });
  await button(page, "Add").click();
  await expect(page.getByRole("alert")).toContainText("already");
  await button(page, "Remove Ben").press("Space");
  await button(dialog(page), "Remove").press("Space");
  await expect(button(page, "Remove Ben")).toHaveCount(0);
  await expect.soft(page.getByRole("alert")).toBeHidden();
  await expect.soft(dialog(page)).toBeFocused();

  await anna.share(project, ben, "owner");
  await button(page, "Remove Ben").click();
  await ben.api("DELETE", `/projects/${project}/members/${anna.username}`);
  await expect(page.getByText("This project is not here")).toBeVisible();
  await expect(page.getByRole("dialog")).toHaveCount(0);
});
