import { expect, test } from "vitest";
import { Metronome } from "./metronome";

/** Ten seconds of refreshes, timed to the millisecond as Safari does. */
function watch(hertz: number) {
  const metronome = new Metronome();
  return Array.from({ length: 10 * hertz }, (_, refresh) => {
    const before = metronome.time;
    const beats = metronome.advance(Math.floor(777.7 + (refresh * 1000) / hertz));
    return { beats, time: metronome.time, stride: metronome.time - before };
  }).slice(1);
}

test.each([24, 30, 50, 59.94, 60, 75, 90, 120, 144, 240])("a game keeps its pace at %d Hz", (hertz) => {
  const refreshes = watch(hertz);
  const beats = refreshes.flatMap(({ beats }) => beats.map((at) => Math.round(at * 0.06)));
  expect(Math.abs(beats.length - 600)).toBeLessThan(4);
  expect(beats).toEqual(beats.map((_, at) => at + 1));
  for (const { stride } of refreshes) expect(Math.abs(stride - 1000 / hertz)).toBeLessThan(1.01);
});

test("each refresh of a usual screen gets one beat, and shows all of it", () => {
  for (const { beats, time } of watch(59.94)) expect(beats).toEqual([expect.closeTo(time - 1000 / 60)]);
});

test("a long wait is not made up for", () => {
  const metronome = new Metronome();
  metronome.advance(0);
  expect(metronome.advance(60_000)).toHaveLength(6);
});
