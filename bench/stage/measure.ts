// What running games cost the server, and how they feel to players. Linux only.

import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { JitterBuffer } from "../../client/src/stage/play/jitterBuffer";
import { Playback } from "../../client/src/stage/play/playback";
import { block } from "../../tests/browser/editor";
import { expect, test } from "../../tests/browser/studio";
import { Program } from "../../tests/system/support";
import { slowNetwork } from "./network";

const SECONDS = 10;
const PRESSES = 500;
const TICK = 1000 / 60;

const percentile = (figures: number[], share: number) =>
  figures.toSorted((a, b) => a - b)[Math.floor((figures.length - 1) * share)];

const spread = (times: number[]) =>
  `median ${percentile(times, 0.5).toFixed(1)} ms, p99 ${percentile(times, 0.99).toFixed(1)}, worst ${percentile(times, 1).toFixed(1)}`;

function cpuSeconds(studio) {
  const fields = readFileSync(`/proc/${studio.pid}/stat`, "utf8").split(") ")[1].split(" ");
  return (Number(fields[11]) + Number(fields[12])) / 100;
}

/** Ten, since one may have only ten games. */
async function viewers(studio, owner: Program, project: string) {
  const all = await Promise.all(Array.from({ length: 10 }, () => Program.of(studio, "player")));
  for (const { username } of all) await owner.text("PUT", `${project}/members/${username}`, { role: "viewer" });
  return all;
}

/** A project whose one script is this Prose. */
async function written(owner: Program, body: string) {
  const project = `/projects/${(await owner.json("POST", "/projects", { name: "Game" })).id}`;
  const headers = { authorization: `Bearer ${owner.token}` };
  await fetch(`${owner.url}/api/v1${project}/text/main.prose`, { method: "PUT", headers, body });
  return project;
}

test("100 runs beside people who edit", async ({ studio }) => {
  const owner = await Program.of(studio, "owner");
  const race = `/projects/${(await owner.json("POST", "/examples/rock-race/copies", { name: "Race" })).id}`;
  const [people, script] = [await viewers(studio, owner, race), await owner.newScript()];
  const [writer, reader] = [await owner.edit(script.id), await owner.edit(script.id)];
  const heavy = await written(owner, "sentence Spin: { then: { for (var i = 0; i < 300000; i++) {} } }");

  let [delays, edits] = [[], []];
  const players = [];
  for (let number = 0; number < 100; number++) {
    const player = await people[number % 10].play(`${race}/play`, ({ at, frame }) => {
      if (frame) delays[number]?.push(performance.now() - at);
      if (frame?.screen?.ending) player.send({ type: "restart" });
    });
    for (const key of ["space", "left"]) player.key(key, true);
    players.push(player);
  }
  const values = reader.doc.getMap("values");
  values.observe(() => edits.push(performance.now() - Number(values.get("s1|note"))));

  const measure = async (label: string) => {
    [delays, edits] = [players.map(() => []), []];
    const [before, start] = [cpuSeconds(studio), performance.now()];
    const typing = setInterval(() => writer.doc.getMap("values").set("s1|note", String(performance.now())), 20);
    await sleep(SECONDS * 1000);
    clearInterval(typing);
    const cores = (cpuSeconds(studio) - before) / ((performance.now() - start) / 1000);
    const lateness = delays.flatMap((own) => {
      const least = Math.min(...own);
      return own.map((delay) => delay - least);
    });
    expect(lateness.length).toBeGreaterThan(100 * 55 * SECONDS);
    const late = lateness.filter((time) => time > TICK).length;
    console.log(`${label}: ${cores.toFixed(2)} cores; sync ${spread(edits)}`);
    console.log(`  ${late} of ${lateness.length} frames came a tick late; lateness ${spread(lateness)}`);
  };
  await measure("100 runs");
  const hog = await owner.play(`${heavy}/play`, ({ frame }) => expect(frame?.screen?.ending).toBeFalsy());
  await measure("100 runs, and one that loops just short of its limit");
  for (const { socket } of [...players, hog]) socket.close();
  for (const client of [writer, reader]) client.close();
});

test("30 players behind a slow network", async ({ studio }) => {
  const owner = await Program.of(studio, "owner");
  const project = await written(owner, 'sentence Circle: { then: { turn(self, "left", 90); move_forward(self, 6); } }');
  const [people, url] = [await viewers(studio, owner, project), await slowNetwork(studio.url)];
  const join = async (_, number: number) => {
    const [buffer, playback] = [new JitterBuffer(), new Playback()];
    const hear = (report) => {
      if (!report.frame) return;
      buffer.arrived(report.at, performance.now());
      playback.receive(report);
    };
    return { buffer, playback, ...(await people[number % 10].at({ url }).play(`${project}/play?together=true`, hear)) };
  };
  const players = await Promise.all(Array.from({ length: 30 }, join));
  const speeds = [];
  const start = performance.now();
  for (let last = start; last < start + (SECONDS + 2) * 1000; ) {
    await sleep(TICK);
    const now = performance.now();
    for (const { buffer, playback, key } of players) {
      const from = { ...playback.figures.get(1) };
      playback.advance(buffer.advance(now));
      const to = playback.figures.get(1);
      // The first two seconds are for learning the network.
      if (now > start + 2000) speeds.push(Math.hypot(to.x - from.x, to.y - from.y) / (6 * (now - last) * 0.001));
      if (Math.random() < 0.05) key("a", Math.random() < 0.5);
    }
    last = now;
  }
  const share = (holds) => `${((100 * speeds.filter(holds).length) / speeds.length).toFixed(2)}%`;
  console.log(
    `30 players: of ${speeds.length} refreshes, ${share((speed) => Math.abs(speed - 1) < 0.3)} moved within 30% of the true speed, and ${share((speed) => speed === 0)} stood still`,
  );
  for (const { socket } of players) socket.close();
});

test("key press to picture", async ({ logIn }) => {
  const owner = await logIn("Owner");
  const { page } = owner;
  const project = await owner.createProject();
  const script = await owner.createScript(project, "hero", [
    { when: [block("events.key_pressed", "a")], then: [block("objects.set_color", "self", "red")] },
    { when: [block("events.key_pressed", "b")], then: [block("objects.set_color", "self", "green")] },
    { then: [block("movement.turn")] },
  ]);
  await page.goto(`/projects/${project}/scripts/${script}`);
  await page.getByRole("button", { name: "Play", exact: true }).click();
  await page.locator(".game-hint").waitFor({ state: "attached" });
  await page.evaluate(() => {
    // Reading pixels back would slow the canvas, so this watches for the new colour to be painted.
    const { fill } = CanvasRenderingContext2D.prototype;
    let awaited;
    window.times = [];
    addEventListener("keydown", ({ key, timeStamp }) => {
      awaited = { color: key === "a" ? "#f45b69" : "#4ade80", timeStamp };
    });
    CanvasRenderingContext2D.prototype.fill = function (...path) {
      if (awaited?.color === this.fillStyle) {
        const { timeStamp } = awaited;
        awaited = undefined;
        window.times.push({ ms: performance.now() - timeStamp, toFrame: document.timeline.currentTime - timeStamp });
      }
      fill.apply(this, path);
    };
  });
  await sleep(2500);
  for (let press = 0; press < PRESSES; press++) {
    await page.keyboard.press("ab"[press % 2]);
    await sleep(90 + Math.random() * TICK);
  }
  const times = await page.evaluate(() => window.times);
  expect(times).toHaveLength(PRESSES);
  // Frames are counted by the clock, so that one that is dropped counts too.
  const frames = times.map(({ toFrame }) => Math.max(1, Math.ceil(toFrame / TICK)));
  const inTime = frames.filter((frame) => frame <= 2).length;
  console.log(`Key press to painted: ${spread(times.map(({ ms }) => ms))}`);
  console.log(`  ${inTime} of ${PRESSES} in the next frame or the one after; at worst, frame ${Math.max(...frames)}`);
  expect(inTime / PRESSES).toBeGreaterThanOrEqual(0.99);
});

test("a private run", async ({ logIn, studio }) => {
  const owner = await logIn("Owner");
  const { page } = owner;
  const { id } = await (await owner.api("POST", "/examples/rock-race/copies", { name: "Race" })).json();
  let traffic = [];
  page.on("request", (request) => traffic.push(request.url()));
  page.on("websocket", (socket) => socket.on("framereceived", () => traffic.push(socket.url())));
  const measure = async (label: string, meanwhile = async () => {}) => {
    await sleep(3000);
    const [before, end] = [cpuSeconds(studio), performance.now() + SECONDS * 1000];
    for (traffic = []; performance.now() < end; await sleep(200)) await meanwhile();
    const cpu = Math.round(1000 * (cpuSeconds(studio) - before));
    console.log(`${label}: ${cpu} ms of the server's CPU, and ${traffic.length} requests and messages`, traffic);
  };
  await page.goto(`/projects/${id}`);
  await measure("The project's page, with no game");
  await page.goto(`/projects/${id}/play`);
  const [canvas, again] = [page.locator(".stage-frame canvas"), page.getByRole("button", { name: "Play again" })];
  const pictures = new Set();
  await measure("Playing Rock Race", async () => {
    if (await again.isVisible()) await again.click();
    await page.keyboard.press("Space");
    pictures.add(await canvas.evaluate((it) => it.toDataURL()));
  });
  expect(pictures.size, "the game moves").toBeGreaterThan(SECONDS);
});
