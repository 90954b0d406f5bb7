// Every kind of image and sound that the server accepts shows and plays.

import { expect } from "@playwright/test";
import { ANIMATIONS, colorsOn, gameOf, recordPitches, SOUNDS, STILLS } from "../browser/media";
import { control, type Person, test } from "./person";

async function create(person: Person, pictures: string[], sounds: string[]) {
  const id = await person.driver.executeScript(async (zip: string) => {
    const body = Uint8Array.from(atob(zip), (letter) => letter.charCodeAt(0));
    return (await (await fetch("/api/v1/projects/import", { method: "POST", body })).json()).id;
  }, gameOf(pictures, sounds).toString("base64"));
  return `/projects/${id}`;
}

test("pictures show upright, and animations move", async ({ logIn }) => {
  const ada = await logIn("Ada");
  const shows = (colors: string[]) =>
    expect
      .poll(() => ada.driver.executeScript(colorsOn, ".stage-frame > canvas", colors.length), { intervals: [30] })
      .toEqual(colors);
  const play = async (pictures: string[]) => {
    await ada.visit(`${await create(ada, pictures, ["plain.wav"])}/play`);
    await ada.read("[role=application][aria-label=Game]", "role");
  };
  await play(STILLS);
  await shows(STILLS.map(() => "red,blue"));
  await ada.screenshot("stills");
  await play(ANIMATIONS);
  for (const color of ["blue", "red", "blue"]) await shows(ANIMATIONS.map(() => `${color},${color}`));
});

test("each sound plays its own tone", async ({ logIn }) => {
  const ada = await logIn("Ada");
  await ada.visit(`${await create(ada, [], SOUNDS)}/scenes`);
  await ada.driver.executeScript(recordPitches);
  await ada.click(control("Images and sounds"));
  for (const [at, name] of SOUNDS.entries()) {
    await ada.click(control(`Listen to ${name}`));
    await expect.poll(() => ada.driver.executeScript(`return pitches[${at}]`), name).toBe(440);
  }
});
