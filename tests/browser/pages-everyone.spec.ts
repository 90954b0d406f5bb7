import { gzipSync } from "node:zlib";
import { button, checkPage, code, createGame, dialog, fill, link, saved, tab, toast } from "./pages";
import { expect, test } from "./studio";

const LOOKS = {
  "light, on a laptop": { colorScheme: "light" },
  "dark, on a tablet": { colorScheme: "dark", viewport: { width: 768, height: 1024 } },
  "light, at 200% zoom": { colorScheme: "light", viewport: { width: 683, height: 384 }, deviceScaleFactor: 2 },
} as const;

for (const [name, look] of Object.entries(LOOKS)) {
  test(`by touch, every page is reached, fits and passes axe: ${name}`, async ({ logIn }) => {
    test.slow();
    const owner = await logIn("Owner", { ...look, hasTouch: true, admin: true });
    const { page } = owner;
    const { project, home } = await createGame(owner);
    await owner.share(project, await logIn("Editor"));
    await owner.api("POST", `${home}/lists/sounds`, { name: "Ding" });
    await owner.api("POST", `${home}/releases`, { note: "First" });
    await owner.api("PUT", `${home}/channels/stable`, { release: 1 });
    await owner.api("PUT", `${home}/text/rule.prose`, '// A check.\nif (lives > 1) fail("why");');
    const check = (sign) => checkPage(page, sign);
    const visit = async (control, sign) => {
      await control.tap();
      await check(sign);
    };

    await page.goto("/");
    await visit(button(page, "Actions for Coin Cave"), page.getByRole("menu"));
    await visit(page.getByRole("menuitem", { name: "Delete project" }), dialog(page));
    await button(page, "Cancel").tap();
    await visit(link(page, "Coin Cave"), link(page, /^enemy.*hint/));
    await visit(button(page, "Share"), button(page, "Remove Editor"));
    await button(dialog(page), "Close").tap();

    await link(page, /^player/).tap();
    await saved(page);
    if (await tab(page, "Prose").isHidden()) await button(page, "Side panel").tap();
    await tab(page, "Prose").tap();
    await visit(page.getByText("say", { exact: true }), page.locator("mark").first());
    await visit(button(page, "Edit text"), code(page, "Prose"));
    await visit(tab(page, "Problems"), page.locator(".finding").first());
    await tab(page, "Find").tap();
    await visit(button(page, "lives"), page.locator(".finding").first());
    await tab(page, "Comments").tap();
    await fill(page, { "New comment": "Why?" });
    await visit(button(page.getByRole("tabpanel"), "Comment"), button(page, "Resolve"));
    await visit(button(page, "History"), page.locator(".remarks").first());
    await button(dialog(page), "Close").tap();
    await button(page, "Back").tap();

    await link(page, "Blocks").tap();
    await link(page, "Whiteboard").tap();
    await button(page, "Block actions").tap();
    await visit(page.getByRole("menuitem", { name: "Delete block" }), page.getByText("This would break"));
    await visit(tab(page, "Source"), code(page, "wb.json"));
    await visit(link(page.getByRole("banner"), "Text"), page.locator(".finding"));
    await visit(link(page, "History"), page.locator(".text-diff"));
    await visit(tab(page, "As it was"), page.locator(".diff"));
    await link(page, "Releases").tap();
    await fill(page, { "What is it for?": "Build" });
    await visit(button(page, "Create token"), button(page, "Revoke Build"));

    await page.goto("/account");
    await button(page, "New invitation link").tap();
    await fill(page, { "Current password": "correct horse", "New password": "correct horse" });
    await visit(button(page, "Change password"), toast(page));
    await page.goto("/users");
    await check(button(page, `Actions for ${owner.username}`));
    await page.goto("/projects/none");
    await check(page.getByText("not here"));
    await page.goto("/join#old");
    await check(page.getByRole("alert"));
    await page.goto((await (await owner.api("POST", "/invites", {})).json()).path);
    await fill(page, { Username: owner.username, Password: "correct horse" });
    await visit(button(page, "Create account"), page.getByText("is taken"));
    await owner.api("DELETE", "/session");
    await page.goto("/");
    await check(button(page, "Log in"));
  });
}

test("the editor's first load is under 250 KB of compressed JavaScript, all asked for beside the session", async ({
  logIn,
}) => {
  const owner = await logIn("Owner");
  const { page } = owner;
  const { home, playerPage } = await createGame(owner);
  // A part's files are fetched and then imported, which the browser's cache answers.
  const scripts = new Map();
  page.on("response", (response) => response.url().endsWith(".js") && scripts.set(response.url(), response.body()));
  // The session is held back until the rest has been asked for, which a chain of requests would never do.
  const asked = [home, `${home}/registry`, /ScriptPage.*\.js$/].map((end) =>
    page.waitForRequest((request) => (typeof end === "string" ? request.url().endsWith(end) : end.test(request.url()))),
  );
  await page.route("**/api/v1/session", (route) => Promise.all(asked).then(() => route.continue()));
  await page.goto(playerPage);
  await saved(page);
  await expect(page.getByRole("tabpanel").locator(":scope > :not(.loading)").first()).toBeVisible();
  const bytes = (await Promise.all(scripts.values())).reduce((sum, body) => sum + gzipSync(body).length, 0);
  expect(bytes).toBeGreaterThan(100_000);
  expect(bytes).toBeLessThan(250_000);
});
