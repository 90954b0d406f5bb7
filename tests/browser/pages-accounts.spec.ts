import {
  answer,
  button,
  choose,
  code,
  createGame,
  dialog,
  field,
  fill,
  link,
  logInByForm,
  saved,
  tab,
  toast,
} from "./pages";
import { expect, PASSWORD, Studio, test } from "./studio";

test("the first-start link makes the admin, once, and the admin invites someone", async ({ browser }) => {
  const studio = await Studio.launch();
  const [admin, guest] = [await browser.newPage(), await browser.newPage()];
  try {
    await expect.poll(() => studio.setupLink).toContain("/setup#");
    await admin.goto(studio.setupLink);
    await fill(admin, { "Your name": "Owner", Username: "owner", Password: "short" });
    await button(admin, "Create account").click();
    await expect(admin.getByRole("alert")).toContainText("at least 8 characters");
    await fill(admin, { Password: PASSWORD });
    await button(admin, "Create account").click();
    await expect(admin).toHaveURL(/\/projects\/[\w-]+$/);
    await expect(admin.getByRole("region", { name: "Properties" }).getByRole("link").first()).toBeVisible();

    await guest.goto(studio.setupLink);
    await expect(guest.getByRole("alert")).toContainText("has been used");

    await admin.goto(`${studio.url}/account`);
    await button(admin, "New invitation link").click();
    await guest.goto(await admin.getByRole("figure", { name: "invitation link" }).locator("code").innerText());
    await fill(guest, { Username: "player1", Password: PASSWORD });
    await button(guest, "Create account").click();
    await expect(guest).toHaveURL(/\/projects\/[\w-]+$/);
    await guest.goto(`${studio.url}/account`);
    await expect(guest.getByRole("heading", { name: "Personal tokens" })).toBeVisible();
    await expect(button(guest, "New invitation link")).toBeHidden();
  } finally {
    await Promise.all([admin.close(), guest.close()]);
    await studio.dispose();
  }
});

test("logging in leads to the page that was asked for", async ({ logIn }) => {
  const owner = await logIn("Owner");
  const { page } = owner;
  const { playerPage } = await createGame(owner);
  await owner.api("DELETE", "/session");
  await page.goto(playerPage);
  await logInByForm(page, owner.username, "not the password");
  await expect(page.getByRole("alert")).toContainText("is wrong");
  await expect(field(page, "Username")).toHaveValue(owner.username);
  await logInByForm(page, owner.username);
  await expect(page.locator('[data-uid="set"]')).toBeVisible();
  await expect(page).toHaveTitle("player · Coin Cave · Prose Studio");
});

test("typed text outlasts an ended login, and the next person sees nothing of it", async ({ logIn, studio }) => {
  const owner = await logIn("Owner");
  const { page } = owner;
  const { playerPage } = await createGame(owner);
  await page.goto(playerPage);
  await tab(page, "Prose").click();
  await button(page, "Edit text").click();
  await code(page, "Prose").pressSequentially("// mine");
  await owner.api("DELETE", "/session");
  await logInByForm(page, owner.username);
  await expect(code(page, "Prose")).toContainText("// mine");
  await saved(page);

  await button(page, "Back").click();
  await choose(page, "Owner: account", "Log out");
  await expect(dialog(page)).toContainText("not saved");
  await answer(page, "Log out and lose it");
  await expect(page.getByRole("heading", { name: "Log in" })).toBeVisible();
  const kept = () => page.evaluate(async () => [...Object.keys(localStorage), ...(await indexedDB.databases())]);
  await expect.poll(kept).toEqual([]);
  await logInByForm(page, await studio.addUser("Player"));
  await expect(page.getByText("No projects yet")).toBeVisible();
  await page.goBack();
  await expect(page.getByRole("heading", { name: "This project is not here" })).toBeVisible();
});

test("logging out warns of edits that have not reached the server", async ({ logIn }) => {
  const owner = await logIn("Owner");
  const { page } = owner;
  let isCut = false;
  await page.routeWebSocket(/\/sync\//, (socket) => {
    const server = socket.connectToServer();
    socket.onMessage((message) => isCut || server.send(message));
  });
  await page.goto((await createGame(owner)).playerPage);
  await saved(page);
  isCut = true;
  await page.locator('[data-stop="set|2"]').fill("9");
  await button(page, "Back").click();
  await choose(page, "Owner: account", "Log out");
  await expect(dialog(page)).toContainText("have not reached the server");
  await answer(page, "Cancel");
  await expect(link(page, /^player/)).toBeVisible();
});

test("the account page changes the password and the theme, and makes and revokes tokens", async ({
  logIn,
  request,
}) => {
  const { page, username } = await logIn("Owner");
  await page.goto("/account");
  await field(page, "Theme").selectOption("Dark");
  await page.reload();
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");

  await fill(page, { "What is it for?": "Laptop" });
  await button(page, "Create token").click();
  const token = await page.getByRole("figure", { name: "token" }).locator("code").innerText();
  const status = async () =>
    (await request.get("/api/v1/projects", { headers: { Authorization: `Bearer ${token}` } })).status();
  expect(await status()).toBe(200);
  await button(page, "Revoke Laptop").click();
  await answer(page, "Revoke");
  await expect(page.getByText(token)).toBeHidden();
  expect(await status()).toBe(401);

  await fill(page, { "Current password": PASSWORD, "New password": "battery staple" });
  await button(page, "Change password").click();
  await expect(toast(page)).toContainText("password is changed");
  await choose(page, "Owner: account", "Log out");
  await logInByForm(page, username, "battery staple");
  await expect(page.getByRole("heading", { name: "Projects" })).toBeVisible();
});

test("an admin finds a user, gives them a new password, disables them and makes them an admin", async ({ logIn }) => {
  const [{ page }, player] = [await logIn("Owner", { admin: true }), await logIn("Player")];
  const actions = `Actions for ${player.username}`;
  await player.page.goto("/users");
  await expect(player.page.getByRole("heading", { name: "This page is not here" })).toBeVisible();
  await page.goto("/");
  await choose(page, "Owner: account", "Users");
  await expect(page.getByText("(you)")).toBeVisible();
  await page.getByRole("searchbox").fill(player.username);
  await expect(page.getByText("(you)")).toBeHidden();
  await choose(page, actions, "Set a new password");
  await answer(page, "Set password", { "New password": "battery staple" });
  await choose(page, actions, "Disable");
  await answer(page, "Disable");
  await expect(toast(page)).toContainText("is disabled");
  await player.page.reload();
  await logInByForm(player.page, player.username, "battery staple");
  await expect(player.page.getByRole("alert")).toBeVisible();

  await choose(page, actions, "Enable");
  await expect(toast(page)).toContainText("can log in again");
  await choose(page, actions, "Make an admin");
  await answer(page, "Make an admin");
  await expect(toast(page)).toContainText("is now an admin");
  await logInByForm(player.page, player.username, "battery staple");
  await expect(player.page.getByRole("heading", { name: "Users" })).toBeVisible();
});

test("a server's provider and shared address reach the log-in form and the links", async ({ logIn }) => {
  const owner = await logIn("Owner", { admin: true });
  const { page } = owner;
  await page.route("**/api/v1/server", (route) =>
    route.fulfill({ json: { url: "http://classroom.test", sign_in: "School" } }),
  );
  await page.goto("/account");
  await expect(link(page, "Connect School")).toHaveAttribute("href", /^\/api\/v1\/oidc\/start\?connect=true/);
  await button(page, "New invitation link").click();
  await expect(page.getByRole("figure")).toContainText("http://classroom.test/join#");
  await page.goto("/?sign_in_error=taken");
  await expect(page.getByRole("alert")).toContainText("already connected to someone else");
  await owner.api("DELETE", "/session");
  await page.goto("/?sign_in_error=unknown");
  await expect(page.getByRole("alert")).toContainText("not connected to anyone");
  await page.goto("/projects/p?show=b1");
  await expect(link(page, "Sign in with School")).toHaveAttribute(
    "href",
    "/api/v1/oidc/start?next=%2Fprojects%2Fp%3Fshow%3Db1",
  );
});
