// Chromium, made to lack what older browsers lack.

import { readFileSync } from "node:fs";
import type { Locator } from "@playwright/test";
import { tooNew } from "../compat/features.mjs";
import { block, expect, numbered, test, withUid } from "./editor";
import { answer, button, checkPage, dialog, tab } from "./pages";

const TABLET = { viewport: { width: 768, height: 500 }, hasTouch: true, isMobile: true };

/** Runs in the page, and takes away each of the features that is a global, a static or a method. */
function remove(features: string[]) {
  for (const feature of features) {
    const [, owner, member] = /^(?:api|javascript\.builtins)\.(\w+)(?:\.(\w+))?$/.exec(feature) ?? [];
    const [name, found] = [member?.replace("_static", ""), globalThis[owner]];
    // Older browsers have an iterator's prototype too, but no name for it.
    if (!member && owner !== "Iterator") delete globalThis[owner];
    if (!member || !found) continue;
    const holders = owner === "Window" ? [globalThis] : name === member ? [found.prototype ?? {}] : [];
    if (name !== member || feature.startsWith("javascript")) holders.push(found);
    for (const holder of holders) Reflect.deleteProperty(holder, name);
  }
}

/** It is wholly on the screen, on top, and next to its anchor without covering it. */
async function expectBeside(box: Locator, anchor: Locator) {
  await expect(box).toBeInViewport({ ratio: 1 });
  await expect(async () => {
    const [one, other] = [await box.boundingBox(), await anchor.boundingBox()];
    expect(Math.max(one.y - other.y - other.height, other.y - one.y - one.height)).toBeCloseTo(6, -0.5);
  }).toPass();
  await box.hover({ trial: true });
}

test("menus, dropdowns and completions work by touch and by keyboard without the newer APIs", async ({ edit }) => {
  const then = [withUid("move", block("movement.move", "right", 5)), withUid("set", block("wb.wbset", "x", 1))];
  const last = { uid: "s4", when: [block("wb.wbget", "lives")], then };
  const me = await edit([...numbered(3), last], TABLET);
  const { page } = me;
  await page.addInitScript(remove, [...tooNew.keys()]);
  await page.goto(`/projects/${me.project}`);
  expect(await page.evaluate(() => [document.body.showPopover, Object.groupBy].filter(Boolean).length)).toBe(0);

  const menu = page.getByRole("menu");
  for (const name of ["Player 1: account", "Project actions", "Actions for player"]) {
    await button(page, name).tap();
    await expectBeside(menu, button(page, name));
    await expect(menu.getByRole("menuitem").first()).toBeFocused();
    await page.touchscreen.tap(2, 400);
    await expect(menu).toBeHidden();
  }
  await button(page, "Actions for player").press("Enter");
  await me.press("End");
  await expect(menu.getByRole("menuitem").last()).toBeFocused();
  await me.press("Escape");
  await expect(button(page, "Actions for player")).toBeFocused();
  await button(page, "Project actions").tap();
  await page.getByRole("menuitem", { name: "Rename project" }).tap();
  await answer(page, "Rename", { Name: "Maze" });
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Maze");

  await me.open();
  const popup = page.locator(".popup");
  await me.field("move", 1).tap();
  await expectBeside(popup, me.field("move", 1));
  await me.option("Left").tap();
  await me.field("set", 1).tap();
  await page.keyboard.type("li");
  await expectBeside(popup, me.field("set", 1));
  await me.option("lives").tap();
  await me.button("More for sentence 4").tap();
  await expectBeside(popup, me.button("More for sentence 4"));
  await page.setViewportSize({ width: 600, height: 900 });
  await expectBeside(popup, me.button("More for sentence 4"));
  await me.option("Turn off").tap();
  await expect
    .poll(async () => (await me.file()).sentences[3])
    .toMatchObject({ disabled: true, then: [{ inputs: { 1: "left" } }, { inputs: { 1: "lives" } }] });
});

test("a menu in a modal dialog is on top, and Escape closes only the menu", async ({ logIn }) => {
  const owner = await logIn("Owner");
  const { page } = owner;
  const project = await owner.createProject();
  await page.goto(`/projects/${project}/scenes`);
  await button(page, "Make a scene").click();
  await page.getByRole("button", { name: /Images and sounds/ }).click();
  const opener = dialog(page).locator("[aria-haspopup=menu]").first();
  await opener.click();
  await expectBeside(page.getByRole("menu"), opener);
  await checkPage(page, page.getByRole("menu"));
  await page.keyboard.press("Escape");
  await expect(page.getByRole("menu")).toBeHidden();
  await expect(opener).toBeFocused();
});

test("a gap keeps its plus where generated content can have no alternative text", async ({ edit }) => {
  const me = await edit(numbered(1));
  await me.page.route("**/*.css", async (route) => {
    const styles = await (await route.fetch()).text();
    await route.fulfill({ contentType: "text/css", body: styles.replace(/content:"[^"]*" ?\/ ?""/g, "content:?") });
  });
  await me.open();
  expect(await me.place("s1", "then").evaluate((gap) => getComputedStyle(gap, "::after").content)).toBe('"+"');
});

for (const parses of [true, false]) {
  test(`a browser that is too old, and ${parses ? "can" : "cannot"} parse the bundle, is told so`, async ({ page }) => {
    const asked: string[] = [];
    page.on("request", (request) => asked.push(request.url()));
    await page.addInitScript(() => Object.assign(CSS, { supports: () => false }));
    if (!parses)
      await page.route("**/assets/index-*.js", (it) => it.fulfill({ contentType: "text/javascript", body: "?" }));
    await page.goto("/projects");
    await checkPage(page, page.getByRole("heading", { name: "This browser is too old" }));
    const { browserslist } = JSON.parse(readFileSync("package.json", "utf8"));
    for (const query of browserslist) await expect(page.getByRole("list")).toContainText(query.split(" >=")[1]);
    expect(asked.filter((url) => url.includes("/api/"))).toEqual([]);
  });
}

test("a part that could not be fetched comes, with its styles, once the connection is back", async ({ edit }) => {
  const me = await edit(numbered(1));
  const { page } = me;
  await tab(page, "Prose").click();
  await expect(button(page, "Edit text")).toBeEnabled();
  await me.goOffline();
  await tab(page, "Comments").click();
  await expect(page.getByText("This part did not load")).toBeVisible();
  await expect(button(page, "Reload the page")).toBeHidden();
  await me.goOnline();
  await expect(page.locator(".editor-panel textarea")).toHaveCSS("max-height", "224px");

  // After an upgrade of the server, only a reload helps.
  await page.route("**/assets/ProseEditing-*", (route) => route.fulfill({ status: 404 }));
  await me.open();
  await tab(page, "Prose").click();
  await button(page, "Edit text").click();
  await expect(button(page, "Reload the page")).toBeVisible();
});
