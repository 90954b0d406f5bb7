import { block, expect, grip, middle, numbered, test, withUid } from "./editor";

test("two people drag a sentence together, and it outlives a killed server", async ({ edit, join, studio }) => {
  const one = await edit(numbered(2));
  const two = await join(one);
  await one.button("Add New Sentence").click();
  const sentence = await two.sentence(3).getAttribute("data-uid");

  await one.type(await one.add("events.told", one.place(sentence, "when")), 1, "take_damage");
  await two.add("logic.on_start", two.place(sentence, "then"));
  await two.type(await two.add("events.tell", two.place(sentence, "then")), 2, "die");
  for (const [editor, key, limit] of [
    [one, "lives", "1"],
    [two, "immunity_timer", "0"],
  ] as const) {
    await expect(editor.sentence(3)).toHaveAttribute("aria-label", editor === one ? /die$/ : /lives is less than 1/);
    const less = await editor.add("logic.less", editor.place(sentence, "when"));
    await editor.type(await editor.add("wb.wbget", editor.place(less, 1)), 1, key);
    await editor.type(less, 2, limit);
  }
  await one.reads(
    3,
    "When told take_damage and get lives is less than 1 and get immunity_timer is less than 0, then just once, tell me die",
  );
  await Promise.all([one.saved(), two.saved()]);

  // With the pages gone, only the server's disk can know the answer.
  await studio.kill();
  await Promise.all([one.page.close(), two.page.close()]);
  await studio.start();
  expect(await one.user.prose(one.project, "player")).toContain(`sentence Sentence3:
{
	events: told("take_damage");
	when:
	{
		return ((wbget(self, "lives") < 1) and (wbget(self, "immunity_timer") < 0));
	}
	then:
	{
		on_start;
		tell(self, "die");
	}
}
`);
});

test("only legal places light up, the block keeps its grab offset, and Escape cancels", async ({ edit }) => {
  const me = await edit(numbered(1));
  const template = await me.template("events.told");
  const [origin, held] = [await template.boundingBox(), await grip(template)];
  await me.hold(template, me.place("s1", "when"));
  await expect(me.place("s1", "when")).toHaveAttribute("data-over");
  await expect(me.place("s1", "when", "start1")).toHaveAttribute("data-fits");
  await expect(me.page.locator("[data-row=then] [data-fits], .sidebar[data-fits]")).toHaveCount(0);
  const [ghost, pointer] = [await me.page.locator(".ghost").boundingBox(), await middle(me.place("s1", "when"))];
  expect(pointer.x - ghost.x).toBeCloseTo(held.x - origin.x, 0);
  expect(pointer.y - ghost.y).toBeCloseTo(held.y - origin.y, 0);

  await me.press("Escape");
  await me.page.mouse.up();
  await me.drag(template, me.place("s1", "then"));
  await expect(me.page.locator("[data-fits]")).toHaveCount(0);
  await me.reads(1, "When I appear, then say 1");
  expect(await template.boundingBox()).toEqual(origin);
});

test("blocks move between rows, slots, the tray and the bin", async ({ edit }) => {
  const sum = withUid("sum", block("math.add", withUid("get", block("wb.wbget", "hp")), 2));
  const me = await edit([...numbered(1), { uid: "s2", then: [withUid("set", block("wb.wbset", "hp", sum))] }]);
  await me.drag(me.node("say1"), me.place("s2", "then", "set"));
  await me.drag(me.node("get"), me.place("say1", 1));
  await me.reads(2, "Always, then say Get hp, set hp to 0 plus 2");

  await me.drag(me.node("sum"), me.node("get").getByText("Get"));
  await expect(me.tray.locator("[data-uid=get]")).toBeVisible();
  await me.drag(me.node("get"), me.place("sum", 2));
  await me.drag(me.node("set"), me.page.locator(".sidebar"));
  await me.reads(2, "Always, then say 0 plus Get hp");

  await me.drag(me.node("s2").locator(".handle"), me.place("root", "sub", "s1"));
  await me.drag(me.node("s1").locator(".handle"), me.place("s2", "sub"));
  await me.reads("1.1", "When I appear, then nothing yet");
  await me.add("events.tell", me.button("Add New Sentence"));
  await me.reads(2, "Always, then just once, tell me hello");
  await expect(me.page.getByText("“Just once” came with it")).toBeVisible();
  await me.button("Delete sentence 1").click();
  await me.saved();
  expect((await me.file()).sentences).toHaveLength(1);
});

test("a long script draws only what is in view, and scrolls under a drag", async ({ edit }) => {
  const me = await edit(numbered(400));
  expect(await me.page.locator(".sentence").count()).toBeLessThan(12);
  await me.hold(me.node("say1"), me.place("s2", "then"));
  const view = await me.canvas.boundingBox();
  await me.page.mouse.move(view.x + 400, view.y + view.height - 2);
  await expect.poll(() => me.canvas.evaluate((canvas) => canvas.scrollTop)).toBeGreaterThan(1500);
  await me.page.mouse.move(view.x + 400, view.y + view.height / 2);
  await expect(me.node("s1")).toHaveCount(0);
  const row = me.page.locator("[data-row=then] .end").nth(3);
  const [uid] = (await row.getAttribute("data-target")).split("|");
  const to = await middle(me.place(uid, "then"));
  await me.page.mouse.move(to.x, to.y);
  await me.page.mouse.up();
  await expect(me.node(uid).locator("[data-uid=say1]")).toBeVisible();
});

test("a finger drags, scrolls, and taps to place, on a narrow tablet", async ({ edit }) => {
  const me = await edit(numbered(20), { hasTouch: true, viewport: { width: 768, height: 700 } });
  await me.button("Events").tap();
  const palette = me.page.locator(".palette");
  const first = await grip(me.page.locator("[data-template='events.bumped']"));
  await me.swipe(first, { x: first.x + 5, y: first.y - 150 });
  await expect.poll(() => palette.evaluate((element) => element.scrollTop)).toBeGreaterThan(100);

  await me.swipe(await grip(await me.template("wb.wbset")), await middle(me.place("s1", "then")));
  await me.swipe(await grip(me.node("say2")), await middle(me.place("s1", "then", "say1")));
  await me.reads(1, "When I appear, then say 2, say 1, set name to 0");

  await (await me.template("wb.wbget")).tap();
  await me.place("say3", 1).tap();
  await me.reads(3, "When I appear, then say Get name");
  await me.node("say3").tap({ position: { x: 7, y: 15 } });
  await me.button("Move").tap();
  await me.place("s2", "then").tap();
  await me.reads(2, "When I appear, then say Get name");

  await me.node("say1").tap({ position: { x: 7, y: 15 } });
  await me.button("More").tap();
  await me.option("Select more").tap();
  await me.node("say2").tap({ position: { x: 7, y: 15 } });
  await me.button("Delete").tap();
  await me.reads(1, "When I appear, then set name to 0");

  await me.swipe({ x: 600, y: 450 }, { x: 600, y: 150 });
  await expect.poll(() => me.canvas.evaluate((canvas) => canvas.scrollTop)).toBeGreaterThan(100);
});
