import { block, expect, numbered, test, withUid } from "./editor";
import { answer, button, checkPage, choose, dialog, field, link, tab } from "./pages";

const HURT = {
  uid: "s4",
  name: "Hurt",
  when: [block("events.told", "hit"), withUid("less", block("logic.less", block("wb.wbget", "lives"), 1))],
  then: [withUid("set", block("wb.wbset", "lives", 3))],
};

test("history shows who did what, and a restore is undone and merges like any edit", async ({ edit, join }) => {
  test.slow();
  const me = await edit([...numbered(3), HURT]);
  const { page } = me;
  const release = () => me.user.api("POST", `/projects/${me.project}/releases`, {});
  await release();
  const other = await join(me);
  await me.field("set", 2).fill("5");
  await me.press("Enter");
  await me.saved();
  await other.button("Delete sentence 2").click();
  await other.drag(other.node("say3"), other.place("s1", "then"));
  await other.saved();
  await me.reads(1, "When I appear, then say 1, say 3");
  await me.add("wb.wbget", me.place("less", 2));
  await me.saved();
  await release();

  const remarks = dialog(page).locator(".remarks li");
  await button(page, "History").click();
  await expect(page.locator(".timeline [aria-current]")).toContainText(/Player 2 2 edits/);
  await expect(remarks).toHaveText([
    "Moved “Say” · Player 2",
    "Removed the sentence · Player 2",
    /^Added “Get.*” · Player 1$/,
    /^Changed “Set.*”: value from 3 to 5 · Player 1$/,
  ]);
  await checkPage(page, remarks.first());
  await page.emulateMedia({ colorScheme: "dark" });
  await page.setViewportSize({ width: 768, height: 1024 });
  await checkPage(page, remarks.first());

  await page.getByRole("slider", { name: "Version" }).press("Home");
  await expect(page.locator(".totals")).toHaveText("4 added");
  await button(page, "Name this version").click();
  await answer(page, "Save", { Name: "First try" });
  await button(page, "One step later").click();
  await expect(remarks).toHaveText([/from 3 to 5/]);
  await field(page, "Compare with").selectOption("2");
  await button(page, "One step later").click();
  await button(page, "One step later").click();
  await expect(page.locator(".totals")).toHaveText("1 removed 1 moved");

  await other.goOffline();
  await other.type("say1", 1, "offline");
  await page.getByRole("button", { name: /^First try/ }).click();
  await button(page, "Restore this version").click();
  await me.reads(2, "When I appear, then say 2");
  await other.goOnline();
  await me.reads(1, "When I appear, then say offline");
  await other.reads(3, "When I appear, then say 3");
  await me.press("Control+z");
  await other.reads(1, "When I appear, then say offline, say 3");
  await expect(other.tray.locator(".block")).toHaveCount(0);
  await expect(other.field("set", 2)).toHaveValue("5");

  await button(page, "History").click();
  await tab(page, "Releases").click();
  await expect(remarks).toHaveCount(4);
  await tab(page, "Deleted sentences").click();
  await checkPage(page, page.getByText(/^Player 1 deleted this/));
  await button(page, "Bring it back").click();
  await other.reads(2, "When I appear, then say 2");

  await page.goto(`/projects/${me.project}/releases`);
  await button(page, "Changes in release 2").click();
  await expect(remarks).toHaveCount(4);
  await checkPage(page, remarks.first());
});

test("a thread is live, follows its block, and outlives it", async ({ edit, join }) => {
  test.slow();
  const me = await edit([...numbered(2), HURT]);
  const { page } = me;
  const guest = await join(me, "commenter");
  await me.button("Back").click();

  await guest.click("say1");
  await guest.press("Control+Alt+m");
  await expect(field(guest.page, "New comment")).toBeFocused();
  await guest.page.keyboard.type("Why <b>1</b>?");
  await guest.press("Control+Enter");
  await expect(guest.node("say1").getByRole("button", { name: "1 comment" })).toBeVisible();
  await guest.click("s4");
  await guest.page.getByRole("group", { name: "Selection" }).getByRole("button", { name: "Comment" }).click();
  await field(guest.page, "New comment").fill("Should this end the game?");
  await guest.press("Control+Enter");

  await link(page, /^player 2 new comments/).click();
  await me.drag(me.node("say1"), me.place("s2", "then"));
  await me.sentence(2).getByRole("button", { name: "1 comment, unread" }).click();
  const [mine, theirs] = [me, guest].map((it) => it.page.locator(".thread", { hasText: "Why <b>1</b>?" }));
  await expect(mine).toBeFocused();
  await expect(mine).toContainText(/Sentence 2.*Player 2 New/);
  await expect(tab(page, "Comments")).toHaveText("Comments 2");
  await button(mine, "Reply").click();
  await page.keyboard.type("It is the frist.");
  await page.reload();
  await tab(page, "Comments").click();
  await button(mine, "Reply").click();
  await expect(theirs).toContainText("It is the frist.");
  await expect(field(mine, "Your reply")).toBeHidden();
  await choose(page, "Actions for the comment by Player 1", "Edit");
  await field(mine, "Your comment").fill("It is the first.");
  await button(mine, "Save").click();
  await expect(theirs).toContainText(/edited.*It is the first\./);
  await expect(button(theirs, "Actions for the comment by Player 1")).toHaveCount(0);
  await checkPage(page, mine);

  await me.button("Delete sentence 2").click();
  await expect(theirs.locator(".subject")).toHaveText(/Deleted\s*Say\s*1/);
  await button(theirs, "Resolve").click();
  await expect(mine).toBeHidden();
  await page.getByText("Resolved (1)").click();
  await expect(mine).toContainText("Resolved by Player 2");
  await choose(page, "Actions for the comment by Player 1", "Delete");
  await answer(page, "Delete");
  await expect(mine.locator(".comment")).toHaveCount(1);

  await me.user.share(me.project, guest.user, "viewer");
  await expect(guest.page.locator(".comments").getByRole("button", { name: /Comment|Reply|Resolve/ })).toHaveCount(0);
  await guest.page.emulateMedia({ colorScheme: "dark" });
  await guest.page.setViewportSize({ width: 768, height: 1024 });
  await expect(guest.page.locator(".comments")).toBeHidden();
  await guest.node("s4").getByRole("button", { name: "1 comment" }).click();
  await expect(guest.page.locator(".thread")).toBeFocused();
  await checkPage(guest.page, guest.page.locator(".thread"));
});
