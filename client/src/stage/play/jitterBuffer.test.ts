import { expect, test } from "vitest";
import { JitterBuffer } from "./jitterBuffer";
import { Playback } from "./playback";

const TICK = 1000 / 60;
const looks = { look: "hero", color: "", width: 1, height: 1, label: "", speech: "", hidden: false, solid: false };

/** Where a thing that moves a tenth of a step in each tick is drawn, at each refresh of a screen. */
function watch(delayOf: () => number) {
  let previous = 0;
  const arrivals = Array.from({ length: 900 }, (_, tick) => {
    previous = Math.max(previous, 5000 + tick * TICK + delayOf());
    const frame = { looks: tick ? [] : [{ id: 1, ...looks }], moves: [1, tick * 10, 0, 0] };
    return { time: previous, timed: { at: tick * TICK, span: TICK, whole: tick === 0, frame } };
  });
  const [buffer, playback] = [new JitterBuffer(), new Playback()];
  return Array.from({ length: 850 }, (_, refresh) => {
    const now = 5005 + refresh * TICK;
    while (arrivals[0].time <= now) {
      const { timed, time } = arrivals.shift();
      buffer.arrived(timed.at, time);
      playback.receive(timed);
    }
    playback.advance(buffer.advance(now));
    return { x: playback.figures.get(1)?.x, behind: (refresh - (playback.figures.get(1)?.x ?? 0) * 10) * TICK };
  }).slice(120);
}

test("movement stays steady behind a jittery delay", () => {
  let seed = 1;
  const seen = watch(() => {
    seed = (seed * 48271) % 2147483647;
    return 50 + (seed % 100);
  });
  const strides = seen.slice(1).map(({ x }, at) => x - seen[at].x);
  expect(Math.min(...strides)).toBeGreaterThan(0.05);
  expect(Math.max(...strides)).toBeLessThan(0.15);
  expect(Math.max(...seen.map(({ behind }) => behind))).toBeLessThan(170);
});

test("a steady network adds no more than the glide through one tick", () => {
  expect(Math.max(...watch(() => 1).map(({ behind }) => behind))).toBeLessThan(TICK);
});

test("a leap does not glide, a turn takes the short way, and what is gone is gone", () => {
  const playback = new Playback();
  const show = (at: number, frame: object) => {
    playback.receive({ at, span: 10, whole: at === 0, frame });
    playback.advance(at + 5);
    return [...playback.figures.values()].map(({ x, heading }) => `${x} ${heading}`);
  };
  const pair = [1, 2].map((id) => ({ id, ...looks }));
  expect(show(0, { looks: pair, moves: [1, 100, 0, 0, 2, 0, 0, 350] })).toEqual(["1 0", "0 350"]);
  expect(show(10, { moves: [1, 900, 0, 0, 2, 100, 0, 20] })).toEqual(["9 0", "0.5 5"]);
  expect(show(20, { gone: [1] })).toEqual(["1 20"]);
});

test("a page that was busy for a moment does not fall behind afterwards", () => {
  const [buffer, playback] = [new JitterBuffer(), new Playback()];
  let sent = 0;
  for (const refresh of Array.from({ length: 90 }, (_, at) => at).filter((at) => at < 40 || at > 55)) {
    const now = 5000 + refresh * TICK;
    for (; sent <= refresh; sent++) {
      const frame = { looks: [{ id: 1, ...looks }], moves: [1, sent * 10, 0, 0] };
      buffer.arrived(sent * TICK, now);
      playback.receive({ at: sent * TICK, span: TICK, whole: false, frame });
    }
    playback.advance(buffer.advance(now + 1));
  }
  expect(playback.figures.get(1).x).toBeGreaterThan(8.79);
});
