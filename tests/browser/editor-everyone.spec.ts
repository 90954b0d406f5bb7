import { block, expect, numbered, test, withUid } from "./editor";
import { checkPage, dialog } from "./pages";

const BUSY = [
  ...numbered(1),
  {
    uid: "s2",
    name: "Hurt",
    note: "Loses a life",
    page: "playing",
    when: [block("events.told", "hit"), block("logic.less", block("wb.wbget", "lives"), 1)],
    then: [
      withUid("move", block("movement.move", "left", 2)),
      withUid("set", block("wb.wbset", "a", block("logic.boolean"))),
    ],
    sentences: [
      { disabled: true, then: [block("text.say", "off")] },
      { otherwise: true, then: [block("gone.away", 1)] },
    ],
  },
];

for (const colorScheme of ["light", "dark"]) {
  test(`axe finds nothing in the ${colorScheme} editor`, async ({ edit, join }) => {
    const me = await edit(BUSY, { colorScheme });
    const other = await join(me);
    await other.drag(other.node("start1"), other.tray);
    await other.click("say1");
    await expect(me.node("say1").locator(".peer-name")).toBeVisible();
    await expect(me.page.locator(".problem.error")).toBeVisible();

    await me.field("move", 1).click();
    await checkPage(me.page, me.option("Left"));
    await me.press("Escape");
    await me.field("set", 1).click();
    await me.page.keyboard.type("l");
    await checkPage(me.page, me.option("lives"));
    await me.press("Enter");
    await me.place("s1", "then").click();
    await checkPage(me.page, dialog(me.page));
    await me.press("Escape");
    await (await me.template("wb.wbget")).click();
    await checkPage(me.page, me.button("Cancel"));
    await me.press("Escape");
    await me.button("Keys").click();
    await checkPage(me.page, dialog(me.page));
  });
}

// At 200% zoom a 1366 by 768 screen has half as many CSS pixels each way.
for (const viewport of [
  { width: 768, height: 1024 },
  { width: 683, height: 384 },
]) {
  test(`nothing is cut off at ${viewport.width} by ${viewport.height}`, async ({ edit }) => {
    const me = await edit(BUSY, { viewport });
    await me.add("wb.wbset", me.place("s1", "then"));
    await me.reads(1, "When I appear, then say 1, set name to 0");
    const outside = await me.page
      .locator(".editor :is(button, .block, input):visible")
      .evaluateAll((all) =>
        all.filter((one) => one.getBoundingClientRect().right > innerWidth).map((one) => one.outerHTML),
      );
    expect(outside).toEqual([]);
    await expect(me.status).toBeInViewport({ ratio: 1 });
  });
}
