import { block, Editor, withUid } from "./editor";
import { answer, button, choose, code, createGame, link, retype, saved, tab, textOf, toast } from "./pages";
import { expect, test } from "./studio";

const RULE = 'if (wbget(self, "lives") < 0) fail();\n';

/** Renames the key “lives” to “hearts” in `player`, `enemy` and `rule.prose`. */
async function renameLives(logIn) {
  const owner = await logIn("Owner");
  const { page } = owner;
  const game = await createGame(owner);
  const file = `${game.home}/text/rule.prose`;
  await owner.api("PUT", file, RULE);
  await page.goto(game.playerPage);
  await tab(page, "Find").click();
  await button(page.getByRole("tabpanel"), "lives").click();
  await button(page, "Rename").click();
  await answer(page, "Rename everywhere", { Name: "hearts" });
  await expect(toast(page)).toContainText("Renamed");
  return { owner, page, file, ...game };
}

test("undoing a rename reaches a file that was edited since, and says where the name stays", async ({ logIn }) => {
  const { owner, page, project, file } = await renameLives(logIn);
  const added = 'wbset(self, "hearts", 1);\n';
  await owner.api("PUT", file, added + RULE.replace("lives", "hearts").replace("0", "1"));
  await button(page, "Undo").click();
  await expect.poll(() => textOf(owner, file)).toBe(added + RULE.replace("0", "1"));
  await expect(page.getByText("“hearts” is still used in “rule.prose”.")).toBeVisible();
  expect(await owner.prose(project, "enemy")).toContain('wbget(self, "lives")');

  await button(page, "Redo").click();
  await expect.poll(() => textOf(owner, file)).toBe(added + RULE.replace("lives", "hearts").replace("0", "1"));
});

test("redoing a rename whose uses are gone says that nothing was renamed", async ({ logIn }) => {
  const { owner, page, project, home, file } = await renameLives(logIn);
  await button(page, "Undo").click();
  await expect(toast(page)).toContainText("has its name back");
  await owner.api("DELETE", file);
  for (const name of ["player", "enemy"])
    await owner.api("PUT", `${home}/scripts/${name}.json`, { format: 1, sentences: [] }, { "If-Match": "*" });
  await owner.createScript(project, "late", [{ then: [block("wb.wbset", "lives", 1)] }]);
  await button(page, "Redo").click();
  await expect(page.getByText(/^Nothing was renamed.* “lives” is still used in “late”/)).toBeVisible();
  await expect(page.getByText("Renamed “lives”")).toHaveCount(0);
  await expect(button(page, "Take it back")).toHaveCount(0);
  expect(await owner.prose(project, "late")).toContain('"lives"');
});

test("“Take it back” says where it could not", async ({ logIn }) => {
  const { owner, page, file } = await renameLives(logIn);
  await owner.api("PUT", file, RULE.replace("lives", "luck"));
  await button(page, "Take it back").click();
  await expect(page.getByRole("tabpanel")).toContainText(
    "Renamed “hearts” to “lives” in “enemy” and “player”. Uses that were changed or deleted since were left alone in “rule.prose”.",
  );
});

async function openPage(logIn) {
  const owner = await logIn("Owner");
  const project = await owner.createProject();
  const then = [
    block("logic.set_page", "menu"),
    block("logic.set_page", block("text.text", "menu")),
    block("functions.code", 'if (page() != "menu") set_page("menu");'),
    block("text.say", "menu"),
  ];
  const script = await owner.createScript(project, "hero", [withUid("s1", { page: "menu" }), { then }]);
  const me = new Editor(owner, project, script);
  await me.open();
  await me.button("menu").click();
  const renameTo = async (name) => {
    await me.button("Rename page").click();
    await me.page.keyboard.type(`${name}\n`);
    await expect(me.button(name)).toHaveAttribute("aria-current", "true");
    await me.saved();
  };
  const uses = async () => (await owner.prose(project, "hero")).match(/menu|title/gi);
  return { owner, project, me, renameTo, uses };
}

test("a renamed page is followed by Code and Text blocks and by files, but not by another's page", async ({
  logIn,
}) => {
  const { owner, project, me, renameTo, uses } = await openPage(logIn);
  const file = `/projects/${project}/text/turn.prose`;
  await owner.api("PUT", file, 'sentence Turn: { events: started(); then: { set_page("menu"); } }');
  await owner.createScript(project, "boss", [{ page: "menu" }]);
  await renameTo("title");
  expect(await uses()).toEqual([...Array(5).fill("title"), "menu"]);
  expect(await textOf(owner, file)).toContain('"title"');
  await expect(toast(me.page)).toContainText("“menu” is still used in “boss”.");

  await me.button("Undo").click();
  await expect(me.button("menu")).toHaveAttribute("aria-current", "true");
  expect(await uses()).toEqual(Array(6).fill("menu"));
});

test("a page's name can change in letter case alone", async ({ logIn }) => {
  const { renameTo, uses } = await openPage(logIn);
  await renameTo("Menu");
  expect(await uses()).toEqual([...Array(5).fill("Menu"), "menu"]);
});

test("so can a file's, a script's and a list entry's", async ({ logIn }) => {
  const owner = await logIn("Owner");
  const { page } = owner;
  const { home } = await createGame(owner);
  await owner.api("PUT", `${home}/text/rule.prose`, RULE);
  await page.goto(`${home}/text`);
  await choose(page, "Actions for rule.prose", "Rename");
  await answer(page, "Rename", { Name: "Rule" });
  expect(await textOf(owner, `${home}/text`)).toBe('["Rule.prose"]');

  await owner.api("POST", `${home}/lists/variables`, { name: "score" });
  await page.goto(home);
  for (const [from, to] of [
    ["player", "Player"],
    ["score", "Score"],
  ]) {
    await choose(page, `Actions for ${from}`, "Rename");
    await answer(page, "Rename", { Name: to });
    await expect(button(page, `Actions for ${to}`)).toBeVisible();
  }
});

test("what is being typed in a file that someone renames goes along to the new name", async ({ logIn }) => {
  const owner = await logIn("Owner");
  const { page } = owner;
  const home = `/projects/${await owner.createProject()}`;
  await owner.api("PUT", `${home}/text/rule.prose`, RULE);
  await page.goto(`${home}/text?file=rule.prose`);
  await retype(code(page, "rule.prose"), "fail();");
  await owner.api("PATCH", `${home}/text/rule.prose`, { name: "law.prose" });
  await button(page, "Take my changes there").click();
  await expect(code(page, "law.prose")).toHaveText("fail();");
  await button(page, "Save").click();
  await saved(page);
  expect(await textOf(owner, `${home}/text/law.prose`)).toBe("fail();");
  await expect(link(page, /^rule/)).toHaveCount(0);

  await retype(code(page, "law.prose"), "fail(1);");
  await owner.api("PATCH", `${home}/text/law.prose`, { name: "Law.prose" });
  await button(page, "Take my changes there").click();
  await expect(code(page, "Law.prose")).toHaveText("fail(1);");
  await button(page, "Save").click();
  await saved(page);

  await owner.api("PATCH", `${home}/text/Law.prose`, { name: "code.prose" });
  await expect(code(page, "code.prose")).toHaveText("fail(1);");
});

test("undoing the deletion of a file also brings back what was not saved in it", async ({ logIn }) => {
  const owner = await logIn("Owner");
  const { page } = owner;
  const home = `/projects/${await owner.createProject()}`;
  await owner.api("PUT", `${home}/text/rule.prose`, RULE);
  await page.goto(`${home}/text?file=rule.prose`);
  await retype(code(page, "rule.prose"), "fail();");
  await choose(page, "Actions for rule.prose", "Delete");
  await answer(page, "Delete");
  await button(toast(page), "Undo").click();
  await expect(toast(page)).toContainText("Undone");
  await expect(code(page, "rule.prose")).toHaveText("fail();");
  expect(await textOf(owner, `${home}/text/rule.prose`)).toBe(RULE);
});
