import { expect, numbered, test } from "./editor";
import { button, checkPage, choose, field, tab } from "./pages";

const threadsOf = async ({ user, script }) => (await user.api("GET", `/scripts/${script}/threads`)).json();
const texts = async (editor) =>
  (await threadsOf(editor)).map(({ uid, comments }) => [uid, ...comments.map(({ text }) => text)]);

/** Starts a thread on `say1`, and gives its address. */
async function startThread({ user, script }, text) {
  const { id } = await (await user.api("POST", `/scripts/${script}/threads`, { uid: "say1", text })).json();
  return `/scripts/${script}/threads/${id}`;
}

test("a comment being written keeps its block over a reload and when the selection moves", async ({ edit }) => {
  const me = await edit(numbered(2));
  const { page } = me;
  await me.click("say1");
  await me.press("Control+Alt+m");
  await field(page, "New comment").fill("Why 1?");
  await page.reload();
  await me.saved();
  await tab(page, "Comments").click();
  await button(page.locator(".new-thread"), "Comment").click();
  await expect.poll(() => texts(me)).toEqual([["say1", "Why 1?"]]);
  await expect(field(page, "New comment")).toBeEmpty();

  await me.click("say2");
  await field(page, "New comment").fill("Why 2?");
  await me.click("start1");
  await expect(page.locator(".new-thread .subject")).toHaveText(/Sentence 2\s*Say\s*2/);
  await button(page, "Pin it to the selection").click();
  await me.press("Control+Enter");
  await expect.poll(() => texts(me)).toContainEqual(["start1", "Why 2?"]);
});

test("a comment being written says when its block is deleted, and can still be sent", async ({ edit, join }) => {
  const me = await edit(numbered(2));
  const other = await join(me);
  const box = me.page.locator(".new-thread");
  await me.click("say1");
  await me.press("Control+Alt+m");
  await field(box, "New comment").fill("Why 1?");
  await other.button("Delete sentence 1").click();
  await expect(box).toContainText(/Deleted\s*Say\s*1.*will be on the whole script/);
  await checkPage(me.page, box);
  await other.press("Control+z");
  await expect(box.locator(".subject")).toHaveText(/Sentence 1\s*Say\s*1/);
  await other.press("Control+y");
  await expect(box).toContainText("Deleted");
  await me.press("Control+Enter");
  await expect.poll(() => texts(me)).toEqual([[null, "Why 1?"]]);
});

test("a reply being typed outlasts the thread being resolved, and then deleted", async ({ edit, join }) => {
  const owner = await edit(numbered(1));
  const me = await join(owner);
  const { page } = me;
  const thread = await startThread(owner, "Is this right?");
  await tab(page, "Comments").click();
  await button(page, "Reply").click();
  await page.keyboard.type("No");
  await owner.user.api("PATCH", thread, { resolved: true });
  await expect(tab(page, "Comments")).toHaveText("Comments");
  await expect(field(page, "Your reply")).toBeFocused();
  await expect(page.locator(".thread")).toContainText("A reply opens it again.");
  await page.keyboard.type(", it");

  await owner.user.api("DELETE", `${thread}/comments/1`);
  await expect(page.locator(".thread")).toContainText("This thread has been deleted.");
  await expect(page.getByText("Is this right?")).toBeHidden();
  await page.keyboard.type(" is not.");
  await checkPage(page, page.locator(".thread"));
  await page.reload();
  await me.saved();
  await tab(page, "Comments").click();
  await button(page.locator(".thread"), "Comment").click();
  await expect.poll(() => texts(me)).toEqual([["say1", "No, it is not."]]);
  await expect(field(page, "Your reply")).toBeHidden();
  await expect(page.locator(".thread")).toHaveCount(1);
});

test("an edit outlasts the thread being reopened, and its comment being deleted", async ({ edit, join }) => {
  const owner = await edit(numbered(1));
  const me = await join(owner);
  const { page } = me;
  const thread = await startThread(owner, "Is this right?");
  await me.user.api("POST", `${thread}/comments`, { text: "Yes" });
  await owner.user.api("PATCH", thread, { resolved: true });
  await tab(page, "Comments").click();
  await page.getByText("Resolved (1)").click();
  await choose(page, "Actions for the comment by Player 2", "Edit");
  await field(page, "Your comment").fill("Yes, but");
  await owner.user.api("PATCH", thread, { resolved: false });
  await expect(page.getByText("Resolved by")).toBeHidden();
  await page.keyboard.type(" only");

  await owner.user.api("DELETE", `${thread}/comments/2`);
  await expect(page.locator(".thread")).toContainText("This comment has been deleted.");
  await page.keyboard.type(" once.");
  await me.press("Control+Enter");
  await expect.poll(() => texts(me)).toEqual([["say1", "Is this right?", "Yes, but only once."]]);
  await expect(page.getByText(/^Resolved/)).toBeHidden();
});

test("a comment and a reply that version 0.1.0 kept are still there", async ({ edit }) => {
  const me = await edit(numbered(1));
  const thread = (await startThread(me, "First")).split("/").at(-1);
  const [{ comments }] = await threadsOf(me);
  const drafts = { [`${me.script}/comment`]: "Old comment", [`${thread}/reply`]: "Old reply" };
  await me.page.evaluate(
    ([user, drafts]) => {
      for (const [name, text] of Object.entries(drafts)) localStorage[`prose:${user}:draft:${name}`] = `"${text}"`;
    },
    [comments[0].author.id, drafts],
  );
  await me.open();
  await tab(me.page, "Comments").click();
  await expect(field(me.page, "New comment")).toHaveValue("Old comment");
  await button(me.page, "Reply").click();
  await expect.poll(() => texts(me)).toEqual([["say1", "First", "Old reply"]]);
  await expect(field(me.page, "Your reply")).toBeHidden();
});
