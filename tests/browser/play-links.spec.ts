import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { block } from "./editor";
import { answer, button, checkPage, dialog, link } from "./pages";
import { expect, test } from "./studio";

const saying = (text: string) => ({
  format: 1,
  sentences: [{ when: [], then: [block("text.say", text)] }],
});

test("a release plays, and so does its link on another site, until that is revoked", async ({ logIn, browser }) => {
  const owner = await logIn("Owner");
  const { page } = owner;
  const home = `/projects/${await owner.createProject()}`;
  await owner.api("PUT", `${home}/scripts/hero.json`, saying("Released"));
  await owner.api("POST", `${home}/releases`, {});
  await owner.api("PUT", `${home}/channels/stable`, { release: 1 });
  await owner.api("PUT", `${home}/scripts/hero.json`, saying("Draft"), { "If-Match": "*" });
  await page.goto(`${home}/releases`);
  await link(page, "Play release 1").click();
  await expect(page.locator(".game-speech")).toHaveText("Released");
  await link(page, "Releases").click();
  await button(page, "Export release 1").click();
  const [download] = await Promise.all([page.waitForEvent("download"), answer(page, "Download")]);
  expect(await readFile(await download.path(), "utf8")).toContain('\\"Released\\"');

  await button(page, "Turn on link for stable").click();
  await answer(page, "Turn on");
  await checkPage(page, dialog(page).getByRole("img", { name: "The link as a QR code" }));
  const shown = (name: string) => page.getByRole("figure", { name, exact: true }).locator("code").innerText();
  const [address, embed] = [await shown("link"), await shown("embed code")];
  await button(page, "Close").click();

  const html = `${embed.replace("<iframe", '<iframe sandbox="allow-scripts"')}<iframe src="${page.url()}"></iframe>`;
  const site = createServer((_, response) => response.setHeader("Content-Type", "text/html").end(html));
  await once(site.listen(0, "127.0.0.1"), "listening");
  const visitor = await browser.newPage();
  try {
    const sockets: string[] = [];
    visitor.on("websocket", (socket) => sockets.push(socket.url()));
    await visitor.goto(`http://127.0.0.1:${(site.address() as AddressInfo).port}`);
    const game = visitor.getByTitle("Game").contentFrame();
    await game.getByRole("button", { name: "Play" }).click();
    await expect(game.locator(".game-speech")).toHaveText("Released");
    expect(sockets).toEqual([]);
    // The studio's own page refused to be framed.
    expect(visitor.frames().map((frame) => frame.url())).not.toContain(page.url());

    await button(page, "Revoke link for stable").click();
    await answer(page, "Revoke");
    expect((await visitor.goto(address)).headers()["x-robots-tag"]).toContain("noindex");
    await expect(visitor.getByRole("alert")).toContainText("no longer shared");
  } finally {
    await visitor.close();
    site.close();
  }
});
