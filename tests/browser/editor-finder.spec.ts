import { block, expect, test, withUid } from "./editor";
import { button, field, tab } from "./pages";

test("words that name a choice or give a value fill the block's slots", async ({ edit }) => {
  const me = await edit([{ uid: "s1" }]);
  const add = async (words) => {
    await me.page.keyboard.type(words[0]);
    await expect(field(me.page, "Type to find a block")).toBeFocused();
    await me.page.keyboard.type(words.slice(1));
    await me.press("Enter");
  };
  await me.place("s1", "when").focus();
  await add("key left");
  await me.reads(1, "When key Left is pressed, then nothing yet");
  await add("< 5");
  await expect(field(me.canvas, "left")).toBeFocused();
  await me.place("s1", "then").focus();
  await add("wait 2");

  await field(me.page, "Search blocks").fill("move up 3");
  await me.drag(me.page.locator("[data-template]").first(), me.place("s1", "then"));
  await me.reads(1, "When key Left is pressed and 0 is less than 5, then wait 2 seconds, move Up at speed 3");

  await add("play coin");
  await expect(me.sentence(1)).toHaveAttribute("aria-label", /play sound Coin$/);
  await me.press("Control+z");
  await expect(me.sentence(1)).toHaveAttribute("aria-label", /at speed 3$/);
});

test("Find goes by how a block reads, with signs as they are typed", async ({ edit }) => {
  const me = await edit([{ when: [block("logic.at_most", block("wb.wbget", "lives"), 1)] }]);
  await tab(me.page, "Find").click();
  await field(me.page, "Find in the project").fill("lives <=1");
  await expect(me.page.locator(".finding")).toHaveText(["Get lives ≤ 1"]);
});

test("what looks like a number is read as one, or else marked", async ({ edit }) => {
  const me = await edit([{ when: [block("events.started")], then: [withUid("set", block("wb.wbset", "gold", 3))] }]);
  const stored = async () => (await me.file()).sentences[0].then[0].inputs[2];
  await me.type("set", 2, "1,000");
  await expect(me.page.locator(".problem")).toContainText("looks like a number, but it is text");
  await button(me.canvas, "Make it the number 1000").click();
  await expect.poll(stored).toBe(1000);
  await me.type("set", 2, "2,000,000");
  await expect.poll(stored).toBe(2000000);
});
