import { expect, test } from "vitest";
import { seeded } from "../../model/testing/world";
import { contrast, readable } from "./colors";

test("labels can be read whatever colours a category gives, and good colours are kept", () => {
  const random = seeded(7);
  const color = () => [0, 0, 0].map(() => Math.floor(random() * 256));
  for (let round = 0; round < 2000; round++) {
    const given = { text: color(), bg: color() };
    if (round % 10 === 0) given.text = given.bg;
    const { text, bg, well } = readable(given);
    expect(Math.min(contrast(text, bg), contrast(text, well))).toBeGreaterThanOrEqual(4.5);
    if (contrast(given.text, given.bg) > 4.6) expect({ text, bg }).toEqual(given);
  }
});
