// Leaving a shared computer: in every window, and whether or not the server answers.

import { Editor, numbered, test } from "./editor";
import { answer, button, choose, createClass, dialog, fill, link, logInByForm } from "./pages";
import { expect, PASSWORD } from "./studio";

test("every window follows a new name, a log-out and a log-in", async ({ logIn, studio }) => {
  const { page, context } = await logIn("Anna");
  const other = await context.newPage();
  for (const window of [other, page]) await window.goto("/account");
  await button(other, "Anna: account").waitFor();
  await fill(page, { "Your name": "Annie" });
  await button(page, "Change name").click();
  await expect(button(other, "Annie: account")).toBeVisible();
  await choose(page, "Annie: account", "Log out");
  await expect(button(other, "Log in")).toBeVisible();
  await logInByForm(page, await studio.addUser("Ben"));
  await expect(button(other, "Ben: account")).toBeVisible();
});

test("a page that has missed a change of login does not act as the next person", async ({ logIn, studio }) => {
  const anna = await logIn("Anna");
  const { page } = anna;
  const name = async () => (await (await anna.api("GET", "/session")).json()).name;
  await page.goto("/account");
  await fill(page, { "Your name": "Annie" });
  await expect(button(page, "Create token")).toBeVisible();
  await anna.api("POST", "/session", { username: await studio.addUser("Ben"), password: PASSWORD });
  await button(page, "Change name").click();
  await expect(button(page, "Ben: account")).toBeVisible();
  expect(await name()).toBe("Ben");
});

test("offline, Back leaves a way on and Log out works, and the next visit ends the session", async ({
  logIn,
  request,
}) => {
  const anna = await logIn("Anna");
  const { page, context } = anna;
  const [{ name, value }] = await context.cookies();
  const status = async () =>
    (await request.get("/api/v1/session", { headers: { Cookie: `${name}=${value}` } })).status();
  const project = await anna.createProject();
  const editor = new Editor(anna, project, await anna.createScript(project, "player", numbered(1)));
  const hasForm = page.waitForResponse(/LogIn-.*\.js/);
  await editor.open();
  await hasForm;
  await editor.saved();
  await editor.goOffline();
  await editor.type("say1", 1, "unsent");
  await button(page, "Back").click();
  await button(page, "Go back").click();
  await expect(editor.field("say1", 1)).toHaveValue("unsent");
  await button(page, "Back").click();
  await choose(page, "Anna: account", "Log out");
  await answer(page, "Log out and lose it");
  await expect(button(page, "Log in")).toBeVisible();
  await expect.poll(() => page.evaluate(() => indexedDB.databases())).toEqual([]);
  await page.close();
  expect(await status()).toBe(200);

  await context.setOffline(false);
  const next = await context.newPage();
  await next.goto("/");
  await expect(button(next, "Log in")).toBeVisible();
  await expect.poll(status).toBe(401);
  await logInByForm(next, anna.username);
  await expect(button(next, "Anna: account")).toBeVisible();
});

test("a slow log-out shows the form at once, and does not end the next login", async ({ logIn, studio }) => {
  const { page } = await logIn("Anna");
  await page.goto("/");
  const held = [];
  await page.route("**/session", (route) =>
    route.request().method() === "DELETE" ? held.push(route) : route.continue(),
  );
  const ben = await studio.addUser("Ben");
  await choose(page, "Anna: account", "Log out");
  await expect(button(page, "Log in")).toBeVisible();
  await logInByForm(page, ben);
  await held[0].continue();
  await expect(button(page, "Ben: account")).toBeVisible();
  await page.reload();
  await expect(button(page, "Ben: account")).toBeVisible();
});

test("Log out asks about login cards, from any page", async ({ logIn }) => {
  const teacher = await logIn("Teacher", { admin: true });
  const { page } = teacher;
  await page.goto(`${(await createClass(teacher, ["Player One"])).home}/students`);
  await choose(page, "Actions for all students", "New login cards for all");
  await answer(page, "Make new cards");
  await link(page, "Prose Studio: home").click();
  await choose(page, "Teacher: account", "Log out");
  await expect(dialog(page)).toContainText("login cards");
});

test("Log out does not tell anyone to wait for a deleted script to be saved", async ({ edit }) => {
  const me = await edit(numbered(1));
  const { page } = me;
  await me.goOffline();
  await me.type("say1", 1, "unsent");
  await me.user.api("DELETE", `/scripts/${me.script}`);
  await me.user.context.setOffline(false);
  await link(page, "Back to the project").click();
  await page.getByRole("button", { name: /: account$/ }).click();
  await page.getByRole("menuitem", { name: "Log out" }).click();
  await expect(dialog(page)).toContainText("has since been deleted");
  await expect(dialog(page)).not.toContainText("wait until");
});
