// One's own name, and what is left on a computer once a login has ended.

import { Editor, numbered } from "./editor";
import { button, choose, createClass, field, fill, toast } from "./pages";
import { expect, test } from "./studio";

test("a new name shows at once, also to a team-mate in the same script", async ({ logIn }) => {
  const [owner, mate] = [await logIn("Owner"), await logIn("Mate")];
  const project = await owner.createProject();
  await owner.share(project, mate);
  const script = await owner.createScript(project, "player", numbered(1));
  for (const user of [owner, mate]) await new Editor(user, project, script).open();
  await expect(mate.page.getByRole("button", { name: /Owner/ })).toBeVisible();

  const page = await owner.context.newPage();
  await page.goto("/account");
  await fill(page, { "Your name": "Captain" });
  await button(page, "Change name").click();
  await expect(toast(page)).toContainText("Your name is changed.");
  await expect(button(page, "Captain: account")).toBeVisible();
  await expect(field(page, "Your name")).toHaveValue("Captain");
  await expect(mate.page.getByRole("button", { name: /Captain/ })).toBeVisible();
});

test("a student is sent to their teacher for a new name", async ({ logIn }) => {
  const teacher = await logIn("Teacher", { admin: true });
  const [{ username, password }] = (await createClass(teacher, ["Player One"])).cards;
  await teacher.api("POST", "/session", { username, password });
  await teacher.page.goto("/account");
  await expect(teacher.page.getByRole("region", { name: "Name" })).toContainText("ask your teacher");
  await expect(field(teacher.page, "Your name")).toBeHidden();
});

test("Log out works once the session has ended elsewhere, and erases the local copies", async ({ logIn }) => {
  const owner = await logIn("Owner");
  const { page } = owner;
  const project = await owner.createProject();
  const editor = new Editor(owner, project, await owner.createScript(project, "player", numbered(1)));
  await editor.open();
  await editor.type("say1", 1, "secret");
  await editor.saved();
  await page.goto("/projects");
  await button(page, "Owner: account").waitFor();
  const stored = async () => JSON.stringify((await owner.context.storageState({ indexedDB: true })).origins);
  expect(await stored()).toContain(editor.script);

  await page.waitForLoadState("networkidle");
  await owner.api("DELETE", "/session");
  await choose(page, "Owner: account", "Log out");
  await expect(button(page, "Log in")).toBeVisible();
  await expect.poll(stored).not.toContain(editor.script);
});
