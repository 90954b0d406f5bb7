import { block, Editor, expect, numbered, test, withUid } from "./editor";

test("a sentence is written, rearranged and undone with the keyboard alone", async ({ edit }) => {
  const me = await edit();
  const { keyboard } = me.page;
  await me.button("Add New Sentence").focus();
  await me.press("Enter");
  await keyboard.type("told");
  await expect(me.option("Tell")).toHaveCount(0);
  await keyboard.type("\ntake_damage\n");
  await me.press("ArrowDown");
  await keyboard.type("set\nlives\n");
  await me.press("Control+Enter");
  await keyboard.type("-\n5\n2\n");
  await me.reads(1, "When told take_damage, then set lives to 5 minus 2");

  await me.press("Control+k");
  await keyboard.type("say");
  await me.press("ArrowDown", "Enter", "ArrowRight");
  await expect(me.announced).toHaveText(/Place it at the end of THEN of sentence 1/);
  await me.press("ArrowLeft", "Enter");
  await expect(me.announced).toHaveText(/When told take_damage, then say empty words, set lives/);
  await me.press("Space", "ArrowRight", "ArrowRight", "Enter");
  await me.reads(1, "When told take_damage, then set lives to 5 minus 2, say empty words");
  await me.press("Control+ArrowLeft", "Delete");
  await me.reads(1, "When told take_damage, then set lives to 5 minus 2");
  await me.press("Control+z", "Control+z");
  await me.reads(1, "When told take_damage, then set lives to 5 minus 2, say empty words");
  await me.press("Control+y");
  await me.reads(1, "When told take_damage, then say empty words, set lives to 5 minus 2");
});

test("the keyboard reaches, and carries a block to, sentences that are not drawn yet", async ({ edit }) => {
  const me = await edit(numbered(60));
  await me.click("say1");
  await me.press("Space", ...Array(20).fill("ArrowDown"), "Enter");
  await me.reads(21, "When I appear, then say 1, say 21");
  await me.press("End", "ArrowUp");
  await expect(me.node("s59")).toBeFocused();
  await expect(me.node("s59")).toBeInViewport();
});

test("a very long row draws only what is near the view, and all of it can be reached", async ({ edit }) => {
  const then = Array.from({ length: 1000 }, (_, index) => withUid(`say${index}`, block("text.say", `${index}`)));
  const me = await edit([{ uid: "s1", when: [block("events.started")], then }]);
  expect(await me.page.locator(".canvas .block").count()).toBeLessThan(200);
  await me.page.goto(`${me.page.url()}?show=say700`);
  await expect(me.node("say700")).toBeFocused();
  await me.press("Control+ArrowLeft");
  await expect(me.node("say700")).toBeFocused();
  await expect(me.node("say700")).toBeInViewport();
  await me.canvas.hover();
  await expect(async () => {
    await me.page.mouse.wheel(0, 20_000);
    await expect(me.place("s1", "then")).toBeInViewport({ timeout: 1000 });
  }).toPass();
  await me.saved();
  expect((await me.file()).sentences[0].then[699].uid).toBe("say700");
});

test("sentences are reordered, indented, named, annotated, turned off, collapsed and paged", async ({ edit }) => {
  const me = await edit(numbered(4));
  const { keyboard } = me.page;
  await me.click("s1");
  await me.press("Control+ArrowDown", "Control+ArrowRight", "F2");
  await keyboard.type("Greet\n");
  await me.press("Shift+F2");
  await keyboard.type("Says hello\n");
  await me.reads("1.1", "Greet. When I appear, then say 1");
  await me.button("Collapse sentence 1").click();
  await expect(me.node("s1")).toHaveCount(0);

  await me.button("More for sentence 2").click();
  await me.option("Make it an “otherwise”").click();
  await me.click("s4");
  await me.press("Control+/", "Enter");
  await me.option("Put on a page…").click();
  await keyboard.type("menu\n");
  await me.button("menu").click();
  await expect(me.page.locator(".sentence")).toHaveCount(1);
  await me.button("Add New Sentence").click();
  await me.button("Rename page").click();
  await keyboard.type("title\n");
  await expect(me.button("title")).toHaveAttribute("aria-current", "true");
  await me.saved();
  expect((await me.file()).sentences).toMatchObject([
    { uid: "s2", sentences: [{ uid: "s1", name: "Greet", note: "Says hello" }] },
    { uid: "s3", otherwise: true },
    { uid: "s4", disabled: true, page: "title" },
    { page: "title" },
  ]);
});

test("several things are selected, duplicated, cut, and pasted into another script in another tab", async ({
  edit,
}) => {
  const me = await edit(numbered(3));
  await me.click("say3");
  await me.click("say1", "Control");
  await me.press("Control+d");
  await me.reads(3, "When I appear, then say 3, say 1, say 3");
  await me.click("s2");
  await me.click("s3", "Shift");
  await me.press("Control+x");
  await expect(me.page.locator(".sentence")).toHaveCount(1);

  const script = await me.user.createScript(me.project, "coin");
  const tab = new Editor(me.user, me.project, script, await me.user.context.newPage());
  await tab.open();
  await tab.press("Control+v");
  await tab.reads(2, "When I appear, then say 3, say 1, say 3");
  await tab.button("More").click();
  await tab.option("Paste").click();
  await tab.reads(3, "When I appear, then say 2");
  await tab.button("Undo").click();
  await expect(tab.page.locator(".sentence")).toHaveCount(2);
});

test("each kind of slot has its widget, and a decimal comma is a decimal", async ({ edit }) => {
  const then = [
    withUid("move", block("movement.move", "right", 5)),
    withUid("tell", block("events.tell", "self", "hit")),
    withUid("set", block("wb.wbset", "lives", withUid("flag", block("logic.boolean", true)))),
    withUid("other", block("wb.wbset", "x", 1)),
    withUid("code", block("functions.code", "")),
  ];
  const me = await edit([{ uid: "s1", when: [block("events.told", "go")], then }], { locale: "de-DE" });
  await me.type("move", 2, "0,5");
  await expect(me.field("move", 2)).toHaveValue("0,5");
  await me.field("move", 1).click();
  await me.option("Left").click();
  await me.field("tell", 1).click();
  await me.press("ArrowDown", "Enter");
  await me.page.getByRole("switch").click();
  await me.field("other", 1).click();
  await me.page.keyboard.type("li");
  await me.option("lives").click();
  await me.field("code", 1).click();
  await me.page.keyboard.type("first();\nsecond();");

  const sound = await me.add("audio.play_sound", me.place("s1", "then"));
  await me.field(sound, 1).click();
  await me.page.keyboard.type("Ouch\n");
  await expect(me.field(sound, 1)).toHaveText("Ouch");
  await me.field(sound, 1).click();
  await me.user.api("POST", `/projects/${me.project}/lists/sounds`, { name: "Ding" });
  await me.option("Ding").click();
  await me.saved();
  const prose = await me.user.prose(me.project, "player");
  expect(prose).toMatch(
    /"left", 0\.5\);\s+tell\(it, "hit"\);\s+wbset\(self, "lives", false\);\s+wbset\(self, "lives", 1\);/,
  );
  expect(prose).toMatch(/first\(\);\s+second\(\);\s+play_sound\("ding"\);/i);
});

test("problems show on their block, nothing unknown is swapped, and a fix is one step", async ({ edit }) => {
  const me = await edit([
    { uid: "s1", when: [block("events.started")], then: [block("events.tell", "self", "vanish")] },
    { uid: "s2", when: [withUid("told", block("events.told", "vanesh"))], then: [block("text.say", "Bye")] },
    {
      uid: "s3",
      then: [withUid("old", block("magic.spell", "fire", 3)), withUid("play", block("audio.play_sound", "boom"))],
    },
  ]);
  await expect(me.node("old")).toHaveAttribute("data-problem", "error");
  await expect(me.node("old")).toContainText("magic.spell");
  await expect(me.field("old", 1)).toHaveValue("fire");
  await expect(me.field("play", 1)).toHaveText("boom (missing)");

  await expect(me.node("told")).toHaveAttribute("data-problem", "hint");
  await me.node("s2").locator(".problem button").click();
  await expect(me.field("told", 1)).toHaveValue("vanish");
  await expect(me.node("s2").locator(".problem")).toHaveCount(0);
  await me.button("Undo").click();
  await expect(me.field("told", 1)).toHaveValue("vanesh");
});

test("a viewer watches and can change nothing, and a new role counts at once", async ({ edit, join }) => {
  const owner = await edit(numbered(1));
  const viewer = await join(owner, "viewer");
  await expect(viewer.button("Add New Sentence")).toHaveCount(0);
  await expect(viewer.field("say1", 1)).not.toBeEditable();
  await viewer.node("say1").dragTo(viewer.page.locator(".sidebar"));
  await viewer.click("say1");
  await viewer.press("Delete", "Control+d", "a");
  await owner.type("say1", 1, "hello");
  await viewer.reads(1, "When I appear, then say hello");

  await owner.user.share(owner.project, viewer.user, "editor");
  await expect(viewer.field("say1", 1)).toBeEditable();
  await viewer.type("say1", 1, "promoted");
  await owner.reads(1, "When I appear, then say promoted");
  await owner.user.share(owner.project, viewer.user, "commenter");
  await expect(viewer.field("say1", 1)).not.toBeEditable();
  await viewer.saved();
  await owner.user.api("DELETE", `/projects/${owner.project}/members/${viewer.user.username}`);
  await expect(viewer.canvas).toHaveCount(0);
});

test("the deepest script can be edited, and too long a text is turned away", async ({ edit }) => {
  let sum = withUid("deepest", block("math.add", 1, 1));
  for (let level = 0; level < 125; level++) sum = block("math.add", 1, sum);
  const me = await edit([
    { uid: "s1", when: [block("events.started")], then: [withUid("say", block("text.say", sum))] },
  ]);
  await me.type("deepest", 2, "7");
  await (await me.template("math.add")).click();
  await expect(me.place("say", 1)).toHaveAttribute("data-fits");
  await expect(me.place("deepest", 1)).not.toHaveAttribute("data-fits");
  await me.press("Escape");

  await me.field("deepest", 1).click();
  await me.page.keyboard.insertText("é".repeat(40_000));
  await expect(me.page.locator(".notice")).toContainText("too long");
  await me.saved();
  expect(await me.user.prose(me.project, "player")).toContain("(1 + 7)");
});
