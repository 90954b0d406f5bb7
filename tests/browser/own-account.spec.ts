// One's own name, and what is left on a computer once a login has ended.

import { Editor, numbered } from "./editor";
import { button, createClass, field, fill, logInByForm, toast } from "./pages";
import { stored } from "./stored";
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

async function edit(owner, word) {
  const project = await owner.createProject();
  const editor = new Editor(owner, project, await owner.createScript(project, "player", numbered(1)));
  await editor.open();
  await editor.type("say1", 1, word);
  return editor;
}

test("Log out works once the session has ended elsewhere, and erases the local copies", async ({ logIn }) => {
  const owner = await logIn("Owner");
  const { page } = owner;
  await (await edit(owner, "secret")).saved();
  await page.goto("/projects");
  await button(page, "Actions for Coin Cave").waitFor();
  const databases = () => page.evaluate(() => indexedDB.databases());
  expect(await databases()).not.toEqual([]);

  await button(page, "Owner: account").click();
  // Until the press, nothing may tell the page that its session has ended.
  await page.route("**/api/v1/**", (route) => route.request().method() === "DELETE" && route.continue());
  await owner.api("DELETE", "/session");
  await page.getByRole("menuitem", { name: "Log out" }).click();
  await expect(button(page, "Log in")).toBeVisible();
  await expect.poll(databases).toEqual([]);
});

test("a login that ends without Log out leaves the next person only unsent work, which its author then sends", async ({
  logIn,
}) => {
  const owner = await logIn("Owner");
  const { page } = owner;
  // As in Firefox before 126.
  await page.addInitScript(() => Object.assign(indexedDB, { databases: undefined }));
  let isCut = false;
  await page.routeWebSocket(/\/sync\//, (socket) => {
    const server = socket.connectToServer();
    socket.onMessage((message) => isCut || server.send(message));
  });
  await (await edit(owner, "saved")).saved();
  const editor = await edit(owner, "saved too");
  await editor.saved();
  isCut = true;
  await editor.type("say1", 1, "unsent");
  await expect.poll(async () => (await stored(page)).unsent).toBeGreaterThan(0);
  expect((await stored(page)).copies).toBeGreaterThan(1);

  await owner.context.clearCookies();
  await page.goto("/");
  await logInByForm(page, (await logIn("Next")).username);
  await expect.poll(async () => (await stored(page)).copies).toBe(1);
  isCut = false;
  await owner.context.clearCookies();
  await page.goto("/");
  await logInByForm(page, owner.username);
  await button(page, "Owner: account").waitFor();
  await expect.poll(() => owner.prose(editor.project, "player")).toContain("unsent");
});

test("a name that shows nothing is refused, and the last success goes", async ({ logIn }) => {
  const { page } = await logIn("Owner");
  await page.goto("/account");
  await button(page, "Change name").click();
  await expect(toast(page)).toContainText("Your name is changed");
  for (const name of ["\u200b", "\u3164"]) {
    await fill(page, { "Your name": name });
    await button(page, "Change name").click();
    await expect(page.getByRole("alert")).toContainText("Type a name");
    expect(await toast(page).count()).toBe(0);
  }
});

test("an invitation works with the punctuation of the sentence that it stood in", async ({ logIn, page }) => {
  const { path } = await (await (await logIn("Admin", { admin: true })).api("POST", "/invites", {})).json();
  await page.goto(`${path}).`);
  await expect(button(page, "Create account")).toBeVisible();
});
