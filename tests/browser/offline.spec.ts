// The compiler in the page: what works with no network, and what the page says when the compiler fails.

import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import type { Page } from "@playwright/test";
import { block, Editor, expect, test, withUid } from "./editor";
import { button, code, createGame, dialog, retype, tab } from "./pages";

const panel = (page: Page) => page.getByRole("tabpanel");
const NEVER_TOLD = "Nothing ever tells “dye”.";

async function openGame(logIn) {
  const owner = await logIn("Owner");
  const game = await createGame(owner);
  const me = new Editor(owner, game.project, game.player);
  return { ...game, owner, me, page: me.page };
}

test("offline, an error is mended by its hint and the game plays, and later so does its export", async ({ logIn }) => {
  const owner = await logIn("Owner");
  const project = await owner.createProject();
  const script = await owner.createScript(project, "player", [
    { when: [block("functions.define", "cheer")], then: [block("text.say", "Hooray")] },
    { uid: "start", when: [block("events.started")], then: [withUid("run", block("functions.run", "chear"))] },
  ]);
  const { page, context } = owner;
  const me = new Editor(owner, project, script);
  const modules = ["editor", "player"].map((name) =>
    context.waitForEvent("requestfinished", (request) => new RegExp(`/${name}-.*wasm$`).test(request.url())),
  );
  await me.open();
  const [compiler] = await Promise.all(modules);
  expect(gzipSync(await (await context.request.get(compiler.url())).body()).length).toBeLessThan(600_000);
  const problem = me.node("start").locator(".problem");
  await expect(problem).toContainText("Did you mean “cheer”?");
  await me.goOffline();

  await me.type("run", 1, "cheer");
  await expect(problem).toHaveCount(0);
  await button(page, "Play").click();
  await expect(page.locator(".game-speech")).toHaveText("Hooray");

  await me.goOnline();
  await page.goto(`/projects/${project}`);
  await button(page, "Export the game").click();
  const [download] = await Promise.all([page.waitForEvent("download"), button(dialog(page), "Download").click()]);
  const file = test.info().outputPath("game.html");
  await download.saveAs(file);
  await context.setOffline(true);
  await page.goto(pathToFileURL(file).href);
  await button(page, "Play").click();
  await expect(page.locator(".game-speech")).toHaveText("Hooray");
});

test("offline, hints across scripts and the Prose follow each edit, and text is checked and applied", async ({
  logIn,
}) => {
  const { me, page } = await openGame(logIn);
  await me.open();
  await tab(page, "Problems").click();
  await expect(panel(page)).toContainText(NEVER_TOLD);
  await tab(page, "Prose").click();
  await button(page, "Edit text").click();
  await button(page, "Close").click();
  await me.goOffline();

  await me.type("tell", 2, "dye");
  await expect(panel(page)).toContainText('tell(self, "dye")');
  await tab(page, "Problems").click();
  await expect(panel(page)).toContainText("No problems");

  await tab(page, "Prose").click();
  await button(page, "Edit text").click();
  const text = await code(page, "Prose").innerText();
  await retype(code(page, "Prose"), text.replace("3", 'wbget(self, "livse")'));
  await expect(page.getByRole("list", { name: "Problems in the text" })).toContainText("livse");
  await retype(code(page, "Prose"), text.replace("3", "5"));
  await button(page, "Apply").click();
  await expect(me.field("set", 2)).toHaveValue("5");
  await me.goOnline();
});

test("hints follow another person's edit to a script that is not open here, and its deletion", async ({ logIn }) => {
  const { me, page, owner, project, enemy } = await openGame(logIn);
  await me.open();
  await tab(page, "Problems").click();
  await expect(panel(page)).toContainText(NEVER_TOLD);
  const other = await logIn("Player 2");
  await owner.share(project, other);
  const them = new Editor(other, project, enemy);
  await them.open();
  await them.type("told", 1, "die");
  await expect(panel(page)).not.toContainText("“die”");
  await other.api("DELETE", `/scripts/${enemy}`);
  await expect(panel(page)).toContainText("“die”");
  await expect(panel(page)).not.toContainText("enemy");
});

test("a compiler that does not load or that traps leaves no hint standing, and starts again", async ({ logIn }) => {
  const { me, page } = await openGame(logIn);
  const { context } = me.user;
  await context.route("**/editor-*.wasm", (route) => route.abort());
  await me.open();
  await tab(page, "Problems").click();
  await expect(panel(page)).toContainText("The part of this page that checks scripts did not load.");
  await me.type("set", 2, "4");
  await context.unrouteAll();
  await expect(panel(page)).toContainText(NEVER_TOLD);

  // Without the server it cannot start again, so the failure stays to be seen.
  await me.goOffline();
  const compiler = page.workers().findLast((worker) => worker.url().includes("editor.worker"));
  await compiler.evaluate(() => {
    const { encode } = TextEncoder.prototype;
    TextEncoder.prototype.encode = () => {
      TextEncoder.prototype.encode = encode;
      throw new WebAssembly.RuntimeError("unreachable");
    };
  });
  await me.type("set", 2, "5");
  await expect(page.getByRole("img", { name: "could not be checked" })).toBeVisible();
  await expect(panel(page)).not.toContainText(NEVER_TOLD);
  await me.goOnline();
  await expect(panel(page)).toContainText(NEVER_TOLD);
  await tab(page, "Prose").click();
  await expect(panel(page)).toContainText('"lives", 5');
});
