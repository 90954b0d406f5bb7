// Opens every page in a fresh tab. The time runs until the last of its requests is answered and drawn.

import assert from "node:assert/strict";

const QUIET_MS = 300;

export const PAGES = {
  store: ["/", "/classes", "/account", "/users"],
  project: ["", "/blocks", "/scenes", "/play", "/text", "/releases", "/history"].map(
    (page) => `/projects/{project}${page}`,
  ),
  script: ["/projects/{project}/scripts/{script}"],
  class: ["/classes/{class}", "/classes/{class}/students", "/assignments/{assignment}"],
};

export async function tourPages(tour, context, templates) {
  for (const template of templates) {
    const page = await context.newPage();
    let [pending, lastNews] = [0, performance.now()];
    const count = (step) => {
      [pending, lastNews] = [pending + step, performance.now()];
    };
    page
      .on("request", () => count(1))
      .on("requestfinished", () => count(-1))
      .on("requestfailed", () => count(-1));
    page.on("websocket", (socket) => socket.url().includes("/sync/") && socket.on("framereceived", () => count(0)));
    const start = performance.now();
    await page.goto(tour.studio.url + tour.fill(template));
    if (template.includes("{script}")) await page.locator(".canvas .block").first().waitFor();
    let end = performance.now();
    while (pending > 0 || performance.now() - lastNews < QUIET_MS) {
      await page.evaluate(() => new Promise(requestAnimationFrame));
      if (pending > 0 || end < lastNews) end = performance.now();
    }
    assert.equal(await page.locator("[role=alert]:visible:not(:empty)").count(), 0, template);
    tour.note(`page ${template}`, end - start);
    await page.close();
  }
}
