// An exported game plays from a file, with every kind of image and sound.

import { expect } from "@playwright/test";
import { strToU8, unzipSync, zipSync } from "fflate";
import { exportZipped } from "../browser/exported";
import { ANIMATIONS, colorsOn, gameOf, idOf, recordPitches, SOUNDS, STILLS } from "../browser/media";
import { control, test } from "./person";

const PICTURES = [...STILLS, ...ANIMATIONS];

/** Each press of the space bar plays the next sound. */
function game() {
  const files = unzipSync(gameOf(PICTURES, SOUNDS));
  const scene = JSON.parse(Buffer.from(files["scenes/one.json"]).toString());
  scene.objects[0].scripts.push("next.prose");
  const plays = SOUNDS.map((name, at) => `if (wbget(self, "at") == ${at}) play_music("${idOf(name)}");`);
  const prose = `sentence Next: { events: key_pressed("space"); then: { wbadd(self, "at", 1); ${plays.join(" ")} } }`;
  const added = { "scenes/one.json": strToU8(JSON.stringify(scene)), "text/next.prose": strToU8(prose) };
  return Buffer.from(zipSync({ ...files, ...added }));
}

test("an exported game plays from a file, with all its pictures and sounds", async ({ arrive }) => {
  const ada = await arrive("Ada");
  await ada.driver.get(await exportZipped(game()));
  await ada.driver.executeScript(recordPitches);
  await ada.click(control("Play"));
  for (const [at, name] of SOUNDS.entries()) {
    await expect.poll(() => ada.driver.executeScript(`return pitches[${at}]`), name).toBe(440);
    await ada.type(" ");
  }
  for (const color of ["blue", "red"]) {
    await expect
      .poll(() => ada.driver.executeScript(colorsOn, ".stage-frame > canvas", PICTURES.length), { intervals: [30] })
      .toEqual([...STILLS.map(() => "red,blue"), ...ANIMATIONS.map(() => `${color},${color}`)]);
  }
  await ada.screenshot("export");
  await ada.visit("/");
});
