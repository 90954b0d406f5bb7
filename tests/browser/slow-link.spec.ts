// Long transfers are not cut off, and show how far they have come. The page's clock runs fast, so that seconds stand for
// the minutes in which its timeouts would strike.

import { randomBytes } from "node:crypto";
import type { Page } from "@playwright/test";
import { test as base, block, Editor, expect, numbered, withUid } from "./editor";
import { throttle } from "./throttle";

const test = base.extend<{ link: Awaited<ReturnType<typeof throttle>> }>({
  link: async ({ studio, baseURL: _ }, use) => {
    const link = await throttle(studio.url);
    await use(link);
    link.dispose();
  },
});

/** `Date` and intervals, by which y-websocket finds a socket dead, run this many times too fast. */
function hurry(times: number) {
  const [now, start, every] = [Date.now, Date.now(), setInterval];
  Date.now = () => Math.round(start + (now() - start) * times);
  window.setInterval = (run, delay) => every(run, delay / times);
}

/** Sentences of about 45 KB each, however they are compressed. */
const heavy = (count: number) =>
  Array.from({ length: count }, (_, index) => ({
    uid: `heavy${index}`,
    disabled: true,
    then: [withUid(`noise${index}`, block("text.say", randomBytes(45_000).toString("base64")))],
  }));

/** Those that carry a part, and not the tries that fail while the page is offline. */
function socketsWithParts(page: Page) {
  const sockets = new Set();
  page.on("websocket", (socket) =>
    socket.on("framereceived", ({ payload }) => payload[0] === 103 && sockets.add(socket)),
  );
  return sockets;
}

/** Waits for a bar that is part full, and then for it to go on. */
async function expectProgress(page: Page, least: number) {
  const bar = page.getByRole("progressbar");
  const read = () => bar.evaluate(({ value, max }) => ({ value, max }));
  const first = await read();
  expect(first.max).toBeGreaterThan(least);
  expect(first.value).toBeLessThan(first.max);
  await expect.poll(async () => (await read()).value).toBeGreaterThan(first.value);
}

test("a script opens although it takes longer than a silent socket is given", async ({ logIn, link }) => {
  const user = await logIn("Player 1", { baseURL: link.url });
  const project = await user.createProject();
  await new Editor(user, project, await user.createScript(project, "small")).open();
  const editor = new Editor(user, project, await user.createScript(project, "player", [...numbered(1), ...heavy(8)]));
  const sockets = socketsWithParts(user.page);
  await user.page.addInitScript(hurry, 8);
  link.down.bitsPerSecond = 500_000;
  await user.page.goto(`/projects/${project}/scripts/${editor.script}`);
  await expectProgress(user.page, 360_000);
  await editor.saved();
  await editor.reads(1, "When I appear, then say 1");
  expect(sockets.size).toBe(1);
});

test("a long catch-up and a long upload are neither cut off nor taken for faults", async ({ logIn, link }) => {
  const user = await logIn("Player 1", { baseURL: link.url });
  const project = await user.createProject();
  const editor = new Editor(user, project, await user.createScript(project, "player", numbered(8)));
  await user.page.addInitScript(hurry, 8);
  await editor.open();
  await editor.goOffline();
  const { sentences } = await editor.file();
  const longer = { format: 1, sentences: [...sentences, ...heavy(8)] };
  await user.api("PUT", `/projects/${project}/scripts/player.json`, longer, { "If-Match": "*" });
  await editor.type("say1", 1, "mine");
  const sockets = socketsWithParts(user.page);
  link.down.bitsPerSecond = 500_000;
  await user.context.setOffline(false);
  await expectProgress(user.page, 360_000);
  await editor.status.evaluate((status) => {
    const { said } = Object.assign(window, { said: [status.textContent] });
    new MutationObserver(() => said.push(status.textContent)).observe(status, { characterData: true, subtree: true });
  });
  await editor.saved();
  expect(await user.page.evaluate("said")).toEqual(["Saving…", "Saved"]);
  expect(sockets.size).toBe(1);

  link.down.bitsPerSecond = Number.POSITIVE_INFINITY;
  link.up.bitsPerSecond = 60_000;
  const text = randomBytes(45_000).toString("base64");
  await editor.field("say2", 1).fill(text);
  await expectProgress(user.page, 45_000);
  await editor.saved();
  expect(await user.page.evaluate("said")).toEqual(["Saving…", "Saved", "Saving…", "Saved"]);
  expect(sockets.size).toBe(1);
  expect((await editor.file()).sentences[1].then[0].inputs[1]).toBe(text);
});

test("20,000 blocks open at 500 kbit/s, with nothing cached", async ({ logIn, link }) => {
  const user = await logIn("Player 1", { baseURL: link.url });
  const project = await user.createProject();
  // Ids as the editor makes them, which hardly compress.
  const fresh = (item) => ({ ...item, uid: randomBytes(8).toString("base64url").slice(0, 10) });
  const sentences = numbered(10_000).map((it) => fresh({ when: it.when.map(fresh), then: it.then.map(fresh) }));
  const editor = new Editor(user, project, await user.createScript(project, "player", sentences));
  link.down.bitsPerSecond = link.up.bitsPerSecond = 500_000;
  const [start, before] = [Date.now(), link.down.bytes];
  await user.page.goto(`/projects/${project}/scripts/${editor.script}`);
  await expectProgress(user.page, 100_000);
  await expect(editor.status).toHaveText("Saved", { timeout: 90_000 });
  await editor.reads(1, "When I appear, then say 1");
  console.log(`${(Date.now() - start) / 1000} s, ${link.down.bytes - before} bytes`);
});
