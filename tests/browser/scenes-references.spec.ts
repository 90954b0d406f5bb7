// Deleting what is in use warns first, and what then dangles is marked.

import type { Page } from "@playwright/test";
import { block } from "./editor";
import { answer, button, checkPage, choose, dialog, field, link, saved, tab, toast, upload } from "./pages";
import {
  chooseObject,
  colorAt,
  copyExample,
  goOffline,
  ground,
  openScenes,
  properties,
  read,
  set,
  uploadImage,
} from "./scenes";
import { expect, test, type User } from "./studio";

const [RED, GREEN, MISSING] = ["255,0,0,255", "0,255,0,255", "134,25,143,255"];

const problem = (page: Page, text: string) => page.getByRole("tabpanel").getByRole("button", { name: text });

async function openProblems(user: User, home: string) {
  await user.page.goto(`${home}/scripts/${(await read(user, home)).scripts[0].id}`);
  await tab(user.page, "Problems").click();
}

async function place(page: Page, x: number) {
  await set(page, "X", String(x));
  await set(page, "Y", "0");
}

async function play(page: Page) {
  await button(page, "Play").click();
  await expect(page.getByRole("application", { name: "Game" })).toBeVisible();
}

/** A tenth of a second of silence. */
function wav() {
  const header = "52494646 44030000 57415645 666d7420 10000000 01000100 401f0000 401f0000 01000800 64617461 20030000";
  return Buffer.concat([Buffer.from(header.replaceAll(" ", ""), "hex"), Buffer.alloc(800, 128)]);
}

test("a deleted scene's objects keep their scripts, though those are renamed or deleted meanwhile", async ({
  logIn,
}) => {
  const owner = await logIn("Owner");
  const { page } = owner;
  const { home } = await copyExample(owner, "key-quest");
  await owner.api("PUT", `${home}/text/extra.prose`, "");
  await openScenes(owner, home);
  await chooseObject(page, "Key Quest (1)");
  await choose(page, "Add a script", "extra.prose");
  await choose(page, "Actions for Menu", "Delete");
  await answer(page, "Delete");

  await link(page, "Text").click();
  await choose(page, "Actions for extra.prose", "Rename");
  await answer(page, "Rename", { Name: "bonus" });
  await link(page, "Project").click();
  await choose(page, "Actions for menu", "Rename");
  await answer(page, "Rename", { Name: "title" });
  await choose(page, "Actions for title", "Delete");
  await expect(toast(page)).toContainText("Deleted “title”.");

  await link(page, "Scenes").click();
  await page.getByText("Deleted scenes (1)").click();
  await button(page, "Restore Menu").click();
  await saved(page);
  await openProblems(owner, home);
  await problem(page, "The script “title” is missing").click();
  await checkPage(page, properties(page).getByText("The script “title” is missing"));
  await button(properties(page), "Restore “title”").click();
  for (const name of ["title", "bonus.prose"]) await expect(link(properties(page), name)).toBeVisible();
  await openProblems(owner, home);
  await expect(page.getByText("No problems")).toBeVisible();
});

test("offline, a project's first page draws the scene with the edits that the server lacks", async ({ logIn }) => {
  const owner = await logIn("Owner");
  const { page } = owner;
  const { home } = await copyExample(owner, "starter");
  await page.goto(home);
  await link(page, "Edit scenes").click();
  await saved(page);
  await button(properties(page), "sky").click();
  await link(page, "Project").click();
  await expect.poll(() => colorAt(page, 5.2, 6.2)).toBe("186,230,253,255");

  await link(page, "Edit scenes").click();
  await goOffline(owner);
  await button(properties(page), "sand").click();
  await link(page, "Project").click();
  await expect(page.getByRole("region", { name: "Stage" })).toBeVisible();
  await expect.poll(() => colorAt(page, 5.2, 6.2)).toBe("231,207,155,255");
});

test("deleting a script or a hand-written file says what has it, and leads there", async ({ logIn }) => {
  const owner = await logIn("Owner");
  const { page } = owner;
  const { home } = await copyExample(owner, "coin-cave");
  await owner.api("PUT", `${home}/text/extra.prose`, "");
  await page.goto(home);
  await choose(page, "Actions for ghost", "Delete");
  await link(dialog(page), "Ghost Prefab").click();
  await expect(link(properties(page), "ghost")).toBeVisible();
  await choose(page, "Add a script", "extra.prose");

  await link(page, "Text").click();
  await choose(page, "Actions for extra.prose", "Delete");
  await expect(link(dialog(page), "Ghost Prefab")).toBeVisible();
  await answer(page, "Delete");
  await link(page, "Project").click();
  await choose(page, "Actions for ghost", "Delete");
  await answer(page, "Delete");
  await expect(link(page, /^ghost/)).toBeHidden();
  await page.keyboard.press("ControlOrMeta+z");
  await expect(link(page, /^ghost/)).toBeVisible();

  await openProblems(owner, home);
  await problem(page, "The script “extra.prose” is missing").click();
  await button(properties(page), "Restore “extra.prose”").click();
  await expect(link(properties(page), "extra.prose")).toBeVisible();
});

test("deleting an object asks first only if blocks look for it", async ({ logIn }) => {
  const owner = await logIn("Owner");
  const { page } = owner;
  const { project, home } = await copyExample(owner, "key-quest");
  await owner.createScript(project, "greeter", [
    { when: [block("events.started")], then: [block("events.tell", "player", "hello")] },
  ]);
  const objects = field(page, "Chosen object");
  await openScenes(owner, home, "garden");
  await button(page, "Add Tree").click();
  await expect(field(properties(page), "Look")).toHaveValue("tree");
  await set(page, "Name", "Oak");
  await expect(objects).toContainText("Oak");
  await ground(page).press("Delete");
  await expect(objects).not.toContainText("Oak");

  await objects.selectOption({ index: (await objects.getByRole("option").count()) - 1 });
  await choose(page, "Object actions", "Delete");
  await expect(dialog(page).getByRole("link")).toHaveText([/greeter/]);
  await answer(page, "Delete");
  await expect(objects).not.toContainText("Player");
});

test("deleting the prefab Wall warns first, and then the editor draws what Play draws", async ({ logIn }) => {
  const owner = await logIn("Owner");
  const { page } = owner;
  const { home } = await copyExample(owner, "coin-cave");
  const inWall = () => colorAt(page, 4.2, 5.2);
  await openScenes(owner, home);
  await link(page, "Wall").click();
  const bricks = await inWall();
  await choose(page, "Prefab actions", "Delete");
  await checkPage(page, link(dialog(page), /^Cave \d+ times Scene$/));
  await answer(page, "Delete");
  await expect.poll(inWall).not.toBe(bricks);
  const drawn = await inWall();
  await play(page);
  await expect.poll(inWall).toBe(drawn);

  await openProblems(owner, home);
  await problem(page, "The prefab “Wall” is missing").first().click();
  await expect(field(properties(page), "Y")).toHaveValue("8.5");
  await button(properties(page), "Restore “Wall”").click();
  await expect.poll(inWall).toBe(bricks);
  await expect(page.locator(".scene-problem")).toHaveCount(0);
});

test("a deleted picture or sound is marked as missing where it stands, in Play and in Problems", async ({ logIn }) => {
  const owner = await logIn("Owner");
  const { page } = owner;
  const project = await owner.createProject();
  const home = `/projects/${project}`;
  const inCat = () => colorAt(page, 5.7, 0.1);
  await owner.createScript(project, "cat", [
    { when: [block("events.started")], then: [block("audio.play_sound", "purr")] },
  ]);
  await openScenes(owner, home);
  await button(page, "Make a scene").click();
  await button(page, "Images and sounds").click();
  await uploadImage(page, "Cat.png", "#f00");
  const sounds = dialog(page).getByRole("region", { name: "Sounds" });
  await upload(page, () => button(sounds, "Upload").click(), "Purr.wav", wav());
  await expect(sounds).toContainText("Purr");
  await button(dialog(page), "Close").click();
  await button(page, "Add Cat").click();
  await expect(field(properties(page), "Look")).toHaveValue("cat");
  await place(page, 5);
  await expect.poll(inCat).toBe(RED);

  await button(page, "Images and sounds").click();
  for (const [name, user] of Object.entries({ Cat: "Level 1 Scene", Purr: "cat Script" })) {
    await choose(page, `Actions for ${name}`, "Delete the file");
    await expect(link(dialog(page), user)).toBeVisible();
    await answer(page, "Delete");
  }
  await expect(dialog(page).getByText("Missing")).toHaveCount(2);
  await checkPage(page, dialog(page));
  await button(dialog(page), "Close").click();
  await expect(properties(page)).toContainText("The picture “Cat” is missing.");
  await expect.poll(inCat).toBe(MISSING);
  await play(page);
  await expect(page.getByText("“Purr” is missing, so it does not play.")).toBeVisible();
  await expect.poll(inCat).toBe(MISSING);

  await openProblems(owner, home);
  await expect(problem(page, "The sound “Purr” is missing")).toBeVisible();
  await problem(page, "The picture “Cat” is missing").click();
  await button(properties(page), "Restore “Cat”").click();
  await expect.poll(inCat).toBe(RED);
  await button(page, "Images and sounds").click();
  await choose(page, "Actions for Purr", "Bring the file back");
  await expect(dialog(page).getByText("Missing")).toHaveCount(0);
  await openProblems(owner, home);
  await expect(page.getByText("No problems")).toBeVisible();
});

test("an upload with the name of another picture, even a built-in one, is a second picture", async ({ logIn }) => {
  const owner = await logIn("Owner");
  const { page } = owner;
  const home = `/projects/${await owner.createProject()}`;
  await owner.api("PUT", `${home}/lists/assets/coin`, { name: "Coin", kind: "image" });
  await openScenes(owner, home);
  await button(page, "Make a scene").click();
  await button(page, "Add Coin").click();
  await expect(field(properties(page), "Look")).toHaveValue("coin");
  const coin = await colorAt(page, 0.1, 0.1);

  await button(page, "Images and sounds").click();
  for (const [file, color, name] of [
    ["image.jpg", "#f00", "image"],
    ["image.jpg", "#0f0", "image 2"],
    ["coin.png", "#0f0", "coin 2"],
    ["Coin.png", "#0f0", "Coin 3"],
  ]) {
    await uploadImage(page, file, color);
    await expect(button(dialog(page), `Actions for ${name}`)).toBeVisible();
  }
  await expect(dialog(page)).toContainText("so this one is called “Coin 3”");
  await button(dialog(page), "Close").click();
  for (const [name, x, color] of [
    ["image", -4, RED],
    ["image 2", 4, GREEN],
    ["Coin 3", 8, GREEN],
  ] as const) {
    await button(page, `Add ${name}`).click();
    await expect(properties(page).getByRole("heading", { name, exact: true })).toBeVisible();
    await place(page, x);
    await expect.poll(() => colorAt(page, x + 0.2, 0.2)).toBe(color);
  }
  expect(await colorAt(page, 0.1, 0.1)).toBe(coin);
});

test("undoing and redoing the deletion of a file leaves alone what another has uploaded since", async ({ logIn }) => {
  const [ada, ben] = [await logIn("Ada"), await logIn("Ben")];
  const { page } = ada;
  const { project, home } = await copyExample(ada, "starter");
  await ada.share(project, ben);
  const send = (user: User, level: number) =>
    user.api("POST", `${home}/uploads/sounds?name=Purr`, wav().fill(level, 44));
  const files = async () => (await read(ada, `${home}/stage`)).uploads.length;
  const deleteFile = async () => {
    await button(page, "Images and sounds").click();
    await choose(page, "Actions for Purr", "Delete the file");
    await expect(dialog(page).getByText("Missing")).toBeVisible();
    await button(dialog(page), "Close").click();
  };
  const revert = async (name: string, then: string, left: number) => {
    await button(page, name).first().click();
    await expect(button(page, then).first()).toHaveAttribute("aria-disabled", "false");
    expect(await files()).toBe(left);
  };
  await send(ada, 1);
  await openScenes(ada, home);
  await deleteFile();
  await send(ben, 2);
  await button(toast(page), "Undo").click();
  await expect(toast(page)).toContainText("so Undo left it as it is");
  await expect(button(page, "Redo")).toBeDisabled();

  await deleteFile();
  await revert("Undo", "Redo", 1);
  await revert("Redo", "Undo", 0);
  await revert("Undo", "Redo", 1);
  await send(ben, 3);
  await button(page, "Redo").click();
  await expect(toast(page)).toContainText("so Redo left it as it is");
  expect(await files()).toBe(1);
});
