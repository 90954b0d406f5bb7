// What a person meant is what happens: with a second press, a number in their own notation, or a page that moves.

import { block, expect, numbered, test, withUid } from "./editor";
import { button, createGame, dialog, field, toast } from "./pages";
import { chooseObject, copyExample, ground, openScenes, properties, read, set } from "./scenes";

/** Gives a way to press Enter at some second from now. The page goes by the keys' own times, however slow the machine. */
async function enterKey(page) {
  const [keys, start] = [await page.context().newCDPSession(page), Date.now() / 1000];
  return async (seconds) => {
    const key = { key: "Enter", windowsVirtualKeyCode: 13, timestamp: start + seconds };
    await keys.send("Input.dispatchKeyEvent", { type: "keyDown", text: "\r", ...key });
    await keys.send("Input.dispatchKeyEvent", { type: "keyUp", ...key });
  };
}

async function openStarter(logIn) {
  const user = await logIn("Owner");
  await openScenes(user, (await copyExample(user, "starter")).home);
  await chooseObject(user.page, "Player (9)");
  return user.page;
}

test("a scene’s numbers are read as a slot’s are, and anything else is refused", async ({ logIn }) => {
  const page = await openStarter(logIn);
  const x = field(properties(page), "X");
  await x.selectText();
  await page.keyboard.type("1,5\n");
  await expect(x).toHaveValue("1.5");
  for (const typed of ["two", "1,500"]) {
    await set(page, "X", typed);
    await expect(toast(page)).toContainText(`“${typed}”`);
    await expect(x).toHaveValue("1.5");
  }
});

test("where dots group thousands, 1.000 in a slot is marked", async ({ edit }) => {
  const me = await edit([{ then: [withUid("wait", block("logic.wait", 3))] }], { locale: "de-DE" });
  await me.type("wait", 1, "1.000");
  await button(me.canvas, "Make it the number 1000").click();
  await expect.poll(async () => (await me.file()).sentences[0].then[0].inputs[1]).toBe(1000);
});

test("a double Enter counts once, wherever the first sent the focus", async ({ logIn }) => {
  const owner = await logIn("Owner");
  const { page } = owner;
  const { home } = await createGame(owner);
  await page.goto(home);
  await button(page, "Actions for enemy").focus();
  const enter = await enterKey(page);
  await enter(0);
  await expect(page.getByRole("menuitem").first()).toBeFocused();
  await enter(0.2);
  await page.getByRole("menuitem", { name: "Delete" }).focus({ timeout: 5000 });
  await enter(1);
  const undo = button(toast(page), "Undo");
  await expect(undo).toBeFocused();
  await enter(1.35);
  await expect(undo).toBeEnabled();
  expect((await read(owner, home)).scripts.map(({ name }) => name)).not.toContain("enemy");
  await enter(1.7);
  await expect(toast(page)).toContainText("Undone.");
});

test("a double Enter on a + adds no block unread", async ({ edit }) => {
  const me = await edit(numbered(1));
  await me.place("s1", "then").focus();
  const enter = await enterKey(me.page);
  await enter(0);
  await expect(field(me.page, "Type to find a block")).toBeFocused();
  await enter(0.2);
  await expect(field(me.page, "Type to find a block")).toBeFocused();
});

test("steady clicks count, but not a triple click or a held Ctrl+D", async ({ logIn }) => {
  const page = await openStarter(logIn);
  const objects = field(page, "Chosen object").locator("option");
  const before = await objects.count();
  const { x, y } = await page.locator(".swatches button").first().boundingBox();
  const [mouse, start] = [await page.context().newCDPSession(page), Date.now() / 1000];
  const clicks = async (seconds) => {
    for (const [at, second] of seconds.entries()) {
      const press = { x: x + 9, y: y + 9, button: "left", clickCount: at + 1, timestamp: start + second } as const;
      for (const type of ["mousePressed", "mouseReleased"] as const)
        await mouse.send("Input.dispatchMouseEvent", { type, ...press });
    }
  };
  await clicks([0, 0.15, 0.3]);
  await expect(objects).toHaveCount(before + 1);
  await clicks([1, 1.4, 1.8, 2.2, 2.6, 3]);
  await expect.soft(objects).toHaveCount(before + 6);

  const added = await objects.count();
  await ground(page).focus();
  for (const key of ["Control", "d", "d", "d"]) await page.keyboard.down(key);
  await expect(objects).toHaveCount(added + 1);
});

test("the finder compares a key that the project has", async ({ edit }) => {
  const me = await edit([{ uid: "s1" }, { when: [block("events.started")], then: [block("wb.wbset", "lives", 3)] }]);
  await me.place("s1", "when").click();
  await expect(async () => {
    await field(me.page, "Type to find a block").clear();
    await field(me.page, "Type to find a block").fill("lives < 1");
    expect(await me.page.getByRole("option").first().textContent()).toContain("lives");
  }).toPass({ timeout: 5000 });
  await me.press("Enter");
  await expect(me.sentence(1)).toHaveAccessibleName(/get lives is less than 1/i);
});

test("on a phone the script has the whole width, and the blocks lie beneath it", async ({ edit }) => {
  const me = await edit(numbered(2), { hasTouch: true });
  for (const [width, height] of [
    [320, 568],
    [375, 740],
  ]) {
    await me.page.setViewportSize({ width, height });
    expect((await me.canvas.boundingBox()).width).toBe(width);
    expect(await me.canvas.evaluate((canvas) => canvas.scrollWidth - canvas.clientWidth)).toBe(0);
    await expect(field(me.page, "Search blocks")).toBeInViewport({ ratio: 1 });
  }
});

test("a menu closes when its button scrolls away", async ({ logIn }) => {
  const owner = await logIn("Owner", { viewport: { width: 800, height: 400 } });
  const { page } = owner;
  const { project, home } = await createGame(owner);
  for (let count = 0; count < 12; count++) await owner.createScript(project, `more${count}`, []);
  await page.goto(home);
  const opener = button(page, "Actions for enemy");
  await opener.click();
  await expect(page.getByRole("menu")).toBeVisible();
  await button(page, "Actions for more11").scrollIntoViewIfNeeded();
  await expect(opener).not.toBeInViewport();
  await expect(page.getByRole("menu")).toBeHidden();
  await page.keyboard.press("Enter");
  await expect(opener).toBeInViewport();
  await expect(page.getByRole("menu")).toBeVisible();
});

test("a new project’s Name stays still while the starters arrive", async ({ logIn }) => {
  const { page } = await logIn("Owner");
  const held = [];
  await page.route("**/examples", (route) => void held.push(route));
  await page.goto("/projects");
  await button(page, "New project").first().click();
  const name = field(dialog(page), "Name");
  const before = await name.boundingBox();
  await expect.poll(() => held).toHaveLength(1);
  await held[0].continue();
  await dialog(page).getByRole("radio").nth(1).waitFor();
  expect(await name.boundingBox()).toEqual(before);
});
