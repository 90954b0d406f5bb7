// What the pages do when the server puts them off, and with a download that is too big to hold.

import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { unzipSync } from "fflate";
import { answer, button } from "./pages";
import { expect, test } from "./studio";

const BUSY = "The server is too busy for this right now. Try again in a moment.";

/** Refuses the first such request as a busy server does, and counts them all. */
async function refuseOnce(page: Page, method: string, url: string): Promise<{ tries: number }> {
  const count = { tries: 0 };
  await page.route(url, (route) =>
    route.request().method() === method && ++count.tries === 1
      ? route.fulfill({
          status: 503,
          headers: { "Content-Type": "application/problem+json", "Retry-After": "1" },
          body: JSON.stringify({ title: "Service Unavailable", status: 503, detail: BUSY }),
        })
      : route.fallback(),
  );
  return count;
}

test("a read that is put off is made again, and a write is left to the person", async ({ logIn }) => {
  const user = await logIn("Writer");
  const { page } = user;
  await user.createProject("Coin Cave");
  await refuseOnce(page, "GET", "**/api/v1/projects");
  const writes = await refuseOnce(page, "POST", "**/api/v1/projects");
  await page.goto("/");
  await expect(page.getByRole("link", { name: "Coin Cave" })).toBeVisible();

  await button(page, "New project").click();
  await answer(page, "Create project", { Name: "Second" });
  await expect(page.getByText(BUSY)).toBeVisible();
  expect(writes.tries).toBe(1);
});

test("a student's data is left to the browser to download", async ({ logIn }) => {
  const [teacher, student] = [await logIn("Teacher", { admin: true }), await logIn("Player")];
  const group = await (await teacher.api("POST", "/classes", { name: "7B" })).json();
  await student.api("POST", "/classes/join", { code: group.code });
  const { page } = teacher;
  await page.goto(`/classes/${group.id}/students`);
  await page.getByRole("button", { name: /Player/ }).click();
  const started = page.waitForEvent("download");
  await page.getByRole("menuitem", { name: "Export their data" }).click();
  const download = await started;
  expect([download.url(), download.suggestedFilename()]).toEqual([
    expect.stringMatching(/^http.*\/export$/),
    `${student.username}.zip`,
  ]);
  expect(Object.keys(unzipSync(readFileSync(await download.path())))).toEqual(["student.json"]);
});
