// Blocks that hold rows of other blocks: loops, ifs, lists and calls.

import { block, type Editor, expect, grip, middle, test, withUid } from "./editor";
import { button, checkPage, code, retype, tab } from "./pages";

const says = (uid: string) => withUid(uid, block("text.say", uid));
const holding = (uid: string, item: object, rows: object) => ({ uid, ...item, rows });
const started = (...then: unknown[]) => [{ uid: "s", when: [block("events.started")], then }];

/** Say a; repeat { say b; if { say c } else { } }; say d. */
const NESTED = started(
  says("a"),
  holding("loop", block("control.repeat", 3), {
    2: [says("b"), holding("if", block("control.if_else", true), { 2: [says("c")] })],
  }),
  says("d"),
);

const row = (editor: Editor, uid: string, name: string) =>
  editor.node(uid).locator(`> [aria-roledescription="row"][aria-label="${name}"]`);

/** Checks the THEN of the first sentence as the server has it, in short: `a loop(b) d`. */
function stands(editor: Editor, expected: string) {
  const spell = (blocks = []): string =>
    blocks
      .map(({ uid, id, rows = {} }) => {
        const inside = Object.entries(rows).map(([slot, row]) => `(${slot}: ${spell(row as [])})`);
        return `${uid.length > 4 ? id : uid}${inside.join("")}`;
      })
      .join(" ");
  return expect.poll(async () => spell((await editor.file()).sentences[0].then)).toBe(expected);
}

const AT_FIRST = "a loop(2: b if(2: c)) d";

test("a mouse drags blocks into rows, between them and out, and undo takes each back", async ({ edit }) => {
  const me = await edit(NESTED);
  await me.drag(me.node("a"), row(me, "if", "else"));
  await stands(me, "loop(2: b if(2: c)(3: a)) d");
  await me.drag(me.node("d"), me.place("loop", "row2", "b"));
  await stands(me, "loop(2: d b if(2: c)(3: a))");
  await me.drag(me.node("if"), me.place("s", "then"));
  await stands(me, "loop(2: d b) if(2: c)(3: a)");
  await me.add("control.while", me.place("if", "row2"));
  await stands(me, "loop(2: d b) if(2: c while)(3: a)");
  await me.press("Control+z", "Control+z", "Control+z", "Control+z");
  await stands(me, AT_FIRST);

  // The room after the last block of a line stands for the gap that starts the next.
  await me.hold(me.node("d"), me.node("b"));
  const box = await me.node("b").boundingBox();
  await me.page.mouse.move(box.x + box.width + 8, box.y + 8);
  await expect(me.place("loop", "row2", "if")).toHaveAttribute("data-over");
  await me.page.mouse.up();
  await stands(me, "a loop(2: b d if(2: c))");
});

test("a row welcomes only what fits, and never the block around it", async ({ edit }) => {
  const me = await edit(NESTED);
  const lit = me.page.locator(".mouth .gap[data-fits]");
  for (const kind of ["events.told", "math.add", "logic.on_start", "text.say"]) {
    await (await me.template(kind)).click();
    await expect(me.page.locator(".canvas [data-fits]").first()).toBeAttached();
    await expect(lit).toHaveCount(kind === "text.say" ? 6 : 0);
    await me.press("Escape");
  }
  await me.hold(me.node("loop"), row(me, "if", "else"));
  await expect(me.place("s", "then")).toHaveAttribute("data-fits");
  await expect(lit).toHaveCount(0);
  await me.press("Escape");
  await me.page.mouse.up();

  // A loose block's rows work too.
  await me.drag(me.node("loop"), me.tray.locator("> p"));
  await me.node("loop").evaluate((loop) => loop.scrollIntoView());
  await me.drag(me.node("a"), me.place("loop", "row2", "b"));
  await expect(me.tray.locator('[data-uid="a"]')).toBeVisible();
  await stands(me, "d");
});

test("the keys walk, fill, rearrange and empty rows, and each step is said", async ({ edit }) => {
  const me = await edit(NESTED);
  await me.reads(
    1,
    "When I appear, then say a, repeat 3 times actions: Say b, If true actions: Say c, end of actions else empty else, end of actions, say d",
  );
  await me.click("a");
  for (const [key, uid] of [
    ["ArrowDown", "loop"],
    ["ArrowDown", "b"],
    ["ArrowDown", "if"],
    ["ArrowDown", "c"],
    ["ArrowUp", "if"],
    ["ArrowUp", "b"],
    ["ArrowUp", "loop"],
  ]) {
    await me.press(key);
    await expect(me.node(uid)).toBeFocused();
  }

  await me.click("c");
  await me.press("Space", "ArrowDown");
  await expect(me.announced).toContainText("Place it at the end of the else row of “If, or else”.");
  await me.press("Enter");
  await stands(me, "a loop(2: b if(3: c)) d");
  await me.press("Control+ArrowDown");
  await stands(me, "a loop(2: b if c) d");
  await me.press("Control+ArrowLeft");
  await stands(me, "a loop(2: b c if) d");
  await me.press("Control+ArrowRight", "Control+ArrowUp", "Control+d");
  await stands(me, "a loop(2: b if(3: c say)) d");

  // Deleting stops at the row's gap, where typing adds a block.
  await me.press("Delete");
  await expect(me.node("c")).toBeFocused();
  await me.press("Control+x");
  await expect(me.button("Add a block to the else row of “If, or else”")).toBeFocused();
  await me.press("Delete", "Control+v");
  await stands(me, "a loop(2: b if(3: c)) d");
  await me.page.keyboard.type("stop repeating");
  await me.press("Enter");
  await stands(me, "a loop(2: b if(3: c break)) d");

  await me.click("if");
  await me.press("Control+c", "Control+v");
  await stands(me, "a loop(2: b if(3: c break) if_else(3: say break)) d");
});

test("a row of values takes values, in order", async ({ edit }) => {
  const list = holding("list", block("lists.of"), { 1: [withUid("one", block("math.number", 1))] });
  const me = await edit(started(withUid("set", block("wb.wbset", "bag", list)), says("a")));
  await me.type(await me.add("text.text", me.place("list", "row1")), 1, "key");
  await me.place("list", "row1", "one").click();
  await me.page.keyboard.type("7");
  await me.press("Enter");
  await expect.poll(() => me.user.prose(me.project, "player")).toContain('wbset(self, "bag", [7, 1, "key"]);');
  await me.click("one");
  await me.press("Control+ArrowRight");
  await expect.poll(() => me.user.prose(me.project, "player")).toContain('[7, "key", 1]');
  await me.page.keyboard.type("xylophone");
  await me.press("Enter");
  await expect.poll(() => me.user.prose(me.project, "player")).toContain('1, "xylophone"]');
  await me.hold(me.node("a"), me.node("one"));
  await expect(me.place("s", "then")).toHaveAttribute("data-fits");
  await expect(me.page.locator(".values [data-fits]")).toHaveCount(0);
});

test("a finger drags and taps blocks into rows, and scrolls from within one", async ({ edit }) => {
  const more = Array.from({ length: 8 }, () => ({ then: [block("text.say", "more")] }));
  const me = await edit([...NESTED, ...more], { hasTouch: true, viewport: { width: 768, height: 800 } });
  await me.swipe(await grip(me.node("a")), await middle(row(me, "if", "else")));
  await stands(me, "loop(2: b if(2: c)(3: a)) d");
  await me.node("d").tap({ position: { x: 7, y: 15 } });
  await me.button("Move").tap();
  await me.place("if", "row2").tap();
  await stands(me, "loop(2: b if(2: c d)(3: a))");

  const mouth = await row(me, "if", "else").boundingBox();
  const from = { x: mouth.x + mouth.width - 8, y: mouth.y + mouth.height / 2 };
  await me.swipe(from, { x: from.x, y: from.y - 120 });
  await expect.poll(async () => (await row(me, "if", "else").boundingBox()).y).toBeLessThan(mouth.y - 50);
  await stands(me, "loop(2: b if(2: c d)(3: a))");
});

test("two people work in one row, and typing follows a block into another", async ({ edit, join }) => {
  const one = await edit(NESTED);
  const two = await join(one);
  await one.field("c", 1).click();
  await one.page.keyboard.type("hel");
  await two.hold(two.node("c"), two.place("loop", "row2", "b"));
  await expect(one.place("loop", "row2", "b").locator(".peer-cargo")).toBeVisible();
  await two.page.mouse.up();
  await expect(row(one, "if", "actions").locator(".block")).toHaveCount(0);
  await one.page.keyboard.type("lo");
  await one.press("Enter");
  await expect(two.field("c", 1)).toHaveValue("hello");

  // The focus stays in the row when its block goes.
  await one.click("c");
  await two.click("c");
  await two.press("Delete");
  await expect(one.place("loop", "row2", "b")).toBeFocused();

  await one.goOffline();
  await one.drag(one.node("a"), row(one, "if", "else"));
  await two.drag(two.node("d"), row(two, "if", "else"));
  await one.goOnline();
  for (const editor of [one, two]) await expect(row(editor, "if", "else").locator(".block")).toHaveCount(2);
});

test("blocks keep their room however deep they lie", async ({ edit }) => {
  const chain = (links: number) =>
    links === 0 ? says("last") : holding(`if${links}`, block("control.if_else", false), { 3: [chain(links - 1)] });
  const me = await edit(started(chain(40), says("a")));
  for (const width of [1366, 390]) {
    await me.page.setViewportSize({ width, height: 768 });
    await expect.poll(async () => (await me.node("last").boundingBox()).height).toBeLessThan(40);
  }
  await me.click("a");
  await me.press("Space");
  await me.place("if1", "row2").click();
  await expect(row(me, "if1", "actions").locator('[data-uid="a"]')).toBeFocused();
});

const PROGRAM = `sentence Count:
{
	events: started();
	then:
	{
		var total = 0;
		for (var coin in [1, 2, total + 3])
		{
			if (coin > 1) total += coin;
			else
			{
				while (total < 2)
				{
					total += 1;
				}
			}
			say(self, coin);
		}
		wbset(self, "prices", {"sword": 5, "key": total});
	}
}
`;

test("text with loops becomes blocks with rows, which a viewer and the history show too", async ({ edit, join }) => {
  const me = await edit();
  await tab(me.page, "Prose").click();
  await button(me.page, "Edit text").click();
  await retype(code(me.page, "Prose"), PROGRAM);
  await button(me.page, "Apply").click();
  const inmost = ".mouth .mouth .mouth .block";
  await expect(me.page.locator(inmost)).toHaveAttribute("aria-label", "Change variable total by 1");
  await expect(me.canvas.locator(".field.code")).toHaveCount(0);
  await expect(me.canvas).not.toContainText("input");
  await me.page.locator(inmost).getByRole("textbox", { name: "amount" }).fill("4");
  await expect.poll(() => me.user.prose(me.project, "player")).toContain("total += 4;");
  // An "if" that was written without braces gets them with its second action.
  await me.add("control.break", me.button("Add a block to the actions row of “If, or else”"));
  await expect.poll(() => me.user.prose(me.project, "player")).toMatch(/\{\s+total \+= coin;\s+break;\s+\}/);
  await checkPage(me.page, me.sentence(1));

  const viewer = await join(me, "viewer");
  await expect(viewer.page.locator(inmost)).toBeVisible();
  await expect(viewer.page.locator("button.gap")).toHaveCount(0);
  await viewer.page.setViewportSize({ width: 390, height: 800 });
  await checkPage(viewer.page, viewer.sentence(1));

  await button(me.page, "History").click();
  await checkPage(me.page, me.page.locator(`.diff ${inmost}`));
});
