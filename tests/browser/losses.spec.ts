// Whoever loses work to another person is told, and can take it back.

import { block, Editor, expect, middle, numbered, test, withUid } from "./editor";
import {
  answer,
  button,
  checkPage,
  choose,
  code,
  dialog,
  field,
  link,
  losses,
  saved,
  tab,
  takeBack,
  toast,
} from "./pages";
import { copyExample, goOffline, ground, openScenes, properties, read, set } from "./scenes";

/** Opens the Prose pane's text, and types in place of the line that has `words`. */
async function retypeLine({ page }: Editor, words: string, line: string) {
  await tab(page, "Prose").click();
  await button(page, "Edit text").or(code(page, "Prose")).first().click();
  // Only the lines near the caret are drawn.
  const wanted = code(page, "Prose").locator(".cm-line", { hasText: words });
  if (!(await wanted.count())) await page.keyboard.press("Control+End");
  await wanted.click();
  for (const key of ["End", "Shift+Home"]) await page.keyboard.press(key);
  await page.keyboard.insertText(line);
}

async function cutAndPaste(editor: Editor, uid: string, after: string) {
  await editor.click(uid);
  await editor.press("Control+x");
  await editor.click(after);
  await editor.press("Control+v");
}

test("undo leaves what I added once another has worked in it, and says so", async ({ edit, join }) => {
  const me = await edit(numbered(1));
  const other = await join(me);
  const mine = await me.add("text.say", me.place("s1", "then"));
  await me.button("Add New Sentence").click();
  const theirs = await other.add("wb.wbset", other.sentence(2).locator("[data-row=then] .end"));
  await other.type(mine, 1, "theirs");
  await expect(me.field(mine, 1)).toHaveValue("theirs");

  await me.press("Control+z");
  await expect(me.sentence(2).locator(`[data-uid="${theirs}"]`)).toBeVisible();
  await expect(me.page.locator(".notice")).toHaveText("Someone has worked on that since, so Undo left it as it is.");
  await me.press("Control+z");
  await expect(me.button(/^Undo/)).toBeDisabled();
  await me.saved();
  expect(JSON.stringify((await me.file()).sentences)).toMatch(new RegExp(`"theirs".*${theirs}`));
});

test("text for a sentence that another has deleted is offered back, and follows one that was cut and pasted", async ({
  edit,
  join,
}) => {
  const me = await edit(numbered(3));
  const other = await join(me);
  await retypeLine(me, '"1"', 'say(self, "first");');
  await retypeLine(me, '"2"', 'say(self, "second");');
  await other.button("Delete sentence 2").click();
  await cutAndPaste(other, "s1", "s3");
  await me.reads(2, "When I appear, then say 1");

  await button(me.page, "Apply").click();
  await other.reads(2, "When I appear, then say first");
  await expect(me.announced).toContainText("Not all of your text was applied.");
  await me.saved();
  await me.open();
  await checkPage(me.page, losses(me.page));
  await takeBack(me.page, "“When I appear, then say second”, which you worked on, was deleted.");
  await other.reads(1, "When I appear, then say second");
  await expect(losses(me.page)).toHaveCount(0);
});

test("applied text keeps the values, and the blocks, that another has changed meanwhile", async ({ edit, join }) => {
  const me = await edit(numbered(3));
  const other = await join(me);
  await retypeLine(me, '"1"', 'say(self, "mine");');
  await retypeLine(me, '"2"', 'say(self, "free");');
  await retypeLine(me, '"3"', " ");
  await other.type("say1", 1, "theirs");
  await other.type("say3", 1, "wanted");
  await me.reads(3, "When I appear, then say wanted");

  await button(me.page, "Apply").click();
  await other.reads(2, "When I appear, then say free");
  await other.reads(1, "When I appear, then say theirs");
  await other.reads(3, "When I appear, then say wanted");
  await takeBack(me.page, "“Say” had been changed meanwhile, so your “mine” was not used.");
  await other.reads(1, "When I appear, then say mine");
  await button(losses(me.page).filter({ hasText: "“Say wanted” had been" }), "Delete it anyway").click();
  await takeBack(other.page, "“Say wanted”, which you worked on");
  await me.reads(3, "When I appear, then say wanted");
});

test("typing in a slot keeps the value that another has put there meanwhile", async ({ edit, join }) => {
  const me = await edit(numbered(1));
  const other = await join(me);
  await me.field("say1", 1).fill("mi");
  await other.reads(1, "When I appear, then say mi");
  await other.type("say1", 1, "theirs");
  await me.reads(1, "When I appear, then say theirs");
  await me.page.keyboard.type("ne");
  await me.press("Enter");
  await me.saved();
  await expect(me.field("say1", 1)).toHaveValue("theirs");
  await expect(losses(me.page).locator("small")).toHaveText(["When I appear, then say mine"]);
  await takeBack(me.page, "your “mine” was not used");
  await other.reads(1, "When I appear, then say mine");
  await expect(losses(other.page)).toHaveText([/replaced your “theirs”/]);
});

test("a restore tells those whose values it replaces, and keeps what came after its author last looked", async ({
  edit,
  join,
}) => {
  const me = await edit(numbered(2));
  const other = await join(me);
  await other.type("say1", 1, "before");
  await me.reads(1, "When I appear, then say before");
  await other.saved();
  await button(me.page, "History").click();
  await me.page.getByRole("slider", { name: "Version" }).press("Home");
  await other.type("say2", 1, "after");
  await other.saved();
  await me.reads(2, "When I appear, then say after");
  await button(me.page, "Restore this version").click();
  await other.reads(1, "When I appear, then say 1");
  await other.reads(2, "When I appear, then say after");
  await expect(toast(me.page)).toContainText("their changes were kept");
  await takeBack(other.page, "which replaced your “before” in “Say”");
  await me.reads(1, "When I appear, then say before");

  // The server makes a restore of the whole project, and whoever asked for it has lost nothing.
  await me.type("say2", 1, "mine");
  for (const editor of [me, other]) await editor.saved();
  await other.page.goto(`/projects/${me.project}`);
  await me.user.api("POST", `/projects/${me.project}/versions/2/restore`, {});
  await me.reads(2, "When I appear, then say 2");
  await expect(losses(me.page)).toHaveCount(0);
  await other.open();
  await expect(losses(other.page)).toHaveText([/replaced your “before”/]);
  await other.page.goto(`/projects/${me.project}`);
  await link(losses(other.page), "Open the script").click();
  await takeBack(other.page, "“before”");
  await me.reads(1, "When I appear, then say before");
});

test("each clashing scene edit is named, outlasts a reload, and is given back whole", async ({ logIn }) => {
  const [ada, ben] = [await logIn("Ada"), await logIn("Ben")];
  const { project, home } = await copyExample(ada, "key-quest");
  await ada.share(project, ben);
  for (const user of [ada, ben]) {
    await openScenes(user, home, "garden");
    await field(user.page, "Chosen object").selectOption({ index: 1 });
  }
  await goOffline(ben);
  const shown = (page) =>
    Promise.all(["X", "Y", "Angle", "Words on it"].map((label) => field(properties(page), label).inputValue()));
  const wanted = new Map();
  for (const [{ page }, key, number] of [
    [ada, "ArrowRight", "10"],
    [ben, "ArrowUp", "20"],
  ]) {
    await ground(page).press(key);
    for (const label of ["Angle", "Words on it"]) await set(page, label, number);
    wanted.set(page, await shown(page));
    await ground(page).press("Escape");
    await set(page, "Width", `${number}.5`);
    await choose(page, "Actions for Garden", "Rename");
    await answer(page, "Rename", { Name: `Yard ${number}` });
  }
  await saved(ada.page);
  await ben.context.setOffline(false);
  await saved(ben.page);

  // Chance decides whose edits stand.
  const winner = (await read(ada, home)).data.scenes[1].name === "Yard 10" ? ada : ben;
  const [{ page }, number] = winner === ada ? [ben, "20"] : [ada, "10"];
  await expect(losses(page)).toHaveCount(5);
  await page.reload();
  await field(page, "Chosen object").selectOption({ index: 1 });
  expect(await shown(page)).toEqual(wanted.get(winner.page));
  for (const named of [`angle: ${number}`, `words: ${number}`, `width: ${number}.5`, `name: Yard ${number}`]) {
    await expect(losses(page).filter({ hasText: `your “${named}” was replaced` })).toHaveCount(1);
  }
  await checkPage(page, losses(page).first());
  await takeBack(page, /your “X: .* and Y: /);
  await expect.poll(async () => (await shown(page)).slice(0, 2)).toEqual(wanted.get(page).slice(0, 2));
  await button(page, "Take all back").click();
  await expect.poll(() => shown(page)).toEqual(wanted.get(page));
  await expect(button(winner.page, `Actions for Yard ${number}`)).toBeVisible();
  await expect(losses(page)).toHaveCount(0);
});

test("typing in a scene's field, or a new name, keeps what another has put there meanwhile", async ({ logIn }) => {
  const [ada, ben] = [await logIn("Ada"), await logIn("Ben")];
  const { project, home } = await copyExample(ada, "key-quest");
  await ada.share(project, ben);
  for (const user of [ada, ben]) await openScenes(user, home, "garden");
  await field(properties(ada.page), "Width").fill("31");
  await set(ben.page, "Width", "32");
  await set(ben.page, "Height", "22");
  await expect(field(properties(ada.page), "Height")).toHaveValue("22");
  await expect(field(properties(ada.page), "Width")).toHaveValue("31");
  await ada.page.keyboard.press("Enter");
  await expect(field(properties(ada.page), "Width")).toHaveValue("32");

  for (const { page } of [ada, ben]) await choose(page, "Actions for Garden", "Rename");
  await answer(ben.page, "Rename", { Name: "Park" });
  await expect(ada.page.locator("h2", { hasText: "Park" })).toBeAttached();
  await answer(ada.page, "Rename", { Name: "Lawn" });
  await expect(losses(ada.page)).toHaveText([/“name: Lawn” was not used/, /“width: 31” was not used/]);
  await button(ada.page, "Dismiss all").click();
  await answer(ada.page, "Dismiss all");
  await ada.page.reload();
  await expect(button(ada.page, "Actions for Park")).toBeVisible();
  await expect(losses(ada.page)).toHaveCount(0);
});

test("each tab keeps its own text, whatever another applies", async ({ edit }) => {
  const first = await edit(numbered(2));
  const second = new Editor(first.user, first.project, first.script, await first.user.context.newPage());
  await second.open();
  await tab(second.page, "Prose").click();
  await button(second.page, "Edit text").click();
  await expect(code(second.page, "Prose")).toBeFocused();
  await retypeLine(first, '"1"', 'say(self, "waiting");');
  await retypeLine(second, '"2"', 'say(self, "applied");');
  await button(second.page, "Apply").click();
  await first.reads(2, "When I appear, then say applied");
  await first.open();
  await expect(code(first.page, "Prose")).toContainText('"waiting"');

  // A new tab shows the first one's text, and throwing it away there leaves it where it was typed.
  await second.open();
  await button(second.page, "Discard").click();
  await button(dialog(second.page), /^Discard/).click();
  await expect(button(second.page, "Edit text")).toBeVisible();
  await first.open();
  await expect(code(first.page, "Prose")).toContainText('"waiting"');

  await first.page.close();
  await second.open();
  await button(second.page, "Apply").click();
  await second.reads(1, "When I appear, then say waiting");
  await second.reads(2, "When I appear, then say applied");
  await second.open();
  await tab(second.page, "Prose").click();
  await expect(button(second.page, "Edit text")).toBeVisible();
});

test("the first paste of a cut is a move, which comments and another's typing follow", async ({ edit, join }) => {
  const me = await edit(numbered(2));
  const other = await join(me);
  await me.user.api("POST", `/scripts/${me.script}/threads`, { uid: "say1", text: "Louder?" });
  await expect(other.node("say1").getByRole("button", { name: /comment/ })).toBeVisible();
  await other.field("say1", 1).fill("he");
  await me.reads(1, "When I appear, then say he");

  await me.click("say1");
  await me.press("Control+x");
  await other.reads(1, "When I appear, then nothing yet");
  await other.page.keyboard.type("ll");
  await me.click("say2");
  await me.press("Control+v");
  await other.reads(2, "When I appear, then say 2, say hell");
  await other.page.keyboard.type("o");
  await me.reads(2, "When I appear, then say 2, say hello");
  await expect(other.node("say1").getByRole("button", { name: /comment/ })).toBeVisible();
  await expect(losses(other.page)).toHaveCount(0);

  await me.press("Control+v");
  await other.reads(2, "When I appear, then say 2, say hello, say he");
});

test("what I delete in one tab is no loss in another, and a block over my value is one", async ({ edit, join }) => {
  const me = await edit([...numbered(1), { uid: "s2", then: [withUid("set", block("wb.wbset", "lives", 3))] }]);
  const other = await join(me);
  const again = new Editor(me.user, me.project, me.script, await me.user.context.newPage());
  await again.open();
  await me.type("say1", 1, "mine");
  await me.type("set", 2, "5");
  await again.reads(1, "When I appear, then say mine");
  await again.button("Delete sentence 1").click();
  await expect(other.node("s1")).toHaveCount(0);
  await other.add("wb.wbget", other.place("set", 2));
  for (const { page } of [me, again]) await expect(losses(page)).toHaveText([/put a block over your “5”/]);
  await takeBack(again.page, "“5”");
  await expect(other.field("set", 2)).toHaveValue("5");
  await expect(other.tray.locator(".block")).toHaveCount(1);
  await expect(losses(me.page)).toHaveCount(0);
});

test("a drag is held back once another has moved its object", async ({ logIn }) => {
  const [ada, ben] = [await logIn("Ada"), await logIn("Ben")];
  const { project, home } = await copyExample(ada, "key-quest");
  await ada.share(project, ben);
  for (const user of [ada, ben]) {
    await openScenes(user, home, "garden");
    await field(user.page, "Chosen object").selectOption({ index: 1 });
  }
  const { mouse } = ada.page;
  const { x, y } = await middle(ada.page.locator(".scene-handle"));
  await mouse.move(x, y);
  await mouse.down();
  await set(ben.page, "X", "-8");
  await expect(field(properties(ada.page), "X")).toHaveValue("-8");
  await mouse.move(x + 60, y + 60, { steps: 3 });
  await mouse.up();
  await expect(losses(ada.page)).toHaveText([/had been changed meanwhile/]);
  await expect(field(properties(ada.page), "X")).toHaveValue("-8");
});

test("undo leaves an entry that another's script has come to use", async ({ edit, join }) => {
  const me = await edit([{ uid: "s1", then: ["a", "b"].map((uid) => withUid(uid, block("audio.play_sound"))) }]);
  const other = await join(me);
  for (const [editor, uid, option] of [
    [me, "a", "Add “Ding”"],
    [other, "b", "Ding"],
  ]) {
    await editor.field(uid, 1).click();
    await editor.page.keyboard.type("Ding");
    await editor.option(option).click();
    await expect(me.field(uid, 1)).toHaveText("Ding");
    await editor.saved();
  }
  await me.press("Control+z", "Control+z");
  await expect(me.page.locator(".notice")).toHaveText("“player” uses “Ding” now, so Undo left it in the project.");
  await expect(other.field("b", 1)).toHaveText("Ding");
});

test("a loss stays listed while its script is deleted, and text that another tab has applied is not applied unasked", async ({
  edit,
  join,
}) => {
  const me = await edit(numbered(2));
  const other = await join(me);
  await retypeLine(me, '"1"', 'say(self, "1"); say(self, "more");');
  const again = new Editor(me.user, me.project, me.script, await me.user.context.newPage());
  await again.open();
  await button(again.page, "Apply").click();
  await me.reads(1, "When I appear, then say 1, say more");
  await again.page.close();
  await button(me.page, "Apply").click();
  await expect(dialog(me.page)).toContainText("It has been applied in another tab.");
  await button(dialog(me.page), "Cancel").click();

  await other.button("Delete sentence 1").click();
  await expect(losses(me.page)).toHaveCount(1);
  await other.saved();
  await other.user.api("DELETE", `/scripts/${me.script}`);
  await button(losses(me.page), "Bring the script back").click();
  await expect(link(losses(me.page), "Open the script")).toBeVisible();
});
