// The server goes back to an older backup while browsers hold newer work.

import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { Editor, numbered } from "./editor";
import { test as base, expect, PASSWORD, Studio } from "./studio";

// A server of its own, which no other test finds restored.
const test = base.extend({
  studio: [
    async ({ browserName: _ }, use) => {
      const studio = await Studio.launch();
      await use(studio);
      await studio.dispose();
    },
    { scope: "worker" },
  ],
});

/** Gives the way back to this moment. */
async function backUp(studio: Studio) {
  const file = join(studio.data, "backup");
  await studio.command(["backup", file]);
  return async (meanwhile?: () => Promise<unknown>) => {
    await studio.kill();
    await meanwhile?.();
    for (const name of readdirSync(studio.data)) if (name.startsWith("prose.db")) rmSync(join(studio.data, name));
    await studio.command(["restore", file]);
    await studio.start();
  };
}

const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const confirm = (page: Page, name: string) => page.getByRole("dialog").getByRole("button", { name }).click();

async function type(editor: Editor, uid: string, text: string) {
  await editor.field(uid, 1).click();
  await editor.page.keyboard.press("Control+a");
  await editor.page.keyboard.type(text);
  await editor.page.keyboard.press("Enter");
}

test("two people who have a lost script open get it back, with the work of both", async ({ studio, logIn }) => {
  const [ada, bo] = [await logIn("Ada"), await logIn("Bo")];
  const project = await ada.createProject();
  await ada.share(project, bo);
  const restore = await backUp(studio);
  const script = await ada.createScript(project, "player", numbered(2));
  const [mine, theirs] = [new Editor(ada, project, script), new Editor(bo, project, script)];
  await Promise.all([mine.open(), theirs.open()]);
  await type(mine, "say1", "saved");
  await mine.saved();
  await restore(() => type(theirs, "say2", "offline"));

  for (const { page } of [mine, theirs]) await expect(page.getByText("has lost the script “player”")).toBeVisible();
  await button(ada.page, "Put it back").click();
  await Promise.all([mine.saved(), theirs.saved()]);
  await expect.poll(() => ada.prose(project, "player")).toMatch(/saved[\s\S]*offline/);
  await expect(mine.field("say2", 1)).toHaveValue("offline");
});

test("a closed copy is offered, outlasts another person's login, and a deleted one is not", async ({
  studio,
  logIn,
}) => {
  const [ada, bo] = [await logIn("Ada"), await logIn("Bo")];
  const [project, purged, unshared] = [await ada.createProject(), await ada.createProject(), await bo.createProject()];
  await bo.share(unshared, ada);
  const visit = async (project: string, name: string, maker = ada) => {
    const script = await maker.createScript(project, name, numbered(1));
    await new Editor(ada, project, script).open();
    return script;
  };
  const early = await visit(project, "early");
  await visit(purged, "purged");
  await visit(unshared, "unshared", bo);
  await ada.page.goto("about:blank");
  await ada.api("DELETE", `/scripts/${early}`);
  await ada.api("DELETE", `/projects/${purged}`);
  await ada.api("POST", `/projects/${purged}/purge`);
  await bo.api("DELETE", `/projects/${unshared}/members/${ada.username}`);
  const restore = await backUp(studio);
  await visit(project, "kept");
  await visit(project, "unwanted");
  await ada.api("DELETE", `/scripts/${await visit(project, "late")}`);
  await expect(ada.page.getByText("This is no longer here")).toBeVisible();
  await ada.page.goto("about:blank");
  await restore();

  const { page } = ada;
  const arrive = async (username: string) => {
    await ada.api("POST", "/session", { username, password: PASSWORD });
    await page.goto("/projects");
  };
  const offers = page.getByRole("alert");
  const labels = () => page.evaluate(() => Object.keys(localStorage).filter((key) => key.includes(":label:")).length);
  await arrive(bo.username);
  await expect.poll(labels).toBe(2);
  await expect(offers).toHaveCount(0);
  await arrive(ada.username);
  await expect(offers).toHaveCount(2);
  await page.getByRole("button", { name: "Ada: account" }).click();
  await page.getByRole("menuitem", { name: "Log out" }).click();
  await expect(page.getByRole("dialog")).toContainText("The server has lost a script");
  await confirm(page, "Cancel");

  await page.goto(`/projects/${project}`);
  await expect(offers).toHaveCount(2);
  await offers.filter({ hasText: "“unwanted”" }).getByRole("button", { name: "Throw it away" }).click();
  await confirm(page, "Throw it away");
  await offers.filter({ hasText: "“kept”" }).getByRole("button", { name: "Put it back" }).click();
  await expect(page.getByRole("link", { name: "kept" })).toBeVisible();
  await expect(offers).toHaveCount(0);
  expect(await ada.prose(project, "kept")).toContain('say(self, "1")');
});

test("a lost project comes back with its members, who add the scripts that only they have", async ({
  studio,
  logIn,
}) => {
  const [ada, bo] = [await logIn("Ada"), await logIn("Bo")];
  const restore = await backUp(studio);
  const project = await ada.createProject("Moon Base");
  await ada.share(project, bo);
  const hers = new Editor(ada, project, await ada.createScript(project, "hers", numbered(1)));
  const his = new Editor(bo, project, await ada.createScript(project, "his", numbered(1)));
  await hers.open();
  await Promise.all([bo.page.waitForResponse(/members$/), his.open()]);
  await bo.page.getByRole("button", { name: /^Back/ }).click();
  await restore();

  for (const { page } of [ada, bo]) await expect(page.getByText("has lost the project “Moon Base”")).toBeVisible();
  await button(bo.page, "Put it back").click();
  await expect(bo.page.getByRole("dialog")).toContainText("shared again with Ada");
  await confirm(bo.page, "Put it back");
  await expect(bo.page.getByRole("link", { name: "his", exact: true })).toBeVisible();
  await expect(ada.page.getByText("has lost the script “hers”")).toBeVisible();
  await button(ada.page, "Put it back").click();
  await hers.saved();
  await expect(bo.page.getByRole("link", { name: "hers" })).toBeVisible();
  const members = await (await ada.api("GET", `/projects/${project}/members`)).json();
  expect(members).toMatchObject([{ role: "owner" }, { role: "editor" }]);
});

test("the admin's page tells of the restore, ends the old logins, and shows the last backup", async ({
  studio,
  logIn,
}) => {
  const [{ page }, bo] = [await logIn("Ada", { admin: true }), await logIn("Bo")];
  await (await backUp(studio))();
  await studio.command(["backup", join(studio.data, "backup")]);
  await expect(studio.command(["backup", join(studio.data, "unplugged", "backup")])).rejects.toThrow();
  await page.goto("/users");
  const backups = page.getByRole("region", { name: "Backups" });
  await expect(backups).toContainText("made less than a minute ago");
  await expect(backups.getByRole("alert")).toContainText(/cannot write in .*unplugged/);

  const notice = page.getByRole("region", { name: "This server was restored from a backup" });
  await expect(notice).toContainText(/\d logins?/);
  await button(page, "End the old credentials").click();
  await confirm(page, "End them");
  await expect(notice).not.toContainText(/\d logins?/);
  expect((await bo.context.request.get("/api/v1/session")).status()).toBe(401);
  await notice.getByRole("button", { name: "Dismiss" }).click();
  await confirm(page, "Dismiss");
  await expect(notice).toHaveCount(0);
});
