// A message goes when its cause does, and a link that no longer works says so at once.

import { block, Editor, numbered } from "./editor";
import { button, choose, createClass, createGame, field, fill, link, tab, toast } from "./pages";
import { expect, PASSWORD, test } from "./studio";

const BROKEN = [{ then: [block("audio.gone")] }];

test("Releases says what builds get from live, and drops its refusal once the script is mended", async ({ logIn }) => {
  const owner = await logIn("Owner");
  const { page } = owner;
  const project = await owner.createProject();
  const home = `/projects/${project}`;
  const write = (sentences) =>
    owner.api("PUT", `${home}/scripts/coin.json`, { format: 1, sentences }, { "If-Match": "*" });
  const status = async () => (await page.request.get(`/api/v1${home}/bundle`)).status();
  const channels = page.getByRole("region", { name: "Channels" });
  await owner.createScript(project, "coin", BROKEN);
  await page.goto(`${home}/releases`);
  expect(await status()).toBe(409);
  await expect.soft(channels).toContainText("Games get an error");

  await button(page, "Make a release").click();
  await expect(page.getByRole("alert")).toContainText("cannot be released");
  await write([]);
  await expect(channels).toContainText("Follows your edits");
  await expect(page.getByRole("alert")).toBeHidden();

  await write(BROKEN);
  await expect(channels).toContainText("Held at the last version without errors");
  expect(await status()).toBe(200);
  await expect(page.getByRole("alert")).toBeHidden();
});

test("a failure goes after a later success, on leaving the page, and when the network is back", async ({ logIn }) => {
  const { page, context } = await logIn("Admin", { admin: true });
  await Promise.all([page.waitForResponse("**/invites"), page.goto("/account")]);
  const invite = button(page, "New invitation link");
  const fail = async () => {
    await page.route("**/invites", (route) => route.abort(), { times: 1 });
    await invite.click();
    await expect(toast(page)).toContainText("did not answer");
  };
  await fail();
  await invite.click();
  await expect(toast(page)).toBeHidden();

  await context.setOffline(true);
  await invite.click();
  await fill(page, { "What is it for?": "Laptop" });
  await button(page, "Create token").click();
  await expect(page.getByText("did not answer")).toHaveCount(2);
  await context.setOffline(false);
  await expect(page.getByText("did not answer")).toHaveCount(0);

  await fail();
  await link(page, "Projects").click();
  await expect(toast(page)).toBeHidden();
});

test("“not on the server yet” goes once the changes are there", async ({ logIn }) => {
  const owner = await logIn("Owner");
  const { page } = owner;
  let isCut = false;
  const sockets = [];
  await page.routeWebSocket(/\/sync\//, (socket) => {
    if (isCut) return socket.close();
    sockets.push(socket);
    socket.connectToServer();
  });
  const project = await owner.createProject();
  const editor = new Editor(owner, project, await owner.createScript(project, "player", numbered(1)));
  await editor.open();
  isCut = true;
  for (const socket of sockets) await socket.close();
  await editor.type("say1", 1, "later");
  await tab(page, "Comments").click();
  await fill(page, { "New comment": "Why?" });
  await button(page.getByRole("tabpanel"), "Comment").click();
  const message = page.getByText("not on the server yet");
  await expect(message).toBeVisible();
  isCut = false;
  await editor.saved();
  await expect(message).toBeHidden();
});

test("a form’s error goes when its fields are changed, and a question goes with its page", async ({ logIn }) => {
  const owner = await logIn("Owner");
  const { page } = owner;
  await createGame(owner);
  await page.goto("/account");
  await fill(page, { "Current password": "wrong", "New password": PASSWORD });
  await button(page, "Change password").click();
  await expect(page.getByRole("alert")).toContainText("wrong");
  await fill(page, { "Current password": PASSWORD });
  await expect(page.getByRole("alert")).toBeHidden();

  await choose(page, "Owner: account", "All projects");
  await choose(page, "Actions for Coin Cave", "Delete project");
  await expect(page.getByRole("dialog")).toBeVisible();
  await page.goBack();
  await expect(page.getByRole("dialog")).toBeHidden();
});

test("a used invitation and an old class link say so in place of their forms", async ({ logIn }) => {
  const admin = await logIn("Admin", { admin: true });
  const guest = await logIn("Guest");
  const { page } = guest;
  await guest.api("DELETE", "/session");
  const refuses = async (path, why) => {
    await page.goto("about:blank");
    await page.goto(path);
    await expect(page.getByRole("alert")).toContainText(why);
    await expect(field(page, "Username")).toBeHidden();
  };
  const { path } = await (await admin.api("POST", "/invites", {})).json();
  await admin.api("POST", "/users", { token: path.split("#")[1], username: `x${guest.username}`, password: PASSWORD });
  await admin.api("POST", "/session", { username: admin.username, password: PASSWORD });
  await refuses(path, "has been used");

  const { home, code } = await createClass(admin, ["Player One"]);
  await admin.api("PATCH", home, { open: false });
  await refuses(`/classes/join#${code}`, "not taking new students");
  await admin.api("POST", `${home}/code`);
  await refuses(`/classes/join#${code}`, "no class with this code");
  await link(page, "Type another code").click();
  await expect(field(page, "Class code")).toHaveValue("");
});
