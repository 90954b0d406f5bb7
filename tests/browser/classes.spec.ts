import { readFile } from "node:fs/promises";
import type { Page } from "@playwright/test";
import { block, Editor } from "./editor";
import { SOLUTION } from "./lesson";
import {
  answer,
  button,
  checkPage,
  choose,
  code,
  dialog,
  field,
  fill,
  link,
  logInByForm,
  retype,
  saved,
  tab,
  toast,
  upload,
} from "./pages";
import { expect, PASSWORD, test, type User } from "./studio";

const ROSTER = "\u{feff}Year 7;;\r\n;;\r\nSurname;First name;Form\r\nOne;Player;7B\r\nTwo;Player;7B\r\n";

const tile = (page: Page, name: string) => page.locator(".tile").filter({ hasText: name });
const passed = (within, count: number) => within.getByRole("img", { name: `${count} of 6 checks passed` });

async function loggedOut(user: User) {
  await user.api("DELETE", "/session");
  return user;
}

/** Presses Start, and gives the editor that opens. */
async function start(student: User) {
  await button(student.page, "Start Coin Dash").click();
  await saved(student.page);
  const [, , project, , script] = new URL(student.page.url()).pathname.split("/");
  return new Editor(student, project, script);
}

const write = (student: User, project: string, sentences: unknown[]) =>
  student.api("PUT", `/projects/${project}/scripts/player.json`, { format: 1, sentences }, { "If-Match": "*" });

test("a teacher and three students get through a whole lesson, from the roster to the results", async ({ logIn }) => {
  test.slow();
  const [teacher, one, two, three] = await Promise.all([1, 2, 3, 4].map(() => logIn("Guest").then(loggedOut)));
  const { page } = teacher;

  await test.step("an admin invites the teacher, who makes a class from a roster", async () => {
    const admin = await logIn("Admin", { admin: true });
    await admin.page.goto("/account");
    await admin.page.getByLabel("Invite a teacher").check();
    await button(admin.page, "New invitation link").click();
    await page.goto(await admin.page.getByRole("figure", { name: "invitation link" }).locator("code").innerText());
    await admin.page.close();
    await fill(page, { "Your name": "Teacher", Username: `teacher.${teacher.username}`, Password: PASSWORD });
    await button(page, "Create account").click();
    await button(page, "New class").click();
    await answer(page, "Create class", { Name: "7B Computing" });
    await button(page, "Add students").click();
    await fill(page, { Names: "Player One\nPlayer Two\nPlayer One" });
    await expect(dialog(page).getByText("more than once")).toContainText("“Player One”.");
    await upload(page, () => button(page, "Choose a CSV file").click(), "roster.csv", ROSTER);
    await button(page, "Add 2 students").click();
    await expect(page.locator(".login-cards > li")).toHaveCount(2);
    await link(page, "Assignments").click();
    await link(page, "Students").click();
    await page.emulateMedia({ media: "print" });
    await expect(page.locator(".login-cards")).toBeVisible();
    await expect(page.getByRole("banner")).toBeHidden();
    await page.emulateMedia({ media: "screen" });
  });

  await test.step("two log in with their cards, and one joins by the link", async () => {
    for (const [index, student] of [one, two].entries()) {
      const [, username, password] = await page.locator(".login-cards > li").nth(index).locator("dd").allInnerTexts();
      await student.page.goto("/");
      await logInByForm(student.page, username, password);
    }
    await three.page.goto(await page.getByRole("figure", { name: "link to join" }).locator("code").innerText());
    await fill(three.page, { "Your name": "=1+1", Username: `three.${three.username}`, Password: PASSWORD });
    await button(three.page, "Join the class").click();
    await expect(page.getByText("3 students")).toBeVisible();
  });

  await link(page, "Assignments").click();
  await button(page, "New assignment").click();
  await expect(field(dialog(page), "Name")).toHaveValue("Coin Dash");
  await dialog(page).getByLabel("Hide it from students").check();
  await answer(page, "Set assignment");
  await button(page, "Show it to students").click();
  await link(page, "Wall").click();
  await expect(tile(page, "Player One")).toContainText("Not started");
  const [first, second] = [await start(one), await start(two)];

  await test.step("a student follows the instructions, and sees a check pass", async () => {
    await expect(one.page.getByRole("region", { name: "Instructions" })).toContainText("Pick up coins");
    await expect(passed(one.page, 1)).toBeVisible();
    await expect(one.page.getByText("Holding the left key should move the player left.")).toBeVisible();
    await expect(await first.template("functions.code")).toHaveCount(0);
    await first.button(/Add New Sentence/i).click();
    const sentence = await first.sentence(3).getAttribute("data-uid");
    await first.add("events.bumped", first.place(sentence, "when"));
    const remove = await first.add("objects.remove", first.place(sentence, "then"));
    await one.page.getByText("A coin disappears when it is touched").click();
    await expect(one.page.getByText("Remove “it”, not “me”.")).toBeVisible();
    await first.field(remove, 1).click();
    await first.option("it").click();
    await expect(passed(one.page, 2)).toBeVisible();
    await expect(passed(tile(page, "Player One"), 2)).toBeVisible();
    await expect(tile(page, "Player One")).toContainText("I bump into Coin");
    await expect(page.getByRole("list", { name: "The class" })).toContainText("2 of 3 online");
    await write(one, first.project, SOLUTION);
    await expect(one.page.getByText("All checks pass!")).toBeVisible();
    await expect(page.locator(".standing")).toContainText("1 Five coins win the game");
  });

  await test.step("another is stuck, and the teacher watches, joins in and steps on", async () => {
    await write(two, second.project, [{ then: [{ uid: "move", ...block("movement.move", "right", "fast") }] }]);
    await button(two.page, "Raise hand").click();
    await expect(tile(page, "Player Two")).toContainText("1 error");
    await link(page.getByRole("region", { name: "Raised hands" }), "Player Two").click();
    await expect(page.getByText("Comment only")).toBeVisible();
    await button(page, "Join in").click();
    await new Editor(teacher, second.project, second.script).type("move", 2, "4");
    await expect(second.field("move", 2)).toHaveValue("4");
    await button(page, "Lower hand").click();
    await expect(button(two.page, "Raise hand")).toBeVisible();
    await page.keyboard.press("]");
    await expect(page.getByRole("navigation", { name: "Students" })).toHaveText("Player One");
    await expect(passed(page, 6)).toBeVisible();
    await link(page, "Wall").click();
  });

  await test.step("the teacher pauses every game", async () => {
    const notices = one.page.getByText("Your teacher has paused the games.");
    await button(one.page, "Play").click();
    await button(page, "Pause all games").click();
    await expect(notices).toHaveCount(2);
    await button(page, "Resume all games").click();
    await expect(notices).toHaveCount(0);
    await button(one.page, "Stop").click();
    await tab(one.page, "Task").click();
  });

  await test.step("work is handed in, marked and returned", async () => {
    await button(one.page, "Hand in").click();
    await answer(one.page, "Hand in");
    await expect(tile(page, "Player One")).toContainText("Handed in");
    await write(one, first.project, []);
    await link(page, "Marks").click();
    await expect(passed(page.getByRole("row", { name: "Player One" }), 6)).toBeVisible();
    await button(page, "Open the work of Player One").click();
    await expect(page.getByText("This is what was handed in")).toBeVisible();
    await expect(passed(page, 6)).toBeVisible();
    await fill(page, { Mark: "A", Feedback: "Every step works." });
    await page.reload();
    await button(page, "Return to student").click();
    await expect(one.page.locator(".feedback")).toContainText("Every step works.");
    await teacher.api("POST", `/scripts/${page.url().split("/").at(-1)}/threads`, { text: "Neat." });
    await one.page.reload();
    await expect(one.page.locator(".hand-ins")).toContainText("1 new comment");
    await link(page, "Marks").click();
  });

  await test.step("the gallery lets a classmate play, and no more", async () => {
    await write(one, first.project, [{ then: [block("text.show_value", "Made by", "One")] }]);
    await link(page, "Gallery").click();
    await button(page, "Open the gallery to students").click();
    await link(two.page, "Play the class’s games").click();
    await button(two.page, "Play the game of Player One").click();
    await expect(dialog(two.page)).toContainText("Made by");
  });
  await two.page.goto(`/projects/${first.project}`);
  await expect(two.page.getByText("This project is not here")).toBeVisible();

  await link(page, "Marks").click();
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Download results").click()]);
  const [header, ...rows] = (await readFile(await download.path(), "utf8")).trim().split("\r\n");
  expect(header).toContain("Checks passed,The player moves in all four directions,");
  expect(rows).toEqual([
    expect.stringMatching(/^'=1\+1,three[^,]+,,,not started,{12}$/),
    expect.stringMatching(/^Player One,[^,]+,,100%,returned,[-\d: ]{19},no,A,Every step works\.,0,6(,pass){6}$/),
    expect.stringMatching(/^Player Two,[^,]+,,100%,working,,,,,0,1(,fail){5},pass$/),
  ]);
});

test("a teacher's mute silences a game in a student's own project", async ({ logIn }) => {
  const [teacher, student] = [await logIn("Teacher", { admin: true }), await logIn("Player")];
  const group = await (await teacher.api("POST", "/classes", { name: "7B" })).json();
  await student.api("POST", "/classes/join", { code: group.code });
  const project = await student.createProject();
  await student.api("POST", `/projects/${project}/lists/music`, { name: "Tune" });
  const script = await student.createScript(project, "player", [
    { when: [block("events.started")], then: [block("audio.play_music", "tune")] },
  ]);
  // All that a game plays goes through one gain.
  await student.context.addInitScript(() => {
    globalThis.GainNode = class extends GainNode {
      constructor(context, options) {
        super(context, options);
        globalThis.speaker = this;
      }
    };
  });
  const volume = () => student.page.evaluate(() => globalThis.speaker?.gain.value);
  await new Editor(student, project, script).open();
  await button(student.page, "Play").click();
  await expect.poll(volume).toBe(1);
  await teacher.api("PATCH", `/classes/${group.id}`, { muted: true });
  await expect.poll(volume).toBe(0);
  await expect(button(student.page, "Turn the sound off")).toBeDisabled();
  await teacher.api("PATCH", `/classes/${group.id}`, { muted: false });
  await expect.poll(volume).toBe(1);

  // A pause is not escaped by cutting the network and starting afresh.
  await teacher.api("PATCH", `/classes/${group.id}`, { paused: true });
  await expect(button(student.page, "Carry on")).toBeDisabled();
  await student.context.setOffline(true);
  await button(student.page, "Stop").click();
  await button(student.page, "Play").click();
  await expect(student.page.getByText("Your teacher has paused the games.")).toBeVisible();
  await expect(student.page.getByRole("slider", { name: "Rewind" })).toHaveAttribute("min", "0");
  await teacher.api("PATCH", `/classes/${group.id}`, { paused: false });
  await student.context.setOffline(false);
  await expect(button(student.page, "Pause")).toBeEnabled();
});

const LOOKS = {
  "light, on a laptop": { colorScheme: "light" },
  "dark, on a tablet": { colorScheme: "dark", viewport: { width: 768, height: 1024 } },
} as const;

for (const [name, look] of Object.entries(LOOKS)) {
  test(`setting up an assignment works, and each page of a class fits and passes axe: ${name}`, async ({ logIn }) => {
    test.slow();
    const [teacher, student] = [await logIn("Teacher", { ...look, admin: true }), await logIn("Player", look)];
    const { page } = teacher;
    const post = async (user: User, path: string, data = {}) => (await user.api("POST", path, data)).json();
    const visit = async (control, sign) => {
      await control.click();
      await checkPage(control.page(), sign);
    };
    const group = await post(teacher, "/classes", { name: "7B Computing" });
    const { id } = await post(teacher, `/classes/${group.id}/assignments`, { lesson: "coin-dash", due_at: 1 });

    await student.page.goto(`/classes/join#${group.code}`);
    await checkPage(student.page, button(student.page, "Join as Player"));
    await visit(button(student.page, "Join as Player"), button(student.page, "Start Coin Dash"));
    const { project } = await start(student);
    if (await tab(student.page, "Task").isHidden()) await button(student.page, "Side panel").click();
    await button(student.page, "Raise hand").click();
    await expect(button(student.page, "Lower hand")).toBeVisible();
    await post(student, `/assignments/${id}/hand-in`);
    await teacher.api("PUT", `/assignments/${id}/students/${student.username}/feedback`, { mark: "B" });
    await checkPage(student.page, student.page.locator(".feedback"));
    await student.page.close();

    await page.goto("/classes");
    await checkPage(page, link(page, "7B Computing"));
    await link(page, "7B Computing").click();
    await link(page, "Students").click();
    await button(page, "Add students").click();
    await upload(
      page,
      () => button(page, "Choose a CSV file").click(),
      "list.csv",
      Buffer.from("Zoë One\nPlayer Two", "latin1"),
    );
    await field(page, "Where was this file saved?").selectOption("windows-1252");
    await checkPage(page, dialog(page).getByText("Zoë One"));
    await visit(button(page, "Add 2 students"), button(page, "Print the cards"));
    await visit(link(page, "Assignments"), link(page, "Coin Dash"));
    await visit(link(page, "Coin Dash"), passed(page, 1));
    await visit(link(page, "Marks"), page.getByText("Late"));
    await visit(link(page, "Gallery"), button(page, "Play the game of Player"));
    await visit(link(page, "Set-up"), page.getByText("Five coins win the game"));

    await choose(page, "Make groups", "Random pairs");
    await expect(page.getByRole("region", { name: "Groups" })).toContainText("Player Two, Zoë One");
    await visit(button(page, "Choose blocks"), field(page, "Every block"));
    await field(dialog(page), "Every block").check();
    await answer(page, "Save palette");
    await expect(page.getByText("Students get every block.")).toBeVisible();

    await button(page, "Write in text").click();
    await retype(code(page, "The check’s text"), "rnu(60);");
    await answer(page, "Save check", { Name: "Runs" });
    await checkPage(page, dialog(page).getByText("A check cannot call “rnu”."));
    await retype(code(page, "The check’s text"), "run(60);");
    await answer(page, "Save check");
    for (let index = 1; index < 8; index++) {
      await button(page, "Add a ready check").click();
      await field(page, "What to check").selectOption({ index });
      for (const typed of await dialog(page).locator("input").all()) await typed.fill("2");
      await answer(page, "Add check");
      await expect(page.getByRole("dialog")).toHaveCount(0);
    }
    const outcomes = await (await teacher.api("GET", `/projects/${project}/checks`)).json();
    expect(outcomes.slice(6).map(({ passed }) => passed)).toEqual([true, false, true, true, true, false, false, false]);

    await button(page, "Write in blocks").click();
    await saved(page);
    await checkPage(page, await new Editor(teacher, "", "").template("checks.expect"));
    await page.goto(`/assignments/${id}`);
    await visit(link(page.locator(".tile.raised"), "Player"), button(page, "Join in"));

    await page.goto(`/classes/${group.id}`);
    await button(page, "New assignment").click();
    await field(page, "Start from").selectOption({ label: "As set for 7B Computing: Coin Dash" });
    await answer(page, "Set assignment", { Name: "Again" });
    await expect(page.locator(".standing > li")).toHaveCount(14);

    await page.goto(`/classes/${group.id}/students`);
    await choose(page, "Actions for Player Two", "Erase their data");
    const username = await page.getByRole("listitem").filter({ hasText: "Player Two" }).locator("small").innerText();
    await expect(page.getByRole("region", { name: "Kept for others" })).toContainText("Work in 7B Computing");
    await answer(page, "Erase for good", { [`Type ${username} to be sure`]: username });
    await expect(toast(page)).toContainText("Erased Player Two.");
    await choose(page, "Class actions", "Archive class");
    await choose(page, "Class actions", "Erase class");
    await answer(page, "Erase for good", { "Type the class’s name to be sure": "7B Computing" });
    await expect(page.getByText("No classes yet")).toBeVisible();
  });
}
