import { block, expect, numbered, test, withUid } from "./editor";
import { field } from "./pages";

const TWO_SAYS = [
  { uid: "s1", then: [withUid("first", block("text.say", "one")), withUid("second", block("text.say", "two"))] },
  { uid: "s2", then: [withUid("set", block("wb.wbset", "lives", 3))] },
];

const finder = (editor) => editor.page.getByRole("dialog", { name: "Blocks that fit here" });
const standIn = (editor) => field(editor.page, "Your typing");

async function remove(editor, uid) {
  await editor.click(uid);
  await editor.press("Delete");
}

test("typing in a block that someone deletes runs no commands, and goes on when it is back", async ({ edit, join }) => {
  const me = await edit(TWO_SAYS);
  const other = await join(me);
  await me.field("first", 1).click();
  await me.page.keyboard.type("hed");
  await me.press("ArrowLeft");
  await other.reads(1, "Always, then say hed, say two");
  await remove(other, "first");
  await expect(me.node("first")).toHaveCount(0);

  await me.page.keyboard.type("llo woX");
  await expect(finder(me)).toBeHidden();
  await me.press("Backspace");
  await expect(standIn(me)).toHaveValue("hello wod");
  await other.press("Control+z");
  await expect(me.field("first", 1)).toBeFocused();
  await me.page.keyboard.type("rl");
  await other.reads(1, "Always, then say hello world, say two");
});

test("typing is caught in a slot that was only entered, one that is covered, and a list's search box", async ({
  edit,
  join,
}) => {
  const me = await edit([...TWO_SAYS, { uid: "s3", then: [withUid("play", block("audio.play_sound"))] }]);
  const other = await join(me);
  await me.field("first", 1).click();
  await remove(other, "first");
  await expect(me.node("first")).toHaveCount(0);
  await me.page.keyboard.type("new");
  await expect(standIn(me)).toHaveValue("new");
  await me.press("Enter", "Backspace");
  await expect(me.place("s1", "then", "second")).toBeFocused();

  await me.field("set", 2).click();
  const inner = await other.add("wb.wbget", other.place("set", 2));
  await expect(me.node(inner)).toBeVisible();
  await me.press("Backspace", "Backspace");
  await expect(standIn(me)).toBeFocused();

  await me.field("play", 1).click();
  await expect(standIn(me)).toBeHidden();
  await me.page.keyboard.type("bo");
  await remove(other, "play");
  await expect(me.node("play")).toHaveCount(0);
  await me.page.keyboard.type("ing");
  await expect(standIn(me)).toHaveValue("boing");
  await me.press("Enter");
  await expect(me.place("s3", "then")).toBeFocused();
  await me.saved();
  await other.reads(1, "Always, then say two");
  await expect(other.node("set")).toBeVisible();
});

test("the focus stays in its row through undo and redo, and comes along to one far away", async ({ edit }) => {
  const me = await edit(numbered(40));
  await me.click("say1");
  await me.page.keyboard.type("wait");
  await me.press("Enter");
  await expect(me.node("s1").locator("input:focus")).toHaveCount(1);
  await me.press("Control+z");
  await me.reads(1, "When I appear, then say 1");
  await expect(me.place("s1", "then")).toBeFocused();
  await me.press("Control+y");
  await expect(me.node("s1").locator("[data-row=then] :focus")).toHaveCount(1);

  await me.type("say1", 1, "far");
  await me.press("End");
  await expect(me.node("s40")).toBeFocused();
  await me.press("Control+z");
  await expect(me.node("s40")).toHaveCount(0);
  await expect(me.node("say1")).toBeFocused();
});

test("after someone's deletion the focus is next to it, and a late Delete deletes nothing", async ({ edit, join }) => {
  const me = await edit(numbered(3));
  const other = await join(me);
  await me.click("say1");
  await remove(other, "say1");
  await expect(me.place("s1", "then")).toBeFocused();
  await me.click("s2");
  await remove(other, "s2");
  await expect(me.node("s3")).toBeFocused();
  await me.press("Delete");
  await me.reads(2, "When I appear, then say 3");
});

test("the keys work after the header has been used", async ({ edit }) => {
  const me = await edit(numbered(1));
  await me.user.createScript(me.project, "coin");
  await me.click("s1");
  await me.press("Control+c");
  await me.button("Open another script").click();
  await me.option("coin").click();
  await expect(me.page.getByText("This script is empty")).toBeVisible();
  await me.saved();
  await me.press("Control+v");
  await me.reads(1, "When I appear, then say 1");

  await me.button("Undo").click();
  await expect(me.page.locator(".sentence")).toHaveCount(0);
  await me.press("Control+v");
  await me.button("Side panel").click();
  await me.press("Control+d");
  await me.reads(2, "When I appear, then say 1");
});
