// Scenes, prefabs and the lists are edited, undone and merged as scripts are.

import type { Page } from "@playwright/test";
import { block, Editor, withUid } from "./editor";
import { answer, button, checkPage, choose, dialog, field, link, losses, saved, takeBack, toast } from "./pages";
import { chooseObject, copyExample, goOffline, listed, openScenes, properties, read, set } from "./scenes";
import { expect, test } from "./studio";

const objectsOf = (page: Page) => field(page, "Chosen object").getByRole("option");
const undo = (page: Page) => page.keyboard.press("ControlOrMeta+z");

test("what is deleted from any list comes back where it stood", async ({ logIn }) => {
  const owner = await logIn("Owner");
  const { page } = owner;
  const { home } = await copyExample(owner, "key-quest");
  const { data } = await read(owner, home);
  await openScenes(owner, home);
  await choose(page, "Actions for Menu", "Delete");
  await answer(page, "Delete");
  await expect(link(page, "Garden Start")).toBeVisible();
  await button(toast(page), "Undo").click();
  await expect(link(page, "Menu Start")).toBeVisible();

  await link(page, "Project").click();
  for (const [name, list] of Object.entries({ Gems: "variables", Hero: "prefabs", Click: "sounds", Theme: "music" })) {
    await choose(page, `Actions for ${name}`, "Delete");
    await answer(page, "Delete");
    await expect.poll(() => listed(owner, home, list)).not.toContain(name);
  }
  await undo(page);
  await expect(toast(page)).toContainText("Undone: delete “Theme”.");
  await undo(page);
  await saved(page);
  await page.reload();
  await expect(page.getByText("Deleted (1)")).toHaveCount(2);
  for (const name of ["Gems", "Hero"]) {
    await page.getByText("Deleted (1)").first().click();
    await button(page, `Restore ${name}`).click();
  }
  await saved(page);
  expect((await read(owner, home)).data).toEqual(data);
});

test("objects added offline to a scene that another deleted come back, and their maker is told", async ({ logIn }) => {
  const [ada, ben] = [await logIn("Ada"), await logIn("Ben")];
  const { project, home } = await copyExample(ada, "key-quest");
  await ada.share(project, ben);
  for (const user of [ada, ben]) await openScenes(user, home, "garden");
  const before = await objectsOf(ben.page).count();
  await goOffline(ben);
  for (const look of ["Tree", "Rock"]) await button(ben.page, `Add ${look}`).click();
  await choose(ada.page, "Actions for Garden", "Delete");
  await answer(ada.page, "Delete");
  await saved(ada.page);

  await ben.context.setOffline(false);
  await expect(losses(ben.page)).toContainText("“Garden”, which you worked on, was deleted.");
  await checkPage(ben.page, ben.page.getByText("“Garden” was deleted, so you see “Menu” instead."));
  for (const name of ["Undo", "Play"]) await button(ben.page, name).hover();
  await takeBack(ben.page, "Garden");
  for (const { page } of [ada, ben]) {
    await expect(objectsOf(page)).toHaveCount(before + 2);
    await expect(objectsOf(page).last()).toContainText("Rock");
    await expect(losses(page)).toHaveCount(0);
  }
  await saved(ben.page);
  expect(await listed(ada, home, "scenes")).toEqual(["Menu", "Garden", "Castle"]);
});

test("list edits made offline outlive the tab, and merge with another's", async ({ logIn }) => {
  const [ada, ben] = [await logIn("Ada"), await logIn("Ben")];
  const { project, home } = await copyExample(ada, "key-quest");
  await ada.share(project, ben);
  for (const user of [ada, ben]) {
    await user.page.goto(home);
    await saved(user.page);
  }
  await goOffline(ben);
  for (const { page, username } of [ada, ben]) {
    await button(page, "New variable").click();
    await answer(page, "Add", { Name: username });
  }
  await choose(ben.page, "Actions for Falls", "Rename");
  await answer(ben.page, "Rename", { Name: "Slips" });
  await choose(ben.page, "Actions for Zap", "Delete");
  await expect(dialog(ben.page)).toContainText("could not check");
  await answer(ben.page, "Delete");
  await choose(ada.page, "Actions for Falls", "Delete");
  await answer(ada.page, "Delete");
  await saved(ada.page);

  await ben.page.close();
  await ben.context.setOffline(false);
  const page = await ben.context.newPage();
  await page.goto(home);
  await takeBack(page, "“Slips”, which you worked on, was deleted.");
  await expect(button(ada.page, "Actions for Slips")).toBeVisible();
  const variables = await listed(ada, home, "variables");
  expect(variables.slice(0, 2)).toEqual(["Gems", "Slips"]);
  expect(variables.slice(2).sort()).toEqual([ada.username, ben.username]);
  expect(await listed(ada, home, "sounds")).not.toContain("Zap");
});

test("two people who duplicate a scene while apart get a scene each", async ({ logIn }) => {
  const [ada, ben] = [await logIn("Ada"), await logIn("Ben")];
  const { project, home } = await copyExample(ada, "starter");
  await ada.share(project, ben);
  for (const user of [ada, ben]) await openScenes(user, home);
  const count = await objectsOf(ada.page).count();
  await goOffline(ben);
  for (const { page } of [ada, ben]) {
    await choose(page, "Actions for Room", "Duplicate");
    await answer(page, "Create scene");
  }
  await ben.context.setOffline(false);
  for (const { page } of [ada, ben]) {
    await expect(link(page, "Room 2")).toHaveCount(2);
    await expect(objectsOf(page)).toHaveCount(count);
    await saved(page);
  }
  const ids = (await read(ada, home)).data.scenes.map(({ id }) => id);
  expect(ids.sort()).toEqual(["room", "room_2", expect.stringMatching(/^room_2_\w{4}$/)]);
});

test("the only scene has a way back, by Ctrl+Z and after a reload", async ({ logIn }) => {
  const owner = await logIn("Owner");
  const { page } = owner;
  const { home } = await copyExample(owner, "starter");
  await openScenes(owner, home);
  await button(page, "Add Tree").click();
  await choose(page, "Actions for Room", "Delete");
  await expect(page.getByText("No scenes yet")).toBeVisible();
  await undo(page);
  await expect(objectsOf(page).last()).toContainText("Tree");

  await page.keyboard.press("ControlOrMeta+Shift+z");
  await expect(page.getByText("No scenes yet")).toBeVisible();
  await saved(page);
  await page.reload();
  await checkPage(page, button(page, "Restore Room"));
  await button(page, "Restore Room").click();
  await expect(objectsOf(page).last()).toContainText("Tree");
});

test("an object's name can be cleared, retyped and given offline, and is its own in a copied scene", async ({
  logIn,
}) => {
  const owner = await logIn("Owner");
  const { page } = owner;
  const { project, home } = await copyExample(owner, "coin-cave");
  await owner.createScript(project, "greeter", [
    { when: [block("events.started")], then: [block("events.tell", "player", "hello")] },
  ]);
  const choosePlayer = async () => {
    await field(page, "Chosen object").selectOption({ index: (await objectsOf(page).count()) - 1 });
    await expect(link(properties(page), "player")).toBeVisible();
  };
  await openScenes(owner, home);
  await choosePlayer();
  await set(page, "Name", "");
  await expect(properties(page)).toContainText("Blocks still look for “Player”");
  await set(page, "Name", "Ada");
  await expect(properties(page)).not.toContainText("look for");
  await saved(page);
  expect((await read(owner, home)).data.objects).toEqual([{ id: "player", name: "Ada" }]);

  await choose(page, "Actions for Cave", "Duplicate");
  await answer(page, "Create scene");
  await choosePlayer();
  await set(page, "Name", "Ben");
  await checkPage(page, properties(page).getByText("Blocks still look for “Ada”"));
  await link(page, "Cave Start").click();
  await expect(objectsOf(page).last()).toContainText("Ada");
  await link(page, "Cave 2").click();
  await choosePlayer();
  await button(page, "Use “Ben” everywhere").click();
  await saved(page);
  expect((await read(owner, home)).data.objects).toEqual([{ id: "player", name: "Ben" }]);

  await goOffline(owner);
  await button(page, "Add Tree").click();
  await set(page, "Name", "Ben");
  await expect(toast(page)).toContainText("Another object in this scene is called “Ben”.");
  await expect(field(properties(page), "Name")).toHaveValue("");
  await set(page, "Name", "Oak");
  await expect(properties(page).getByRole("heading", { name: "Oak" })).toBeVisible();
  await owner.context.setOffline(false);
  await saved(page);
  expect(await listed(owner, home, "objects")).toEqual(["Ben", "Oak"]);

  // A name that was taken back has the same id when it is typed again.
  const oak = (await read(owner, home)).data.objects[1].id;
  await button(page, "Undo").click();
  await expect(field(properties(page), "Name")).toHaveValue("");
  await set(page, "Name", "Oak");
  await saved(page);
  expect(await read(owner, `${home}/uses?item=objects/${oak}`)).toMatchObject([{ name: "Cave 2", count: 1 }]);
});

test("what an object does not take from its prefab is marked, and can be reset", async ({ logIn }) => {
  const owner = await logIn("Owner", { viewport: { width: 768, height: 1024 }, colorScheme: "dark" });
  const { page } = owner;
  await openScenes(owner, (await copyExample(owner, "key-quest")).home);
  await button(page, "Add Tree").click();
  await set(page, "Width", "5");
  await field(properties(page), "Prefab").selectOption("Gem");
  await checkPage(page, button(page, "Reset Look"));
  await expect(field(page.locator(".overridden"), "Look")).toHaveValue("tree");
  await button(page, "Reset Look").click();
  await expect(field(properties(page), "Look")).toHaveValue("diamond");
  await expect(field(properties(page), "Width")).toHaveValue("5");

  await button(page, "Edit prefab").click();
  await expect(properties(page)).toContainText("changes reach every one");
  await field(properties(page), "Look").selectOption("Heart");
  await chooseObject(page, "Gem (8)");
  await expect(field(properties(page), "X")).toBeVisible();
  await expect(field(properties(page), "Look")).toHaveValue("heart");
  await set(page, "Angle", "90");
  await button(page, "Reset all").click();
  await expect(field(properties(page), "Width")).toHaveValue("0.9");
  await expect(page.locator(".overridden")).toHaveCount(0);
});

test("undo takes back a new prefab, scene or name with all that came with it", async ({ logIn }) => {
  const owner = await logIn("Owner");
  const { page } = owner;
  const { home } = await copyExample(owner, "starter");
  const { data } = await read(owner, home);
  await openScenes(owner, home);
  await button(page, "Add Crate").click();
  await set(page, "Name", "Chest");
  await button(page, "Make a prefab").click();
  await answer(page, "Make prefab", { Name: "Loot" });
  await button(page, "New scene").click();
  await answer(page, "Create scene");
  await expect.poll(() => listed(owner, home, "prefabs")).toContain("Loot");

  for (let step = 0; step < 3; step++) await button(page, "Undo").click();
  await expect(link(page, "Loot")).toBeHidden();
  await expect(objectsOf(page).last()).toContainText("Crate");
  await saved(page);
  expect((await read(owner, home)).data).toEqual(data);

  for (let step = 0; step < 2; step++) await button(page, "Redo").click();
  await link(page, "Loot").click();
  await expect(field(properties(page), "Look")).toHaveValue("crate");
});

test("a dropdown adds to a list offline, and the script's Undo takes that back", async ({ logIn }) => {
  const owner = await logIn("Owner");
  const project = await owner.createProject();
  const home = `/projects/${project}`;
  const sentence = { when: [block("events.started")], then: [withUid("play", block("audio.play_sound"))] };
  const editor = new Editor(owner, project, await owner.createScript(project, "bell", [sentence]));
  await owner.page.goto(home);
  await saved(owner.page);
  await link(owner.page, /^bell/).click();
  await editor.saved();
  await goOffline(owner);
  await editor.field("play", 1).click();
  await editor.option("Add “Ding”").click();
  await expect(editor.node("play")).toContainText("Ding");
  await owner.context.setOffline(false);
  await editor.saved();
  expect(await listed(owner, home, "sounds")).toEqual(["Ding"]);

  for (let step = 0; step < 2; step++) await editor.button("Undo").click();
  await expect.poll(() => listed(owner, home, "sounds")).toEqual([]);
});

test("someone made a viewer while offline keeps their list edits aside, and is offered no changes", async ({
  logIn,
}) => {
  const [ada, ben] = [await logIn("Ada"), await logIn("Ben")];
  const { page } = ben;
  const { project, home } = await copyExample(ada, "key-quest");
  await ada.api("DELETE", `${home}/lists/prefabs/button`);
  await ada.share(project, ben);
  await page.goto(home);
  await saved(page);
  await goOffline(ben);
  await button(page, "New variable").click();
  await answer(page, "Add", { Name: "Mine" });
  await ada.share(project, ben, "viewer");
  await ben.context.setOffline(false);
  const notices = page.getByRole("region", { name: "Notices" });
  await expect(notices).toContainText("were not saved");
  await expect(page.getByText("Mine", { exact: true })).toBeHidden();

  await link(notices, "See why").click();
  await expect(button(page, "Download my copy")).toBeVisible();
  await chooseObject(page, "Button (5) ⚠");
  await expect(properties(page)).toContainText("The prefab “Button” is missing");
  await expect(page.getByRole("button", { name: /^(Restore|Undo|New|Add|Actions|Go on)/ })).toHaveCount(0);
});
