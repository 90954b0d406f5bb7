// What the editor offers: rare blocks behind "More", and the names that a field can hold.

import { block, expect, test, withUid } from "./editor";
import { checkPage } from "./pages";

test("rare blocks wait behind More, and the search finds them all the same", async ({ edit }) => {
  const me = await edit([{ uid: "s1", when: [block("events.started")] }]);
  const listed = (kind: string) => me.page.locator(`[data-template="${kind}"]`);
  await me.button("Control").click();
  await expect(listed("control.repeat")).toBeVisible();
  await expect(listed("control.count")).toHaveCount(0);

  await me.page.locator(".palette .template").last().focus();
  await me.press("ArrowDown");
  await expect(me.button("More Control blocks")).toBeFocused();
  await me.press("Enter");
  await expect(listed("control.count")).toBeInViewport();
  await checkPage(me.page, listed("control.count"));
  await me.drag(listed("control.count"), me.place("s1", "then"));
  await expect.poll(async () => (await me.file()).sentences[0].then?.[0]?.id).toBe("count");

  await me.button("More Control blocks").click();
  await expect(listed("control.count")).toHaveCount(0);
  await me.button("Whiteboard").click();
  await expect(me.button("More Whiteboard blocks")).toHaveCount(0);
  await expect(await me.template("control.count")).toBeVisible();
});

test("a name field offers the variables in reach, the script's functions, or the project's shared ones", async ({
  edit,
}) => {
  const holding = (item: object, slot: number, ...row: object[]) => ({ ...item, rows: { [slot]: row } });
  const me = await edit([
    {
      then: [
        holding(block("functions.function", "tally", "table, top"), 3, withUid("in", block("control.set", "top"))),
      ],
    },
    {
      when: [block("events.started")],
      then: [
        block("control.let", "total"),
        holding(block("control.count", "turn"), 4, block("control.let", "tiny")),
        holding(block("control.for_each", "thing"), 3, withUid("set", block("control.set", "total"))),
        block("control.let", "too_late"),
        withUid("call", block("functions.call", "x")),
        withUid("run", block("functions.run_shared", "x")),
      ],
    },
  ]);
  await me.user.createScript(me.project, "helpers", [
    { when: [block("functions.share", "take damage")], then: [block("text.say", "Ow")] },
    { when: [block("functions.define", "tidy")], then: [block("text.say", "Done")] },
  ]);
  const options = me.page.getByRole("listbox").getByRole("option");
  const offers = async (uid: string, names: string[]) => {
    await me.field(uid, 1).fill("t");
    await expect(options).toHaveText(names);
    await me.press("ArrowDown", "Enter");
    await expect(me.field(uid, 1)).toHaveValue(names[0]);
  };
  await offers("in", ["table", "top"]);
  await offers("set", ["thing", "total"]);
  await offers("call", ["tally"]);
  await offers("run", ["take damage"]);
});
