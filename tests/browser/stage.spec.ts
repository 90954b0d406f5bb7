import type { Page } from "@playwright/test";
import { block, Editor, expect, middle, test, withUid } from "./editor";
import { answer, button, checkPage, choose, createGame, dialog, field, link, saved, upload } from "./pages";
import { colorAt, goOffline, ground, properties, set, uploadImage } from "./scenes";
import type { User } from "./studio";

const game = (page: Page) => page.getByRole("application", { name: "Game" });
const speech = (page: Page) => page.locator(".game-speech");

const editorOn = (user: User, project: string) =>
  new Editor(user, project, new URL(user.page.url()).pathname.split("/").at(-1));

/** Adds a sentence by dragging, and gives the uids of its blocks. */
async function write(editor: Editor, number: number, when: string, ...then: string[]) {
  await editor.button("Add New Sentence").click();
  const sentence = await editor.sentence(number).getAttribute("data-uid");
  const uids = [await editor.add(when, editor.place(sentence, "when"))];
  for (const kind of then) uids.push(await editor.add(kind, editor.place(sentence, "then")));
  return uids;
}

async function pick(editor: Editor, uid: string, option: string) {
  await editor.field(uid, 1).click();
  await editor.option(option).click();
}

test("a game is built from nothing, changed while two people play it, and won by keyboard", async ({ logIn }) => {
  test.slow();
  const [owner, viewer] = [await logIn("Owner"), await logIn("Viewer")];
  const { page } = owner;
  const project = await owner.createProject();
  await owner.share(project, viewer, "viewer");
  await page.goto(`/projects/${project}`);
  await button(page, "Make a scene").click();

  await button(page, "Add Coin").dragTo(ground(page));
  await set(page, "X", "3");
  await button(page, "Make a prefab").click();
  await answer(page, "Make prefab");
  await choose(page, "Object actions", "Duplicate");
  await expect(field(properties(page), "X")).toHaveValue("4");
  await button(page, "Add Hero").click();
  // What is typed and not yet confirmed outlasts a press on the scene.
  await field(properties(page), "Name").fill("Ada");
  await ground(page).click({ position: { x: 20, y: 20 } });
  await ground(page).click();
  await expect(properties(page).getByRole("heading", { name: "Ada" })).toBeVisible();
  await choose(page, "Add a script", "New script…");
  await answer(page, "Create script");

  await page.waitForURL(/scripts/);
  const editor = editorOn(owner, project);
  await write(editor, 1, "events.key_held", "movement.move");
  const [, remove, sound] = await write(editor, 2, "events.bumped", "objects.remove", "audio.play_sound");
  await pick(editor, remove, "it");
  await pick(editor, sound, "Add “Ding”");
  await editor.reads(2, "When I bump into Coin, then remove it, play sound Ding");
  const [less] = await write(editor, 3, "logic.less", "objects.end_game");
  await editor.add("objects.count", editor.place(less, 1));
  await editor.saved();

  await button(page, "Play together").click();
  await viewer.page.goto(`/projects/${project}`);
  await link(viewer.page, "Join the others").click();
  await expect(page.getByText("Playing together: Owner, Viewer")).toBeVisible();
  await expect.poll(() => colorAt(viewer.page, 0, 0.6)).toBe("56,189,248,255");

  await write(editor, 4, "events.started", "objects.set_color");
  await expect.poll(() => colorAt(viewer.page, 0, 0.6)).toBe("244,91,105,255");

  await game(page).click();
  await page.keyboard.down("ArrowRight");
  for (const player of [owner, viewer]) await expect(player.page.getByText("You win!")).toBeVisible();
  await page.keyboard.up("ArrowRight");

  await button(page, "Back").click();
  await expect(properties(page).getByRole("heading", { name: "Ada" })).toBeVisible();
  await expect(link(properties(page), "ada")).toBeVisible();
});

test("the editor shows why: lights, whiteboards, a false condition, a pause, a fault and a last good version", async ({
  edit,
}) => {
  const lives = () => block("wb.wbget", "lives");
  const editor = await edit([
    {
      uid: "start",
      when: [block("events.started")],
      then: [block("wb.wbset", "lives", 2), withUid("say", block("text.say", "Hi"))],
    },
    { uid: "hurt", when: [block("events.key_pressed", "space")], then: [block("wb.wbchange", "lives", -1)] },
    {
      uid: "dead",
      when: [withUid("low", block("logic.less", lives(), withUid("one", block("math.number", 1))))],
      then: [block("wb.wbset", "odds", withUid("divide", block("math.divide", 1, lives())))],
    },
  ]);
  const { page } = editor;
  const board = page.getByRole("region", { name: "player’s whiteboard" });
  await button(page, "Play").click();
  await expect(speech(page)).toHaveText("Hi");
  await expect(board.getByRole("definition")).toHaveText("2");

  await editor.click("dead");
  await expect(page.getByRole("region", { name: "Sentence 3 in the game" })).toContainText("is false, with 2 and 1.");
  await expect(editor.node("low")).toHaveClass(/untrue/);
  await editor.click("hurt");
  await field(page, "Pause when it fires").check();
  await game(page).press("Space");
  await expect(page.getByText("The game paused because it fired.")).toBeVisible();
  await expect(editor.node("hurt")).toHaveClass(/firing/);
  await expect(board.getByRole("definition")).toHaveText("1");
  await button(page, "One tick").click();
  await expect(editor.node("hurt")).not.toHaveClass(/firing/);

  await field(page, "Pause when it fires").uncheck();
  await button(page, "Carry on").click();
  await game(page).press("Space");
  await expect(editor.node("divide")).toHaveAttribute("data-problem", "error");
  await expect(editor.node("dead")).toContainText("While playing:");

  await editor.type("one", 1, "lots");
  await expect(page.getByText("has errors, so its last good version is running")).toBeVisible();
  await button(page, "Stop").click();
  await expect(editor.node("divide")).not.toHaveAttribute("data-problem");
});

test("two people edit one scene, with undo, offline work and an uploaded image", async ({ logIn }) => {
  const [owner, other] = [await logIn("Owner"), await logIn("Editor")];
  const { page } = owner;
  const project = await owner.createProject();
  await owner.share(project, other);
  await owner.api("POST", `/projects/${project}/lists/scenes`, { name: "One" });
  for (const user of [owner, other]) await user.page.goto(`/projects/${project}/scenes`);

  await button(page, "Images and sounds").click();
  const images = dialog(page).getByRole("region", { name: "Images" });
  await upload(page, () => button(images, "Upload").click(), "page.png", "<html></html>");
  await expect(images.getByRole("alert")).toHaveText("This is not a PNG, JPEG, GIF or WebP image.");
  // As big as a tablet's photo, which is past the server's limit.
  await uploadImage(page, "Red cat.PNG", "#f00", 5000);
  await expect(images).toContainText("Red cat");
  await button(dialog(page), "Close").click();
  await button(page, "Add Red cat").click();
  await expect.poll(() => colorAt(other.page, 0.2, 0.2)).toBe("255,0,0,255");
  await expect(ground(other.page).getByText("Owner")).toBeVisible();

  const { x, y } = await middle(ground(page));
  const step = (await ground(page).boundingBox()).width / 24;
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x, y - 2 * step, { steps: 2 });
  await page.mouse.move(x + 5 * step, y - 2 * step, { steps: 2 });
  await page.mouse.up();
  await expect.poll(() => colorAt(other.page, 5, 2)).toBe("255,0,0,255");

  await goOffline(other);
  await field(other.page, "Chosen object").selectOption({ index: 1 });
  await field(other.page, "Key").fill("lives");
  await set(other.page, "Value", "9");
  await page.keyboard.press("ControlOrMeta+z");
  await other.context.setOffline(false);
  await saved(other.page);
  await expect(field(page, "Value of lives")).toHaveValue("9");
  for (const axis of ["X", "Y"]) await expect(field(properties(other.page), axis)).toHaveValue("0");

  await button(page, "Images and sounds").click();
  await choose(page, "Actions for Red cat", "Delete the file");
  await answer(page, "Delete");
  await expect.poll(() => colorAt(other.page, 0.2, 0.2)).not.toBe("255,0,0,255");
});

test("the tour ends with the user's own sentence running, also on a tablet held upright", async ({ logIn }) => {
  const user = await logIn("Player 1", { viewport: { width: 768, height: 1024 } });
  const { page } = user;
  const tour = page.getByRole("region", { name: "Tour" });
  await page.goto("/");
  await button(page, "Take the tour").click();
  await expect(tour).toContainText("Step 1");
  await button(page, "Play").click();
  await expect(speech(page)).toHaveText("Find the coins!");
  await page.keyboard.press("ArrowRight");
  await expect(tour).toContainText("Step 3");

  const editor = editorOn(user, "");
  const [held, move] = await write(editor, 4, "events.key_held", "movement.move");
  for (const uid of [held, move]) await pick(editor, uid, "Left");
  await expect(tour).toContainText("Step 3");
  await game(page).click();
  await page.keyboard.down("ArrowLeft");
  await expect(tour).toContainText("your own sentence running");
  await button(tour, "Finish").click();

  await page.reload();
  await editor.saved();
  await expect(tour).toBeHidden();
});

test("the guide keeps its place from page to page, covers nothing, and goes away when asked", async ({ logIn }) => {
  const owner = await logIn("Owner");
  const { page } = owner;
  const guide = page.getByRole("complementary", { name: "Guide" });
  const { playerPage } = await createGame(owner);
  await page.goto("/");
  await button(page, "Make a whole game").click();
  await expect(guide).toContainText("press New project");
  while (await guide.getByRole("table").isHidden()) await button(guide, "Next").click();

  await page.goto(playerPage);
  await saved(page);
  await checkPage(page, guide.getByRole("cell", { name: "Key Right is held" }));
  const editor = await page.locator(".editor").boundingBox();
  expect(editor.y + editor.height).toBeCloseTo((await guide.boundingBox()).y, 0);

  await button(guide, "Close the guide").click();
  await expect(guide).toBeHidden();
  await button(page, "Back").click();
  await choose(page, "Owner: account", "Guide to a first game");
  await expect(guide).toContainText("Key Right is held");
  while (await button(guide, "Next").isVisible()) await button(guide, "Next").click();
  await button(guide, "Finish").click();
  await expect(guide).toBeHidden();
});

const LOOKS = {
  "light, on a laptop": { colorScheme: "light" },
  "dark, on a tablet": { colorScheme: "dark", viewport: { width: 768, height: 1024 } },
} as const;

for (const [name, look] of Object.entries(LOOKS)) {
  test(`an example is copied and played by touch, and each screen passes axe: ${name}`, async ({ logIn }) => {
    test.slow();
    const { page } = await logIn("Owner", { ...look, hasTouch: true });
    const check = (sign) => checkPage(page, sign);
    await page.goto("/");
    await button(page, "New project").tap();
    await page.getByRole("radio", { name: "Key Quest" }).check();
    await check(dialog(page));
    await answer(page, "Create project", { Name: "Quest" });
    await link(page, "Play").tap();
    await page.locator('.touch-keys [data-key="1"]').tap();
    await expect(speech(page)).toHaveText("Where is the key?");
    await check(page.getByText("Keys to find"));

    await link(page, "Project").tap();
    await link(page, "Scenes").tap();
    await link(page, "Garden").tap();
    await link(page, "Hero").tap();
    await check(field(page, "Value of speed"));
    await button(page, "Images and sounds").tap();
    await check(button(page, "Listen to Theme"));
    await button(dialog(page), "Close").tap();
    await link(properties(page), "player").tap();
    await button(page, "Play").tap();
    await check(page.getByRole("region", { name: "Player’s whiteboard" }));
  });
}
