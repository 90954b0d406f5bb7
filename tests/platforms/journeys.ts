import { expect } from "@playwright/test";
import { Key } from "selenium-webdriver";
import { block, numbered, withUid } from "../browser/editor";
import { PASSWORD } from "../browser/server";
import { control, type Person, test } from "./person";

const node = (uid: string) => `[data-uid="${uid}"]`;
const slot = (uid: string, number: number) => `[data-stop="${uid}|${number}"]`;
const sentence = (number: number) => `.sentence[aria-label^="Sentence ${number}. "]`;
const GAME = "[role=application][aria-label=Game]";
const GROUND = "[role=application][aria-label=Objects]";

const saved = (person: Person) => person.sees("Saved", ".save-status b");

const reads = (person: Person, number: number, words: string) =>
  expect.poll(() => person.read(sentence(number), "aria-label")).toBe(`Sentence ${number}. ${words}`);

/** Opens the script `player` of a new project. */
async function edit(person: Person, sentences: unknown[] = []) {
  const home = `/projects/${(await person.api("POST", "/projects", { name: "Cave" })).id}`;
  const { id } = await person.api("PUT", `${home}/scripts/player.json`, { format: 1, sentences });
  const path = `${home}/scripts/${id}`;
  await person.visit(path);
  await saved(person);
  return { home, path, prose: () => person.api("GET", `${home}/scripts/player.prose`) };
}

async function enter(person: Person, field: string, text: string) {
  await person.click(field);
  await person.type(`${text}\n`);
}

async function dragIn(person: Person, kind: string, uid: string, row: string) {
  await person.fill({ "Search blocks": kind });
  await person.drag(`[data-template="${kind}"]`, `[data-target="${uid}|${row}|"]`);
}

test("log in, make a project, drag a sentence together, and log out", async ({ arrive }) => {
  const ada = await arrive("Ada");
  await ada.fill({ Username: ada.username, Password: PASSWORD });
  await ada.screenshot("log-in");
  await ada.type("\n");
  await ada.click(control("New project"));
  await ada.fill({ Name: "Cave" });
  await ada.screenshot("new-project");
  await ada.click(control("Create project"), control("New script"));
  await ada.fill({ Name: "player\n" });
  await saved(ada);
  await ada.click(control("Add New Sentence"));
  const uid = await ada.read(sentence(1), "data-uid");
  await dragIn(ada, "events.started", uid, "when");
  await dragIn(ada, "text.say", uid, "then");
  await enter(ada, '[data-row="then"] input', "Hello");
  await reads(ada, 1, "When I appear, then say Hello");
  await saved(ada);
  await ada.reload();
  await reads(ada, 1, "When I appear, then say Hello");
  await ada.screenshot("editor");
  await ada.visit("/");
  await ada.click(control("Ada: account"), control("Log out"));
  await ada.sees("Username");
});

test("write a sentence by keyboard, undo and redo", async ({ logIn }) => {
  const ada = await logIn("Ada");
  await edit(ada);
  await ada.click(control("Add New Sentence"));
  await ada.type("told\nhit\n", Key.ARROW_DOWN, "set\nlives\n");
  await ada.shortcut(Key.RETURN);
  await ada.type("-\n5\n2\n");
  await reads(ada, 1, "When told hit, then set lives to 5 minus 2");
  await ada.click(".canvas .block");
  await ada.type(Key.DELETE);
  await ada.misses('[data-row="when"] .block');
  await ada.shortcut("z");
  await reads(ada, 1, "When told hit, then set lives to 5 minus 2");
  await ada.shortcut("y");
  await ada.misses('[data-row="when"] .block');
});

test("dropdowns, completions and menus, on a tablet's screen", async ({ logIn }) => {
  const ada = await logIn("Ada");
  await ada.driver.manage().window().setRect({ width: 768, height: 1024 });
  const then = [
    withUid("move", block("movement.move", "right", 5)),
    block("wb.wbset", "lives", 3),
    withUid("set", block("wb.wbset", "x", 1)),
  ];
  const { home } = await edit(ada, [{ uid: "s1", when: [block("events.started")], then }]);
  await ada.click(slot("move", 1));
  await ada.sees("Left", ".popup");
  await ada.screenshot("dropdown");
  await ada.click(control("Left"), slot("set", 1));
  await ada.type("li");
  await ada.click(control("lives"), '[data-target="s1|then|"]');
  await ada.type("say");
  await ada.screenshot("finder");
  await ada.type("\nHi\n");
  await ada.click(control("More for sentence 1"));
  await ada.sees("Duplicate", ".popup");
  await ada.screenshot("sentence-menu");
  await ada.click(["[role=option]", "Duplicate"]);
  await reads(ada, 2, "When I appear, then move Left at speed 5, set lives to 3, set lives to 1, say Hi");
  await saved(ada);

  await ada.visit(home);
  await ada.click(control("Project actions"));
  await ada.sees("Rename", "[role=menu]");
  await ada.screenshot("project-menu");
  await ada.click(control("Rename project"));
  await ada.fill({ Name: "Maze\n" });
  await ada.sees("Maze", "h1");
  await ada.click(control("Actions for player"));
  await ada.type(Key.ARROW_DOWN, Key.ESCAPE);
  await ada.misses("[role=menu]");
  await ada.type("\n", Key.HOME, "\n");
  await ada.fill({ Name: "hero\n" });
  await ada.sees("hero", ".script-list");
});

test("copy, cut and paste", async ({ logIn }) => {
  const ada = await logIn("Ada");
  await edit(ada, numbered(3));
  await ada.click(node("say1"));
  await ada.shortcut("c");
  await ada.click(node("say2"));
  await ada.shortcut("v");
  await reads(ada, 2, "When I appear, then say 2, say 1");
  await ada.click(node("say3"));
  await ada.shortcut("x");
  await ada.misses(`.canvas ${node("say3")}`);
  await ada.click(node("say1"));
  await ada.shortcut("v");
  await reads(ada, 1, "When I appear, then say 1, say 3");
  await ada.click(control("Undo"));
  await reads(ada, 1, "When I appear, then say 1");

  // The system's clipboard has it too.
  await ada.click(["input", "Search blocks"]);
  await ada.shortcut("v");
  await expect.poll(() => ada.read(["input", "Search blocks"], "value")).toContain('"say"');
});

test("two people edit, and one of them goes offline and reloads", async ({ logIn }) => {
  const [ada, ben] = [await logIn("Ada"), await logIn("Ben")];
  const { home, path, prose } = await edit(ada, numbered(2));
  await ada.api("PUT", `${home}/members/${ben.username}`, { role: "editor" });
  await ben.visit(path);
  await enter(ben, slot("say2", 1), "together");
  await reads(ada, 2, "When I appear, then say together");
  await ada.screenshot("together");

  ben.network.pass("nothing");
  await ben.sees("Offline", ".save-status b");
  await enter(ben, slot("say2", 1), "alone");
  await enter(ada, slot("say1", 1), "meanwhile");
  await saved(ada);
  ben.network.pass("pages");
  await ben.reload();
  await reads(ben, 2, "When I appear, then say alone");
  expect(await prose()).not.toContain("alone");
  await ben.screenshot("offline");

  ben.network.pass("all");
  await reads(ada, 2, "When I appear, then say alone");
  await reads(ben, 1, "When I appear, then say meanwhile");
  await saved(ben);
});

test("edit the Prose, whose editor could not be fetched at first", async ({ logIn }) => {
  const ada = await logIn("Ada");
  await edit(ada, numbered(1));
  await ada.click(control("Prose"));
  await ada.sees('say(self, "1");');
  ada.network.pass("nothing");
  await ada.click(control("Edit text"));
  await ada.sees("This part did not load");
  ada.network.pass("all");
  await ada.click([".cm-line", 'say(self, "1");']);
  await ada.type(Key.END, '\nsay(self, "typed");');
  await ada.screenshot("typing");
  await saved(ada);
  await ada.click(control("Apply"));
  await reads(ada, 1, "When I appear, then say 1, say typed");
});

test("make a scene, and win its game", async ({ logIn }) => {
  const ada = await logIn("Ada");
  const { home } = await edit(ada, [
    { when: [block("events.started")], then: [block("text.say", "Ready")] },
    { when: [block("events.key_held", "right")], then: [block("objects.end_game", "win")] },
  ]);
  await ada.visit(`${home}/scenes`);
  await ada.click(control("Make a scene"));
  await ada.drag(control("Add Coin"), GROUND);
  await ada.fill({ X: "3\n" });
  await ada.click(control("Add a script"), control("player"));
  await saved(ada);
  await ada.screenshot("scene");
  await ada.reload();
  await expect.poll(() => ada.read(["input", "X"], "value")).toBe("3");

  await ada.click(control("Play"));
  await ada.sees("Ready", ".game-speech");
  await ada.click(GAME);
  await ada.driver.actions().keyDown(Key.ARROW_RIGHT).perform();
  await ada.sees("You win!");
});

test("an example game is drawn, and moves", async ({ logIn }) => {
  const ada = await logIn("Ada");
  const { id } = await ada.api("POST", "/examples/coin-cave/copies", { name: "Coin Cave" });
  await ada.visit(`/projects/${id}`);
  await ada.sees("Coin Cave", "h1");
  await ada.screenshot("project");
  await ada.click(control("Play"), GAME);
  const picture = () =>
    ada.with(".stage-frame > canvas", (canvas) => ada.driver.executeScript((it) => it.toDataURL(), canvas));
  const pictures = new Set();
  await ada.driver.actions().keyDown(Key.ARROW_RIGHT).perform();
  await expect.poll(async () => pictures.add(await picture()).size, { intervals: [50] }).toBeGreaterThan(3);
});

test("a project's pages fit a tablet, in the dark theme", async ({ logIn }) => {
  const ada = await logIn("Ada");
  await ada.driver.manage().window().setRect({ width: 810, height: 1080 });
  await ada.driver.executeScript(() => localStorage.setItem("prose:theme", "dark"));
  const { id } = await ada.api("POST", "/examples/lava-leap/copies", { name: "Lava Leap" });
  await ada.visit(`/projects/${id}`);
  for (const page of ["Scenes", "Blocks", "Text", "History", "Releases", "Project"]) {
    await ada.click(["nav a", page]);
    await ada.sees(page, "nav [aria-current]");
    await ada.misses(".loading");
    await ada.screenshot(page);
    expect(await ada.driver.executeScript(() => document.documentElement.scrollWidth - innerWidth)).toBeLessThan(1);
  }
  await ada.click(".script-list a");
  await saved(ada);
});

test("a student joins a class and hands in, and the teacher sees it", async ({ logIn, arrive }) => {
  const [teacher, student] = [await logIn("Teacher", { admin: true }), await arrive("Student")];
  const group = await teacher.api("POST", "/classes", { name: "7B" });
  const { id } = await teacher.api("POST", `/classes/${group.id}/assignments`, { lesson: "coin-dash" });
  await teacher.visit(`/assignments/${id}`);

  await student.visit(`/classes/join#${group.code}`);
  await student.fill({ "Your name": "Player One", Username: `new.${student.username}`, Password: PASSWORD });
  await student.click(control("Join the class"), control("Start Coin Dash"));
  await saved(student);
  await student.click(control("Hand in"), "dialog [type=submit]");
  await teacher.sees("Handed in", ".tile");
});
