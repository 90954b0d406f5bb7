import { block, expect, test } from "./editor";

const NAME = "enemy_patrol";

test("a script's name is readable beside all its badges, at any width", async ({ edit, join }) => {
  const me = await edit([{ then: [block("logic.wait", "soon")] }]);
  const other = await join(me, "commenter");
  await me.user.api("PATCH", `/projects/${me.project}`, { name: "The long adventure in the cave of coins" });
  await me.user.api("PATCH", `/scripts/${me.script}`, { name: NAME });
  await other.user.api("POST", `/scripts/${me.script}/threads`, { text: "Look" });
  const isWholeAtEachWidth = async ({ page }, name) => {
    await expect(name).toHaveText(NAME);
    for (const width of [1920, 1366, 1280, 1180, 1100, 1024, 900, 820, 768, 600, 375]) {
      await page.setViewportSize({ width, height: 800 });
      const cut = () => name.evaluate((element) => element.scrollWidth - element.clientWidth);
      await expect
        .configure({ soft: true })
        .poll(cut, { message: `${page.url()} at ${width} px`, timeout: 2000 })
        .toBe(0);
    }
  };
  await me.button("Follow Player 2").click();
  for (const editor of [me, other]) await isWholeAtEachWidth(editor, editor.page.locator(".editor-header h1"));

  await me.page.setViewportSize({ width: 1024, height: 800 });
  const height = async () => (await me.page.locator(".editor-header").boundingBox()).height;
  const online = await height();
  await me.goOffline();
  expect(await height()).toBe(online);
  await me.goOnline();

  await me.page.goto(`/projects/${me.project}`);
  const row = me.page.locator(".script-list li");
  await expect(row).toContainText(/1 new comment.*1 error.*P2/);
  await isWholeAtEachWidth(me, row.getByText(NAME));
});
