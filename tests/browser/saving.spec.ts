// Work that the server will not or cannot save is kept, and the page says so.

import { execFileSync } from "node:child_process";
import type { Page } from "@playwright/test";
import { test as base, block, Editor, expect, numbered } from "./editor";
import { answer, button, choose, field, link, saved } from "./pages";
import { stored } from "./stored";
import { Studio } from "./studio";

const test = base.extend({
  studio: [
    async ({ browserName: _ }, use) => {
      // Ignoring the signal turns a write past the file size limit into an error, as on a full disk.
      const studio = await Studio.launch({ through: ["bash", "-c", 'trap "" XFSZ; exec "$@"', "-"] });
      await use(studio);
      await studio.dispose();
    },
    { scope: "worker" },
  ],
});

const refusal = (page: Page) => page.getByText("The server did not accept");

async function myCopy(page: Page) {
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Download my copy").click()]);
  return JSON.parse(Buffer.concat(await (await download.createReadStream()).toArray()).toString());
}

test("a script's refused changes are set aside until they are thrown away", async ({ edit, join }) => {
  const owner = await edit(numbered(1));
  const me = await join(owner);
  await me.goOffline();
  await me.type("say1", 1, "too late");
  await owner.user.share(owner.project, me.user, "viewer");
  await me.user.context.setOffline(false);
  await expect(refusal(me.page)).toBeVisible();
  await me.reads(1, "When I appear, then say 1");
  expect((await myCopy(me.page)).sentences[0].then[0].inputs).toEqual({ 1: "too late" });
  await me.button("Throw it away").click();
  await answer(me.page, "Throw it away");
  await expect(refusal(me.page)).toBeHidden();
});

test("someone who is removed while offline can still download their work", async ({ edit, join }) => {
  const owner = await edit(numbered(1));
  const me = await join(owner);
  await me.goOffline();
  await me.type("say1", 1, "too late");
  await owner.user.api("DELETE", `/projects/${owner.project}/members/${me.user.username}`);
  const isGone = me.page.waitForResponse((it) => it.url().endsWith(owner.project) && it.status() === 404);
  await me.user.context.setOffline(false);
  await isGone;
  await expect(me.page.getByText("This is no longer here")).toBeVisible();
  expect((await myCopy(me.page)).sentences[0].then[0].inputs).toEqual({ 1: "too late" });
});

test("a tab sends what another left unsent, even if that only cleared a value", async ({ edit }) => {
  const staying = await edit([{ ...numbered(1)[0], disabled: true }]);
  const leaving = new Editor(staying.user, staying.project, staying.script, await staying.user.context.newPage());
  await leaving.open();
  await leaving.goOffline();
  await expect(staying.status).toHaveText("Offline");
  await leaving.click("s1");
  await leaving.press("Control+/");
  await staying.reads(1, "When I appear, then say 1");
  await leaving.page.close();
  await staying.goOnline();
  expect((await staying.file()).sentences[0].disabled).toBeUndefined();
});

test("two tabs that are both refused set the work aside once, and logging out erases it from both", async ({
  edit,
  join,
}) => {
  const owner = await edit(numbered(1));
  const me = await join(owner);
  const twin = new Editor(me.user, me.project, me.script, await me.user.context.newPage());
  await twin.open();
  for (const tab of [me, twin]) await tab.goOffline();
  await me.type("say1", 1, "too late");
  await twin.reads(1, "When I appear, then say too late");
  await owner.user.share(owner.project, me.user, "viewer");
  await me.user.context.setOffline(false);
  for (const { page } of [me, twin]) await expect(refusal(page).or(page.getByText("The server closed"))).toBeVisible();
  for (const tab of [me, twin]) await tab.open();
  // The script and its refused copy.
  await expect.poll(async () => (await stored(twin.page)).copies).toBe(2);

  await me.page.goto("/");
  await choose(me.page, "Player 2: account", "Log out");
  await answer(me.page, "Log out and lose it");
  await expect(field(twin.page, "Password")).toBeVisible();
  await expect.poll(() => twin.page.evaluate(() => indexedDB.databases())).toEqual([]);
});

test("a scene's edit that ends after its page has gone is saved", async ({ logIn }) => {
  const me = await logIn("Owner");
  const { page } = me;
  const project = await me.createProject();
  await me.api("POST", `/projects/${project}/lists/scenes`, { name: "One" });
  await page.goto("/");
  await link(page, "Coin Cave").click();
  await link(page, "Scenes").click();
  await button(page, "Add Star").click();
  await saved(page);
  let letThrough;
  const gate = new Promise((open) => {
    letThrough = open;
  });
  await page.route("**/scripts", (route) => gate.then(() => route.continue()));
  await choose(page, "Add a script", "New script…");
  await button(page, "Create script").click();
  await page.evaluate(() => history.go(-2));
  await expect(button(page, "New project")).toBeVisible();
  letThrough();
  await page.waitForURL(/scripts/);
  await button(page, "Back").click();
  await expect(link(page.getByRole("region", { name: "Properties" }), "star")).toBeVisible();
});

test("a scene's refused changes outlast a reload, and can be sent again", async ({ logIn }) => {
  const [owner, me] = [await logIn("Owner"), await logIn("Editor")];
  const { page } = me;
  const project = await owner.createProject();
  await owner.share(project, me);
  await owner.api("POST", `/projects/${project}/lists/scenes`, { name: "One" });
  for (const user of [owner, me]) await user.page.goto(`/projects/${project}/scenes`);
  await saved(page);
  await me.context.setOffline(true);
  await expect(page.getByText("Offline", { exact: true })).toBeVisible();
  await button(page, "Add Star").click();
  await owner.share(project, me, "viewer");
  await me.context.setOffline(false);
  await expect(refusal(page)).toBeVisible();

  await page.reload();
  await expect(field(page, "Chosen object")).toHaveText("The scene itself");
  expect((await myCopy(page))["scenes/one.json"].objects).toMatchObject([{ look: "star", x: 0, y: 0 }]);
  await button(owner.page, "Add Heart").click();
  await owner.share(project, me);
  await button(page, "Send them again").click();
  await expect(refusal(page)).toBeHidden();
  for (const user of [owner, me]) {
    for (const name of ["Star", "Heart"]) await expect(field(user.page, "Chosen object")).toContainText(name);
  }
});

test("on a full disk the editor says that it is not saved and why, and recovers by itself", async ({
  edit,
  studio,
}) => {
  const editor = await edit(numbered(1));
  const warning = editor.page.getByText("The server cannot save right now");
  const allow = (bytes: number | string) => execFileSync("prlimit", [`--pid=${studio.pid}`, `--fsize=${bytes}:`]);
  allow(1);
  try {
    await editor.type("say1", 1, "no room");
    await editor.status.evaluate((status) => {
      const said = Object.assign(window, { said: [status.textContent] }).said;
      new MutationObserver(() => said.push(status.textContent)).observe(status, { characterData: true, subtree: true });
    });
    await expect(warning).toBeVisible();
    await expect(editor.status).toHaveText("Not saved");
    expect(await editor.page.evaluate("said")).not.toContain("Saved");
    await editor.page.reload();
    await expect(warning).toBeVisible();
    await editor.reads(1, "When I appear, then say no room");
  } finally {
    allow("unlimited");
  }
  await editor.saved();
  await expect(warning).toBeHidden();
  expect(JSON.stringify(await editor.file())).toContain("no room");
});

test("a socket that falls silent counts as offline, and not as a full disk", async ({ edit }) => {
  const editor = await edit([...numbered(1), { when: [block("events.started")] }]);
  let isSilent = false;
  await editor.page.routeWebSocket(/\/sync\//, (socket) => {
    socket.connectToServer().onMessage((message) => isSilent || socket.send(message));
  });
  await editor.open();
  await expect(editor.page.locator(".problem")).toBeVisible();
  isSilent = true;
  await editor.type("say1", 1, "anyone there?");
  await expect(editor.status).toHaveText("Offline");
  await expect(editor.page.locator(".problem")).toBeVisible();
});
