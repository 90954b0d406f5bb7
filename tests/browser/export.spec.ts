// An exported game plays from a file, with no network.

import { pathToFileURL } from "node:url";
import type { Page } from "@playwright/test";
import { zipSync } from "fflate";
import { exportZipped } from "./exported";
import { ANIMATIONS, colorsOn, gameOf, recordPitches, STILLS } from "./media";
import { button, checkPage, dialog, field, link } from "./pages";
import { copyExample } from "./scenes";
import { expect, test, type User } from "./studio";

const displays = (page: Page) => page.locator(".game-displays");

function projectOf(prose: string, manifest: object = {}, objects: object[] = []) {
  const files = {
    "project.json": JSON.stringify({ scenes: [{ id: "one", name: "One" }], ...manifest }),
    "scenes/one.json": JSON.stringify({ objects: [{ scripts: ["rules.prose"] }, ...objects] }),
    "text/rules.prose": prose,
  };
  return Buffer.from(zipSync(Object.fromEntries(Object.entries(files).map(([at, text]) => [at, Buffer.from(text)]))));
}

/** Gives the list of all that the page asks the network for. */
async function openOffline({ context, page }: User, file: string) {
  const requests: string[] = [];
  context.on("request", (request) => /^(file|blob|data):/.test(request.url()) || requests.push(request.url()));
  await context.setOffline(true);
  await page.goto(file);
  return requests;
}

test("the button refuses errors, and then gives a file that plays by keyboard", async ({ logIn }) => {
  const owner = await logIn("Owner");
  const { page } = owner;
  const { home } = await copyExample(owner, "starter");
  await owner.api("PUT", `${home}/text/rules.prose`, "sentence A: {");
  await page.goto(home);
  await button(page, "Export the game").click();
  await field(page, "Kind of file").selectOption("zip");
  await button(dialog(page), "Download").click();
  await expect(dialog(page).getByRole("alert")).toContainText("The game was not exported.");
  await checkPage(page, link(dialog(page), "rules.prose"));
  await expect(field(page, "Kind of file")).toHaveValue("zip");
  await field(page, "Kind of file").selectOption("html");

  await owner.api("DELETE", `${home}/text/rules.prose`);
  const [download] = await Promise.all([page.waitForEvent("download"), button(dialog(page), "Download").click()]);
  expect(download.suggestedFilename()).toBe("starter.html");
  const file = test.info().outputPath("starter.html");
  await download.saveAs(file);
  await page.goto("about:blank");

  const requests = await openOffline(owner, pathToFileURL(file).href);
  await checkPage(page, page.getByRole("heading", { name: "starter" }));
  await page.keyboard.press("Enter");
  await expect(page.locator(".game-speech")).toHaveText("Find the coins!");
  await page.keyboard.down("ArrowRight");
  await expect(displays(page)).toHaveText("Score 2");
  await checkPage(page, button(page, "Pause"));
  expect(requests).toEqual([]);
});

const KEYS = `
  sentence Look: { then: { show_value("Right", key_held("right")); } }
  sentence Win: { events: key_pressed("space"); then: { end_game("win"); } }`;

test("it plays by touch and by gamepad", async ({ logIn }) => {
  const user = await logIn("Player", { hasTouch: true, isMobile: true, viewport: { width: 390, height: 700 } });
  const { page } = user;
  await page.addInitScript(() => {
    const pad = { axes: [0, 0], buttons: Array.from({ length: 16 }, () => ({ pressed: false })) };
    Object.assign(window, { pad });
    Object.assign(navigator, { getGamepads: () => [null, pad] });
  });
  const press = (number: number) =>
    page.evaluate(`(async () => {
      for (const pressed of [true, false]) {
        pad.buttons[${number}].pressed = pressed;
        for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
      }
    })()`);
  await openOffline(user, await exportZipped(projectOf(KEYS)));
  await button(page, "Play").tap();
  await expect(displays(page)).toHaveText("Right false");
  await page.locator('.touch-keys [data-key="space"]').tap();
  await expect(page.getByText("You win!")).toBeVisible();

  await page.reload();
  await expect(button(page, "Play")).toBeFocused();
  await press(0);
  await expect(displays(page)).toHaveText("Right false");
  await page.evaluate("pad.axes[0] = 1");
  await expect(displays(page)).toHaveText("Right true");
  await page.evaluate("pad.axes[0] = 0.2");
  await expect(displays(page)).toHaveText("Right false");
  for (const tool of ["Carry on", "Pause"]) {
    await press(9);
    await expect(button(page, tool)).toBeVisible();
  }
  await press(0);
  await expect(page.getByText("You win!")).toBeVisible();
  await press(9);
  await expect(page.getByText("You win!")).toBeHidden();
});

test("what people typed shows as they typed it", async ({ logIn }) => {
  const user = await logIn("Player");
  const { page } = user;
  const hostile = "</script></title><!--<script><img src=x onerror=alert(1)>\u2028&amp;$&";
  const prose = `sentence A: { then: { show_value("${hostile}", 1); show_banner("${hostile}"); } }`;
  const project = projectOf(prose, { name: hostile }, [{ look: "words", label: hostile }]);
  const requests = await openOffline(user, await exportZipped(project));
  await button(page, "Play").click();
  const texts = () => page.locator("title, #root h1, .game-displays li, .game-notices strong").allTextContents();
  await expect.poll(texts).toEqual([hostile, hostile, `${hostile} 1`, hostile]);
  await expect(page.locator("img")).toHaveCount(0);
  expect(requests).toEqual([]);
});

test("its pictures show, and Ogg plays in a browser that cannot decode it", async ({ logIn }) => {
  const user = await logIn("Player");
  const { page } = user;
  await page.addInitScript(recordPitches);
  await page.addInitScript(() => {
    const { decodeAudioData } = AudioContext.prototype;
    AudioContext.prototype.decodeAudioData = function (bytes: ArrayBuffer) {
      const isOgg = new TextDecoder().decode(bytes.slice(0, 4)) === "OggS";
      return decodeAudioData.call(this, isOgg ? new ArrayBuffer(4) : bytes);
    };
  });
  const pictures = [...STILLS, ...ANIMATIONS];
  await openOffline(user, await exportZipped(gameOf(pictures, ["vorbis.ogg"])));
  await button(page, "Play").click();
  await expect.poll(() => page.evaluate("pitches")).toEqual([440]);
  for (const color of ["blue", "red"]) {
    await expect
      .poll(() => page.evaluate(`(${colorsOn})(".stage-frame > canvas", ${pictures.length})`), { intervals: [30] })
      .toEqual([...STILLS.map(() => "red,blue"), ...ANIMATIONS.map(() => `${color},${color}`)]);
  }
});
