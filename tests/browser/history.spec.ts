import { copyFile, readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { block, expect, numbered, test, withUid } from "./editor";
import {
  answer,
  button,
  checkPage,
  choose,
  createGame,
  dialog,
  field,
  link,
  logInByForm,
  saved,
  tab,
  textOf,
  toast,
  upload,
} from "./pages";
import { openScenes, set } from "./scenes";
import { Studio, type User } from "./studio";

const timeline = (page: Page) => page.getByRole("navigation", { name: "Timeline" });
const entries = (page: Page) => timeline(page).getByRole("link");
const card = (page: Page, name: string) => page.getByRole("listitem", { name, exact: true });
const remarks = (within) => within.locator(".remarks li");
const json = async (user: User, path: string) => (await user.api("GET", path)).json();
const versionOf = async (user: User, home: string): Promise<number> => (await json(user, home)).version;
const scriptsOf = async (user: User, home: string) => (await json(user, home)).scripts.map(({ name }) => name);

type Files = Record<string, Uint8Array>;

const filesOf = async (user: User, home: string): Promise<Files> =>
  unzipSync(await (await user.api("GET", `${home}/folder`)).body());

/** Changes JSON files of the project's folder, and imports it, which is one entry in the timeline. */
async function push(user: User, home: string, edits: Record<string, (file) => unknown>) {
  const files = await filesOf(user, home);
  for (const [path, edit] of Object.entries(edits)) {
    const file = JSON.parse(strFromU8(files[path]));
    edit(file);
    files[path] = strToU8(JSON.stringify(file));
  }
  await user.api("POST", `${home}/folder`, Buffer.from(zipSync(files)), { "Content-Type": "application/zip" });
}

/** The starter game: the scene Room, the prefabs Coin and Wall, and the script `player`. */
async function createStarter(owner: User) {
  const { id } = await (await owner.api("POST", "/examples/starter/copies", { name: "Cave" })).json();
  return { project: id, home: `/projects/${id}` };
}

async function checkBothLooks(page: Page, sign) {
  await checkPage(page, sign);
  await page.emulateMedia({ colorScheme: "dark" });
  await page.setViewportSize({ width: 768, height: 1024 });
  await checkPage(page, sign);
}

test("changes to a scene and a prefab are drawn and told as they come, and one item is restored", async ({ logIn }) => {
  const [owner, friend] = [await logIn("Owner"), await logIn("Friend")];
  const { page } = owner;
  const { project, home } = await createStarter(owner);
  await owner.share(project, friend);
  const original = await filesOf(owner, home);
  await page.goto(home);
  await link(page, "History").click();
  await expect(entries(page).last()).toContainText("The project was created");

  await push(friend, home, {
    "scenes/room.json": ({ objects }) => {
      objects[2].y = 3;
      objects[8].look = "ghost";
      objects.splice(3, 1, { uid: "star", look: "star", x: -3, y: -3 });
    },
    "prefabs.json": ({ wall }) => Object.assign(wall, { look: "bricks" }),
  });
  await expect(entries(page).first()).toContainText(/Friend.*Changed Room Scene.*Changed Wall Prefab/);
  const room = card(page, "Room");
  for (const words of [
    "“Coin” moved from (4, 0) to (4, 3).",
    "“Coin” was removed from (7, 0).",
    "“Star” was added at (-3, -3).",
    "The look of “Player” changed from “Hero” to “Ghost”.",
  ])
    await expect(remarks(room).filter({ hasText: words })).toHaveText(`${words} · Friend`);
  for (const [way, line] of Object.entries({ added: "solid", removed: "dashed", moved: "dotted", changed: "double" }))
    await expect(room.locator(`.outlines .${way}`)).toHaveCSS("border-style", line);
  await expect(room.locator("line")).toHaveCount(1);
  await expect(remarks(card(page, "Wall"))).toHaveText(["The look of “Wall” changed from “Box” to “Bricks”. · Friend"]);
  await checkBothLooks(page, room);
  await field(room, "Show the scene as it was before").check();
  await expect(room.locator(".outlines .way")).toHaveCount(0);

  await link(room, "Only its history").click();
  await page.reload();
  await expect(page.getByRole("heading", { name: /^History of “Room”/ })).toBeVisible();
  await expect(card(page, "Wall")).toBeHidden();
  const before = await versionOf(owner, home);
  await button(room, "Restore it as it was before").dblclick();
  await expect(entries(page).first()).toContainText(/Restored from version.*Owner/);
  expect(await versionOf(owner, home)).toBe(before + 1);
  const restored = await filesOf(owner, home);
  expect(strFromU8(restored["scenes/room.json"])).toBe(strFromU8(original["scenes/room.json"]));
  expect(strFromU8(restored["prefabs.json"])).toContain("bricks");
});

test("what one person sets on an object that another has added stands under its own author", async ({ logIn }) => {
  const [owner, friend] = [await logIn("Owner"), await logIn("Friend")];
  const { project, home } = await createStarter(owner);
  await owner.share(project, friend);
  const then = await versionOf(owner, home);
  await openScenes(owner, home);
  await button(owner.page, "Add Tree").click();
  await set(owner.page, "X", "2");
  await saved(owner.page);
  await friend.page.goto(owner.page.url());
  await set(friend.page, "Y", "7");
  await set(friend.page, "Width", "5");
  await saved(friend.page);

  await owner.page.goto(`${home}/history?version=${then}&view=since`);
  await expect(remarks(card(owner.page, "Room"))).toHaveText([
    "“Tree” was added. · Owner",
    "“Tree” moved to (2, 7). · Friend",
    "The width of “Tree” was set to 5. · Friend",
  ]);
});

test("the whole project is seen, downloaded and restored as it was, and Undo outlasts a reload", async ({ logIn }) => {
  const [owner, friend] = [await logIn("Owner"), await logIn("Friend")];
  const { page } = owner;
  const { project, home, enemy } = await createGame(owner);
  await owner.share(project, friend);
  const then = await versionOf(owner, home);
  await friend.api("DELETE", `/scripts/${enemy}`);
  await friend.createScript(project, "boss");

  await page.goto(`${home}/history?version=${then}`);
  await tab(page, "Compared with now").click();
  await page.reload();
  await expect(page.locator(".item-card summary")).toHaveText([/boss Script Added/, /enemy Script Deleted/]);
  await tab(page, "As it was").click();
  await expect(card(page, "enemy")).toBeVisible();
  await expect(card(page, "boss")).toBeHidden();
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Download as a zip").click()]);
  expect(download.suggestedFilename()).toBe(`Coin Cave (version ${then}).zip`);
  const scripts = Object.keys(unzipSync(await readFile(await download.path()))).filter((path) =>
    /^scripts.*json/.test(path),
  );
  expect(scripts).toEqual(["scripts/enemy.json", "scripts/player.json"]);

  await button(page, "Restore the whole project").click();
  await expect(dialog(page).getByRole("listitem")).toHaveText(["boss Script Is deleted", "enemy Script Comes back"]);
  await checkPage(page, dialog(page));
  await friend.createScript(project, "late");
  await answer(page, "Restore");
  expect(await scriptsOf(owner, home)).toEqual(["player", "enemy", "late"]);
  await button(toast(page), "Undo").click();
  await expect(toast(page)).toHaveText("Undone.");
  expect(await scriptsOf(owner, home)).toEqual(["player", "boss", "late"]);

  await page.reload();
  await expect(entries(page).nth(1)).toContainText(/Undone.*Restored from version/);
  // The second click of a slow double click lands on the Undo of the entry that the first one made.
  const last = await versionOf(owner, home);
  await button(page, `Undo version ${last}`).click();
  await expect(button(page, `Undo version ${last + 1}`)).toBeVisible();
  await button(page, `Undo version ${last + 1}`).dispatchEvent("click", { detail: 2 });
  await expect(button(page, `Undo version ${last + 1}`)).toBeEnabled();
  await expect(toast(page)).toContainText("is undone");
  expect(await scriptsOf(owner, home)).toEqual(["player", "enemy", "late"]);
});

test("a message names what an undo kept, and what a script is called when it is back", async ({ logIn }) => {
  const [owner, friend] = [await logIn("Owner"), await logIn("Friend")];
  const { page } = owner;
  const { project, home, enemy } = await createGame(owner);
  await owner.share(project, friend);
  const write = (user: User, file: string, lives: number) =>
    user.api("PUT", `${home}/text/${file}.prose`, `lives = ${lives};`);
  for (const file of ["a", "b"]) await write(owner, file, 1);
  const then = await versionOf(owner, home);
  for (const file of ["a", "b"]) await write(owner, file, 2);
  await owner.api("POST", `${home}/versions/${then}/restore`, {});
  const restored = await versionOf(owner, home);
  await write(friend, "b", 3);

  await page.goto(`${home}/history`);
  await button(page, `Undo version ${restored}`).click();
  await expect(toast(page)).toContainText(
    `Only part of version ${restored} is undone. Later changes to “b.prose” were kept.`,
  );
  await expect(page.getByRole("navigation", { name: "Timeline" })).toContainText(
    `Part of version ${restored} was undone`,
  );
  await write(friend, "a", 4);
  await button(toast(page), "Undo").click();
  await expect(toast(page)).toHaveText("Nothing was changed. Later changes to “a.prose” were kept.");

  await owner.api("DELETE", `/scripts/${enemy}`);
  await friend.createScript(project, "enemy");
  await link(page, "Deleted").click();
  await button(page, "Bring back enemy").click();
  await expect(toast(page)).toContainText("“enemy” is back, and is now called “enemy 2”.");
});

/** One pixel, of this much red. */
const gif = (red: number) =>
  Buffer.from(`47494638396101000100800000${red.toString(16)}0000ffffff2c00000000010001000002024401003b`, "hex");
/** A tenth of a second of silence. */
const WAV = Buffer.concat([
  Buffer.from("524946464403000057415645666d74201000000001000100401f0000401f0000010008006461746120030000", "hex"),
  Buffer.alloc(800, 128),
]);
const magic = (blocks: Record<string, string>) =>
  JSON.stringify(
    {
      category: { id: "magic", name: "Magic", color: { text: [255, 255, 255], bg: [0, 0, 99] } },
      blocks: Object.fromEntries(Object.entries(blocks).map(([id, name]) => [id, { name, output: `${id}(self)` }])),
    },
    null,
    2,
  );

test("files, blocks, pictures, sounds and lists show how they changed, and a viewer only looks", async ({ logIn }) => {
  const [owner, viewer] = [await logIn("Owner"), await logIn("Viewer")];
  const { page } = viewer;
  const { project, home } = await createStarter(owner);
  await owner.share(project, viewer, "viewer");
  await owner.api("PUT", `${home}/text/rules.prose`, "// Rules\nlives = 3;\n");
  await owner.api("PUT", `${home}/blocks/magic`, magic({ glow: "Glow", hide: "Vanish" }));
  await owner.api("POST", `${home}/uploads/images?name=Dot`, gif(0xff));
  await push(owner, home, { "scenes/room.json": ({ objects }) => objects.push({ look: "dot", x: 6, y: 3, width: 2 }) });
  const then = await versionOf(owner, home);
  await owner.api("PUT", `${home}/text/rules.prose`, "// Rules\nlives = 5;\n");
  await owner.api("PUT", `${home}/blocks/magic`, magic({ glow: "Shine", fly: "Fly" }));
  await owner.api("POST", `${home}/uploads/images?name=Dot`, gif(0x80));
  await owner.api("POST", `${home}/uploads/sounds?name=Ding`, WAV);
  await owner.api("PUT", `${home}/lists/variables/score`, { name: "Points" });

  await page.goto(`${home}/history?version=${then}&view=since`);
  const open = async (name: string) => {
    await page
      .getByRole("listitem", { name })
      .locator("details:not([open]) > summary")
      .evaluateAll((all) => all[0]?.click());
    return card(page, name);
  };
  await expect(page.locator(".item-card")).toHaveCount(5);
  await expect((await open("rules.prose")).locator(".text-diff li")).toHaveText([
    "// Rules",
    "Removed lives = 3;",
    "Added lives = 5;",
  ]);
  await expect(remarks(await open("Magic"))).toHaveText([
    "The block “Shine” was changed.",
    "The block “Vanish” was removed.",
    "The block “Fly” was added.",
  ]);
  await expect((await open("Points")).locator("figure")).toHaveText([/Before\s*Score/, /After\s*Points/]);
  await expect((await open("Ding")).locator("audio")).toHaveJSProperty("duration", 0.1);
  const pictures = (await open("Dot")).locator("img");
  for (const [at, red] of [0xff, 0x80].entries()) {
    await expect(pictures.nth(at)).toHaveJSProperty("naturalWidth", 1);
    expect(await (await page.request.get(await pictures.nth(at).getAttribute("src"))).body()).toEqual(gif(red));
  }
  await checkBothLooks(page, pictures.first());
  await expect(page.getByRole("button", { name: /^(Restore|Undo)/ })).toHaveCount(0);

  // The old scene has the old picture.
  await tab(page, "As it was").click();
  const colorOfDot = (canvas: HTMLCanvasElement) =>
    canvas.width &&
    canvas
      .getContext("2d")
      .getImageData(0.75 * canvas.width, canvas.height / 3, 1, 1)
      .data.join();
  await expect.poll(() => card(page, "Room").locator("canvas").evaluate(colorOfDot)).toBe("255,0,0,255");

  await owner.api("DELETE", `${home}/text/rules.prose`);
  await link(page, "Deleted").click();
  await expect(link(page, "rules.prose")).toBeVisible();
  await expect(page.getByRole("button", { name: /^Bring back/ })).toHaveCount(0);
});

test("whatever is deleted can be looked at and brought back", async ({ logIn }) => {
  const owner = await logIn("Owner");
  const { page } = owner;
  const { home } = await createStarter(owner);
  const original = await filesOf(owner, home);
  await page.goto(`${home}/history?view=deleted`);
  await expect(page.getByText("Nothing is deleted")).toBeVisible();
  await owner.api("PUT", `${home}/text/note.prose`, "// Short-lived\n");
  const { scripts } = await json(owner, home);
  for (const path of ["lists/scenes/room", "lists/variables/score", "blocks/audio", "text/note.prose"])
    await owner.api("DELETE", `${home}/${path}`);
  await owner.api("DELETE", `/scripts/${scripts[0].id}`);
  const waiting = page.getByRole("button", { name: /^Bring back/ });
  await expect(waiting).toHaveCount(5);
  await checkPage(page, waiting.first());

  await link(page, "note.prose").click();
  await expect(page.locator(".text-diff")).toContainText("// Short-lived");
  await page.goBack();
  for (const left of [4, 3, 2, 1, 0]) {
    await waiting.first().click();
    await expect(waiting).toHaveCount(left);
  }
  const files = await filesOf(owner, home);
  for (const path of ["project.json", "scenes/room.json", "scripts/player.json", "blocks/audio.json"])
    expect(strFromU8(files[path])).toBe(strFromU8(original[path]));
  expect(await textOf(owner, `${home}/text/note.prose`)).toBe("// Short-lived\n");
});

test("a long history is paged, and a new version then costs one request", async ({ logIn }) => {
  const owner = await logIn("Owner");
  const { page } = owner;
  const home = `/projects/${await owner.createProject()}`;
  const write = (lives: number) => owner.api("PUT", `${home}/text/rules.prose`, `lives = ${lives};`);
  await write(1);
  const first = await versionOf(owner, home);
  for (const lives of [2, 3]) await write(lives);
  while (!(await json(owner, `${home}/history`)).before)
    await owner.api("POST", `${home}/versions/${await versionOf(owner, home)}/undo`);

  await page.goto(`${home}/history?version=${first + 1}`);
  const lines = page.locator(".text-diff li");
  await expect(lines).toHaveText(["Removed lives = 1;", "Added lives = 2;"]);
  await button(page, "Show older").click();
  await expect(entries(page).last()).toContainText("The project was created");
  await entries(page).nth(-2).click();
  await expect(lines).toHaveText(["Added lives = 1;"]);
  await expect(page).toHaveURL(`${home}/history?version=${first}`);

  const [known, asked] = [await entries(page).count(), []];
  page.on("request", (request) => /\/(history|compare|versions)/.test(request.url()) && asked.push(request.url()));
  await write(9);
  await expect(entries(page)).toHaveCount(known + 1);
  expect(asked.filter((url) => !url.endsWith("/history"))).toEqual([]);
});

test("each change to a script stands under its own author, in both histories", async ({ edit, join }) => {
  const set = { uid: "s2", when: [block("events.started")], then: [withUid("set", block("wb.wbset", "lives", 3))] };
  const me = await edit([...numbered(1), set]);
  const { page } = me;
  const other = await join(me);
  const home = `/projects/${me.project}`;
  await me.field("set", 1).fill("hearts");
  await me.press("Enter");
  await me.button("Add New Sentence").click();
  await me.saved();
  await other.field("set", 2).fill("5");
  await other.press("Enter");
  await other.click(await other.sentence(3).getAttribute("data-uid"));
  await other.press("Control+ArrowUp");
  await me.reads(3, "When I appear, then set hearts to 5");

  const told = [
    "Added the sentence · Player 1",
    "Moved the sentence · Player 2",
    /^Changed “Set.*”: .* from “?lives”? to “?hearts”? · Player 1$/,
    /^Changed “Set.*”: value from 3 to 5 · Player 2$/,
  ];
  await button(page, "History").click();
  await expect(remarks(dialog(page))).toHaveText(told);
  await link(page, "History of the whole project").click();
  await expect(remarks(card(page, "player"))).toHaveText(told);
  await checkPage(page, remarks(page).first());
  await button(page, "One step earlier").click();
  await expect(remarks(card(page, "player"))).toHaveText([told[2], told[3], told[0]]);
  // An edit through a socket shows at once too.
  await other.field("say1", 1).fill("hello");
  await other.press("Enter");
  await tab(page, "Compared with now").click();
  await expect(remarks(page).filter({ hasText: "from 1 to hello" })).toContainText("Player 2");
  await link(page, "Step by step, in the editor").click();
  await expect(dialog(page).getByRole("slider", { name: "Version" })).toBeVisible();
  await button(dialog(page), "Close").click();
  await expect(page).toHaveURL(`${home}/scripts/${me.script}`);
});

test("an import does only what its preview showed", async ({ logIn }) => {
  const owner = await logIn("Owner");
  const { page } = owner;
  const { project, home } = await createGame(owner);
  const zip = await (await owner.api("GET", `${home}/folder`)).body();
  const rewrite = (name: string) =>
    owner.api("PUT", `${home}/scripts/${name}.json`, { format: 1, sentences: numbered(1) }, { "If-Match": "*" });
  await rewrite("enemy");
  await page.goto(home);
  const preview = () => upload(page, () => choose(page, "Project actions", "Import a zip into it"), "cave.zip", zip);
  const listed = dialog(page).getByRole("listitem");
  await preview();
  await expect(listed).toHaveText([/enemy/]);
  await owner.createScript(project, "late");
  await answer(page, "Use the zip’s versions");
  expect(await scriptsOf(owner, home)).toEqual(["player", "enemy", "late"]);
  expect(await owner.prose(project, "enemy")).toContain("dye");

  await preview();
  await expect(listed).toHaveText([/late.*removed/]);
  await rewrite("late");
  await owner.createScript(project, "later");
  await answer(page, "Use the zip’s versions");
  await expect(dialog(page).getByRole("status")).toContainText("Someone changed the project");
  await expect(listed).toHaveText([/late\b.*removed/, /later.*removed/]);
  expect(await scriptsOf(owner, home)).toEqual(["player", "enemy", "late", "later"]);
  await answer(page, "Use the zip’s versions");
  expect(await scriptsOf(owner, home)).toEqual(["player", "enemy"]);
});

test("an owner erases a deleted project by typing its name", async ({ logIn }) => {
  const owner = await logIn("Owner");
  const { page } = owner;
  const home = `/projects/${await owner.createProject("Maze")}`;
  await owner.api("DELETE", home);
  await page.goto("/");
  await page.getByText("Deleted projects (1)").click();
  await button(page, "Erase Maze for good").click();
  const erase = (name: string) => answer(page, "Erase for good", { "Type the project’s name to erase it": name });
  await erase("Mace");
  await checkPage(page, dialog(page).getByText("That is not its name"));
  await erase("Maze");
  await expect(toast(page)).toContainText("Erased “Maze” for good.");
  await expect(page.getByText("Deleted projects")).toBeHidden();
  expect((await page.request.post(`/api/v1${home}/restore`)).status()).toBe(404);
});

test("a student restores their own work, and is not offered what the teacher has fixed", async ({ logIn }) => {
  const [teacher, student] = [await logIn("Teacher", { admin: true }), await logIn("Player")];
  const { page } = student;
  const post = async (user: User, path: string, data = {}) => (await user.api("POST", path, data)).json();
  const group = await post(teacher, "/classes", { name: "7B" });
  const { id } = await post(teacher, `/classes/${group.id}/assignments`, { lesson: "coin-dash" });
  await post(student, "/classes/join", { code: group.code });
  const { project } = await post(student, `/assignments/${id}/start`);
  const home = `/projects/${project}`;
  const [then, scripts] = [await versionOf(student, home), await scriptsOf(student, home)];
  await student.createScript(project, "mistake");
  await teacher.api("PATCH", `/assignments/${id}`, { palette: ["events.started"] });
  const registry = await textOf(student, `${home}/registry`);

  await page.goto(`${home}/history?version=${then}&view=since`);
  await expect(page.locator(".item-card").filter({ hasText: "Block category" }).first()).toBeVisible();
  await expect(button(page, "Restore it as it was before")).toHaveCount(0);
  await button(page, "Restore the whole project").click();
  await expect(dialog(page).getByRole("listitem")).toHaveText(["mistake Script Is deleted"]);
  await answer(page, "Restore");
  expect(await scriptsOf(student, home)).toEqual(scripts);
  expect(await textOf(student, `${home}/registry`)).toBe(registry);
});

test("a project from 0.1.0 restores the files that were kept then", async ({ page }) => {
  const fixture = "tests/fixtures/0.1.0";
  const { project } = JSON.parse(await readFile(join(fixture, "record.json"), "utf8"));
  const studio = await Studio.create();
  try {
    await copyFile(join(fixture, "prose.db"), join(studio.data, "prose.db"));
    await studio.start();
    await page.goto(`${studio.url}${project}/history`);
    await logInByForm(page, "owner");
    await expect(entries(page)).toHaveText([/History begins here/]);
    await page.getByText("Files from before History began (1)").click();
    await checkPage(page, button(page, "Restore text/gone.stuck"));
    let restores = 0;
    page.on("request", (request) => request.url().endsWith("/restore") && restores++);
    await button(page, "Restore text/gone.stuck").dblclick();
    await expect(entries(page).first()).toContainText("Added gone.stuck");
    expect(restores).toBe(1);
  } finally {
    await studio.dispose();
  }
});

test("a whole list goes by its title, and an address that names no item says so", async ({ logIn }) => {
  const owner = await logIn("Owner");
  const { page } = owner;
  const { home } = await createStarter(owner);
  await page.goto(`${home}/history?item=bad`);
  await expect(page.getByText("The address names no part of a project.")).toBeVisible();
  await page.goto(`${home}/history?item=scenes`);
  await expect(page.getByRole("heading", { name: /^History of “Scenes”/ })).toBeVisible();
});
