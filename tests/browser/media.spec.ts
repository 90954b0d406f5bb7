// What is accepted as an image or a sound shows and plays, and what cannot is named.

import type { Page } from "@playwright/test";
import { ANIMATIONS, colorsOn, gameOf, recordPitches, SOUNDS, STILLS, sample } from "./media";
import { button, checkPage, dialog, upload } from "./pages";
import { colorAt, openScenes, properties } from "./scenes";
import { expect, test, type User } from "./studio";

const pitches = (page: Page) => page.evaluate<number[]>("pitches");
const colors = (page: Page, count: number) =>
  page.evaluate<string[]>(`(${colorsOn})(".stage-frame > canvas", ${count})`);

async function create(user: User, ...game: Parameters<typeof gameOf>) {
  const { id } = await (await user.api("POST", "/projects/import", gameOf(...game))).json();
  await user.context.addInitScript(recordPitches);
  return { home: `/projects/${id}` };
}

async function play({ page }: User, home: string) {
  await page.goto(`${home}/play`);
  await expect(page.getByRole("application", { name: "Game" })).toBeVisible();
}

test("every kind of picture shows upright, and an animation shows its frames in turn", async ({ logIn }) => {
  const owner = await logIn("Owner");
  const { page } = owner;
  await play(owner, (await create(owner, STILLS, ["plain.wav"])).home);
  await expect.poll(() => colors(page, STILLS.length)).toEqual(STILLS.map(() => "red,blue"));

  const { home } = await create(owner, ANIMATIONS, ["plain.wav"]);
  for (const open of [openScenes, play]) {
    await open(owner, home);
    for (const color of ["blue", "red", "blue"])
      await expect.poll(() => colors(page, 3), { intervals: [30] }).toEqual(Array(3).fill(`${color},${color}`));
  }
});

test("every kind of sound plays its own tone, and the server converts only what the browser cannot play", async ({
  logIn,
}) => {
  const owner = await logIn("Owner");
  const { page } = owner;
  const converted: string[] = [];
  page.on("request", (request) =>
    converted.push(...(/music\/file_(\w+).*rendition/.exec(request.url())?.slice(1) ?? [])),
  );
  await openScenes(owner, (await create(owner, [], SOUNDS)).home);
  await button(page, "Images and sounds").click();
  for (const [at, name] of SOUNDS.entries()) {
    await button(dialog(page), `Listen to ${name}`).click();
    await expect.poll(async () => (await pitches(page))[at], name).toBe(440);
  }
  expect(converted).toContain("adpcm_ima_wav");
  expect(converted).not.toContain("vorbis_ogg");
  expect(converted).not.toContain("plain_mp3");
});

test("Ogg plays in a browser that cannot decode it, as Safari before 18.4", async ({ logIn }) => {
  const owner = await logIn("Owner");
  const { home } = await create(owner, [], ["vorbis.ogg"]);
  await owner.context.addInitScript(() => {
    const { decodeAudioData } = AudioContext.prototype;
    AudioContext.prototype.decodeAudioData = function (bytes: ArrayBuffer) {
      const isOgg = new TextDecoder().decode(bytes.slice(0, 4)) === "OggS";
      return decodeAudioData.call(this, isOgg ? new ArrayBuffer(4) : bytes);
    };
  });
  await play(owner, home);
  await expect.poll(() => pitches(owner.page)).toEqual([440]);
});

test("a broken file that was stored long ago is named, and nothing stands in for it", async ({ logIn }) => {
  const owner = await logIn("Owner");
  const { page } = owner;
  const { home } = await create(owner, ["plain.png"], ["android.m4a"], {
    "plain.png": sample("plain.png").subarray(0, 70),
    "android.m4a": sample("android.m4a").subarray(0, 1000),
  });
  const said = (name: string) => `“${name}” cannot be used. This file is cut off`;

  await play(owner, home);
  await expect(page.getByText(said("plain.png"))).toBeVisible();
  await checkPage(page, page.getByText(said("android.m4a")));
  await expect.poll(() => colorAt(page, -9, 0)).toBe("134,25,143,255");
  expect(await pitches(page)).toEqual([]);

  await openScenes(owner, home);
  await page.getByLabel("Chosen object").selectOption({ index: 2 });
  await expect(properties(page)).toContainText(said("plain.png"));
  await button(page, "Images and sounds").click();
  await button(dialog(page), "Listen to android.m4a").click();
  await expect(dialog(page).getByText(said("plain.png"))).toBeVisible();
  await checkPage(page, dialog(page).getByText(said("android.m4a")));
});

test("History plays an earlier sound that the browser cannot decode", async ({ logIn }) => {
  const owner = await logIn("Owner");
  const { home } = await create(owner, [], ["plain.wav"]);
  await owner.api("POST", `${home}/uploads/sounds?name=Meow`, sample("adpcm-ima.wav"));
  await owner.page.goto(`${home}/history?item=uploads/sounds/meow`);
  const duration = () => owner.page.locator("audio").evaluate((audio: HTMLAudioElement) => audio.duration);
  await expect.poll(duration).toBeCloseTo(0.55, 1);
});

test("files that fail to arrive are asked for again", async ({ logIn }) => {
  const owner = await logIn("Owner");
  const { page } = owner;
  const { home } = await create(owner, ["plain.png"], ["plain.mp3"]);
  await page.route("**/uploads/**", (route) => route.fulfill({ status: 503 }));
  await play(owner, home);
  await expect(page.getByText("It has not arrived from the server yet.")).toHaveCount(2);
  await page.unrouteAll();
  await expect.poll(() => colors(page, 1)).toEqual(["red,blue"]);
  await expect.poll(() => pitches(page)).toEqual([440]);
  await expect(page.getByText("cannot be used")).toHaveCount(0);
});

test("making a photo smaller keeps it upright, and hides no damage and no animation", async ({ logIn }) => {
  const owner = await logIn("Owner");
  const { page } = owner;
  await openScenes(owner, (await create(owner, [], ["plain.wav"])).home);
  await button(page, "Images and sounds").click();
  const images = dialog(page).getByRole("region", { name: "Images" });
  const send = (name: string, content: Buffer) => upload(page, () => button(images, "Upload").click(), name, content);

  await send("Half.jpg", sample("turned-photo.jpg").subarray(0, 15_000));
  await expect(images.getByRole("alert")).toContainText("cut off");
  const wide = sample("animated.gif");
  wide.writeUInt16LE(3000, 6);
  await send("Wide.gif", wide);
  await expect(images.getByRole("alert")).toContainText("This animation is 3000 by 32 pixels.");
  await send("Photo.jpg", sample("turned-photo.jpg"));
  await expect(images).toContainText("Photo");
  await expect.poll(() => page.evaluate(`(${colorsOn})("dialog .stage-swatch canvas", 1)`)).toEqual(["red,blue"]);
});
