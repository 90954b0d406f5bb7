// The compiler in the page: what works with no network, and what the page says when the compiler fails.

import type { Page } from "@playwright/test";
import { Editor, expect, test } from "./editor";
import { button, code, createGame, retype, tab } from "./pages";

const panel = (page: Page) => page.getByRole("tabpanel");
const NEVER_TOLD = "Nothing ever tells “dye”.";

async function openGame(logIn) {
  const owner = await logIn("Owner");
  const game = await createGame(owner);
  const me = new Editor(owner, game.project, game.player);
  return { ...game, owner, me, page: me.page };
}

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
