// Games that run in the browser: without a network, after a crash, rewound, and beside other players.

import type { Page } from "@playwright/test";
import { block, Editor, expect, middle, test, withUid } from "./editor";
import { colorsOn, gameOf, recordPitches } from "./media";
import { button, checkPage, field } from "./pages";
import { goOffline, openScenes } from "./scenes";

const game = (page: Page) => page.getByRole("application", { name: "Game" });
const score = (page: Page) => page.getByRole("region", { name: "player’s whiteboard" }).getByRole("definition");
const verdict = (page: Page) => page.getByRole("region", { name: /^Sentence \d in the game/ });

const COUNTER = [
  { when: [block("events.started")], then: [block("wb.wbset", "score", 0)] },
  {
    uid: "count",
    when: [block("events.key_pressed", "space")],
    then: [withUid("add", block("wb.wbchange", "score", 1))],
  },
];

test("Play works after the network is cut, with pictures and music that were never used", async ({ logIn }) => {
  const owner = await logIn("Owner");
  const { page, context } = owner;
  const { id } = await (await owner.api("POST", "/projects/import", gameOf(["plain.png"], ["plain.mp3"]))).json();
  await context.addInitScript(recordPitches);
  const sockets: string[] = [];
  page.on("websocket", (socket) => sockets.push(socket.url()));
  // A route also turns the browser's cache off.
  await page.route("**/nothing", (route) => route.abort());
  const last = page.waitForEvent("requestfinished", (request) => request.url().includes("/uploads/music/"));
  await openScenes(owner, `/projects/${id}`);
  await last;
  await goOffline(owner);

  await button(page, "Play").click();
  await expect.poll(() => page.evaluate("pitches")).toEqual([440]);
  await expect.poll(() => page.evaluate(`(${colorsOn})(".player canvas", 1)`)).toEqual(["red,blue"]);
  expect(sockets.filter((url) => url.includes("/play?"))).toEqual([]);
});

test("a game that cannot load or crashes says so, and starts again", async ({ edit }) => {
  const { page } = await edit(COUNTER);
  await page.route("**/player*.wasm", (route) => route.abort());
  await page.reload();
  await button(page, "Play").click();
  await expect(page.getByText("The part of the studio that plays games has not arrived.")).toBeVisible();
  await page.unrouteAll();
  await expect(score(page)).toHaveText("0");

  for (const _ of ["once", "again"]) {
    await game(page).press("Space");
    await expect(score(page)).toHaveText("1");
    const worker = page.workers().findLast((it) => it.url().startsWith("blob:"));
    await worker.evaluate(() => void setTimeout(() => reportError(new WebAssembly.RuntimeError("unreachable"))));
    await expect(page.getByText("The game could not go on in this browser.")).toBeVisible();
    await button(page, "Play again").click();
    await expect(score(page)).toHaveText("0");
  }
});

test("a game is rewound by keys, mouse and touch, and the same presses count for more after an edit", async ({
  logIn,
}) => {
  const owner = await logIn("Owner", { hasTouch: true });
  const project = await owner.createProject();
  const editor = new Editor(owner, project, await owner.createScript(project, "player", COUNTER));
  const { page } = owner;
  const slider = page.getByRole("slider", { name: "Rewind" });
  await editor.open();
  await button(page, "Play").click();
  await expect(score(page)).toHaveText("0");
  for (const count of ["1", "2", "3"]) {
    await game(page).press("Space");
    await expect(score(page)).toHaveText(count);
  }

  await slider.press("Home");
  await expect(score(page)).toHaveCount(0);
  const { x, width } = await slider.boundingBox();
  const { y } = await middle(slider);
  await page.touchscreen.tap(x + width - 2, y);
  await expect(score(page)).toHaveText("3");
  await page.mouse.move(x + width - 6, y);
  await page.mouse.down();
  await page.mouse.move(x - 20, y, { steps: 5 });
  await page.mouse.up();
  await expect(score(page)).toHaveCount(0);
  await checkPage(page, button(page, "Take over"));

  await editor.type("add", 2, "10");
  // Nothing on the page says when the edit has reached the game.
  await expect(async () => {
    await slider.press("Home");
    await button(page, "Carry on").click();
    await expect(page.getByText("That is as far as you played.")).toBeVisible();
    await expect(score(page)).toHaveText("30", { timeout: 500 });
  }).toPass();

  await slider.press("Home");
  await button(page, "Take over").click();
  await expect(score(page)).toHaveText("0");
  await page.keyboard.press("Space");
  await expect(score(page)).toHaveText("10");
});

test("the debugger tells an old event from the present, and knows of errors", async ({ edit }) => {
  const low = withUid("low", block("logic.less", 5, withUid("one", block("math.number", 1))));
  const editor = await edit([
    { uid: "try", when: [block("events.key_pressed", "space"), low], then: [block("text.say", "Hi")] },
  ]);
  const { page, user, project } = editor;
  await button(page, "Play").click();
  await editor.click("try");
  const waiting = /waiting for its event\.\s*Pause/;
  await expect(verdict(page)).toHaveText(waiting);
  await game(page).press("Space");
  await expect(verdict(page)).toContainText(/The last time that came, .* was false, with 5 and 1\./);
  await button(page, "Start again").click();
  await expect(verdict(page)).toHaveText(waiting);

  const broken = [{ uid: "bad", when: [block("logic.less", block("math.number", "lots"), 1)], then: [] }];
  const other = new Editor(user, project, await user.createScript(project, "other", broken));
  await other.open();
  await button(page, "Play").click();
  await other.click("bad");
  await expect(verdict(page)).toContainText("This script has errors");
});

test("in a shared run, another's slow motion and breakpoint are explained, and can be ended", async ({
  edit,
  logIn,
}) => {
  const editor = await edit(COUNTER);
  const [{ page, user, project }, viewer] = [editor, await logIn("Viewer")];
  await user.share(project, viewer, "viewer");
  await button(page, "Play").click();
  await button(page, "Stop").click();
  await button(page, "Play together").click();
  await viewer.page.goto(`/projects/${project}/play?together`);
  await expect(score(page)).toHaveText("0");
  await field(page, "Speed").selectOption("½ speed");
  await editor.click("count");
  await field(page, "Pause when it fires").check();
  await game(page).press("Space");
  await checkPage(viewer.page, viewer.page.getByText("turned on “Pause when it fires”"));

  await button(viewer.page, "Carry on").click();
  await expect(page.getByText("Viewer carried on, which turned off")).toBeVisible();
  await expect(field(page, "Pause when it fires")).not.toBeChecked();
  await button(viewer.page, "Full speed").click();
  await expect(field(page, "Speed")).toHaveValue("1");
});

test("the comma of AZERTY is not M, and a Russian keyboard has W", async ({ edit }) => {
  const scoring = (key: string, points: number) => ({
    when: [block("events.key_pressed", key)],
    then: [block("wb.wbchange", "score", points)],
  });
  const { page, user } = await edit([COUNTER[0], scoring("m", 10), scoring("w", 1)]);
  await button(page, "Play").click();
  await expect(score(page)).toHaveText("0");
  await game(page).focus();
  const keyboard = await user.context.newCDPSession(page);
  const press = async (key: string, code: string) => {
    for (const type of ["keyDown", "keyUp"] as const)
      await keyboard.send("Input.dispatchKeyEvent", { type, key, code });
  };
  await press(",", "KeyM");
  await press("ц", "KeyW");
  await expect(score(page)).toHaveText("1");
  await press("m", "Semicolon");
  await expect(score(page)).toHaveText("11");
});
