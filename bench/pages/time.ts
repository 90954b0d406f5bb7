// What the pages around the editor cost the browser, in a small project and in a big one.

import { block, numbered } from "../../tests/browser/editor";
import { button, code, link, tab } from "../../tests/browser/pages";
import { expect, test } from "../../tests/browser/studio";
import { stopwatch } from "../editor/meter";

const KEYS = 10;

const print = (title: string, times: Record<string, number>) =>
  console.log(
    title,
    Object.entries(times)
      .map(([step, time]) => `${step}: ${time.toFixed(0)}`)
      .join(", "),
  );

for (const scripts of [10, 1000]) {
  test(`a project of ${scripts} scripts, each with a hint`, async ({ logIn }) => {
    const owner = await logIn("Owner");
    const { page } = owner;
    const project = await owner.createProject();
    for (let number = 0; number < scripts; number++) {
      const unheard = { when: [block("events.started")], then: [block("events.tell", "self", `message ${number}`)] };
      await owner.createScript(project, `script ${number}`, [...numbered(10), unheard]);
    }
    await page.goto("/");
    const stopwatchOfPage = await stopwatch(page);
    // Waiting on a plain selector, because working out roles would be counted as the page's own time.
    const time = (act: () => Promise<unknown>, sign: string) =>
      stopwatchOfPage(() => act().then(() => page.locator(sign).first().waitFor()));
    const click = (selector: string) => () => page.locator(selector).first().click();
    // A page with a blinking caret never comes to rest.
    const type = (selector: string, text: string) =>
      page.fill(selector, text).then(() => page.locator(selector).blur());
    print(`${scripts} scripts:`, {
      "project page": await time(click(".project-cards a"), ".script-list .badge"),
      search: await time(() => type(".properties input", `script ${scripts - 1}`), ".script-list > li:only-child"),
      "open a script": await time(click(".script-list a"), ".canvas .block"),
      problems: await time(click("[role=tab][id$=problems]"), ".finding"),
      find: await time(() => click("[role=tab][id$=find]")().then(() => type(".find input", "message")), ".finding"),
      back: await time(click(".editor-header button"), ".script-list .badge"),
    });
    await expect(link(page, `script ${scripts - 1} 1 hint`)).toBeFocused();
  });
}

for (const blocks of [200, 10000]) {
  test(`the Prose of ${blocks} blocks`, async ({ logIn }) => {
    const owner = await logIn("Owner");
    const { page } = owner;
    const project = await owner.createProject();
    await page.goto(`/projects/${project}/scripts/${await owner.createScript(project, "long", numbered(blocks / 2))}`);
    await tab(page, "Problems").click();
    const time = await stopwatch(page);
    const show = await time(() =>
      page
        .locator("[role=tab][id$=prose]")
        .click()
        .then(() => page.locator(".prose-text").waitFor()),
    );
    await button(page, "Edit text").click();
    await code(page, "Prose").pressSequentially("// ");
    const typing = await time(async () => {
      await page.keyboard.type("x".repeat(KEYS), { delay: 100 });
      await page.locator(".cm-content").blur();
    });
    await expect(code(page, "Prose")).toContainText("x".repeat(KEYS));
    print(`${blocks} blocks:`, { show, "one key": typing / KEYS });
  });
}
