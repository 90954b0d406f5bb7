// Slips of the hand: a second click, a held key, an arrow on a select, and a click on the wrong button.

import { Editor, middle, numbered } from "./editor";
import { answer, button, choose, createClass, createGame, dialog, field, fill, toast } from "./pages";
import { expect, test } from "./studio";

async function openScript(user, sentences) {
  const project = await user.createProject();
  const editor = new Editor(user, project, await user.createScript(project, "player", numbered(sentences)));
  await editor.open();
  return editor;
}

const list = async (user, path) => (await user.api("GET", path)).json();
const sentences = (page) => page.locator(".sentence");
const deleteButton = (editor, uid) => editor.node(uid).getByRole("button", { name: /^Delete/ });

/** The page answers the first click before the second comes, as it does for a real hand. */
async function doubleClick(target, firstHasWorked) {
  const { mouse } = target.page();
  await target.click();
  await firstHasWorked();
  await mouse.down({ clickCount: 2 });
  await mouse.up({ clickCount: 2 });
}

test("a double click deletes one sentence, while Undo counts every click", async ({ logIn }) => {
  const editor = await openScript(await logIn("Owner"), 4);
  const { page } = editor;
  await doubleClick(deleteButton(editor, "s1"), () => expect(sentences(page)).toHaveCount(3));
  await editor.saved();
  await expect(editor.node("s2")).toBeVisible();
  await deleteButton(editor, "s2").click();
  await expect(sentences(page)).toHaveCount(2);
  await button(page.getByRole("banner"), "Undo").dblclick();
  await expect(sentences(page)).toHaveCount(4);

  await editor.place("s1", "then").dblclick();
  await expect(page.getByRole("combobox", { expanded: true })).toBeFocused();
});

test("a double tap deletes one sentence, in a browser that does not count taps", async ({ logIn }) => {
  const editor = await openScript(await logIn("Owner", { hasTouch: true }), 3);
  const { page } = editor;
  const touch = await page.context().newCDPSession(page);
  const [point, start] = [await middle(deleteButton(editor, "s1")), Date.now() / 1000];
  const tap = async (seconds) => {
    const press = { ...point, button: "left", clickCount: 1, pointerType: "pen", timestamp: start + seconds } as const;
    for (const type of ["mousePressed", "mouseReleased"] as const)
      await touch.send("Input.dispatchMouseEvent", { type, ...press });
  };
  await tap(0);
  await expect(sentences(page)).toHaveCount(2);
  await tap(0.2);
  await editor.saved();
  await expect(sentences(page)).toHaveCount(2);
  await tap(1);
  await expect(sentences(page)).toHaveCount(1);
});

test("a held Delete deletes one sentence", async ({ logIn }) => {
  const editor = await openScript(await logIn("Owner"), 3);
  await editor.click("s1");
  for (let press = 0; press < 3; press++) {
    await editor.page.keyboard.down("Delete");
    await editor.saved();
  }
  await expect(sentences(editor.page)).toHaveCount(2);
});

test("a double click or a held Enter makes one release", async ({ logIn }) => {
  const owner = await logIn("Owner");
  const { page } = owner;
  const { home } = await createGame(owner);
  await page.goto(`${home}/releases`);
  const make = button(page, "Make a release");
  const made = async (number) => {
    await expect(toast(page)).toContainText(`Made release ${number}.`);
    await expect(make).toBeEnabled();
  };
  await doubleClick(make, () => made(1));
  await made(1);
  await field(page, "What is new?").focus();
  await page.keyboard.down("Enter");
  await made(2);
  await page.keyboard.down("Enter");
  await made(2);
  expect(await list(owner, `${home}/releases`)).toHaveLength(2);
});

test("a second Enter neither sends a form again nor answers the question that the first opened", async ({ logIn }) => {
  const teacher = await logIn("Teacher", { admin: true });
  const { page } = teacher;
  const keys = await page.context().newCDPSession(page);
  /** The page goes by the keys' own times, so a slow machine makes no difference. */
  const enterTwice = async (firstHasWorked) => {
    const start = Date.now() / 1000;
    const enter = async (timestamp) => {
      const key = { key: "Enter", windowsVirtualKeyCode: 13, timestamp };
      await keys.send("Input.dispatchKeyEvent", { type: "keyDown", text: "\r", ...key });
      await keys.send("Input.dispatchKeyEvent", { type: "keyUp", ...key });
    };
    await enter(start);
    await firstHasWorked();
    await enter(start + 0.2);
  };
  const { home } = await createGame(teacher);
  await page.goto(`${home}/releases`);
  await field(page, "What is new?").focus();
  const make = button(page, "Make a release");
  await enterTwice(() => expect(toast(page)).toContainText("Made release 1."));
  await expect(make).toBeEnabled();
  expect(await list(teacher, `${home}/releases`)).toHaveLength(1);

  await page.goto(`${(await createClass(teacher, ["Player One"])).home}/students`);
  await button(page, "Actions for Player One").click();
  await expect(page.getByRole("menuitem", { name: "Reset password" })).toBeFocused();
  await enterTwice(() => expect(field(page, "Password")).toBeFocused());
  await expect(button(dialog(page), "Reset password")).toBeEnabled();
  await expect(page.locator(".login-cards")).toBeHidden();
});

test("a double click on “Make a scene” makes one, and no error", async ({ logIn }) => {
  const owner = await logIn("Owner");
  const { page } = owner;
  const home = `/projects/${await owner.createProject()}`;
  await page.goto(home);
  await button(page, "Make a scene").dblclick();
  await expect(page.getByRole("application", { name: "Objects" })).toBeVisible();
  await expect.poll(async () => (await list(owner, home)).data.scenes).toHaveLength(1);
  await expect(toast(page)).toBeHidden();
});

test("a button ignores clicks until its action ends, but not after a file chooser is left", async ({ logIn }) => {
  const { page } = await logIn("Admin", { admin: true });
  const held = [];
  await page.route("**/invites", (route) =>
    route.request().method() === "POST" ? void held.push(route) : route.continue(),
  );
  await page.goto("/account");
  const invite = button(page, "New invitation link");
  await invite.click();
  await invite.click({ force: true });
  await expect(invite).toBeDisabled();
  await expect.poll(() => held).toHaveLength(1);
  await held[0].continue();
  await expect(invite).toBeEnabled();
  await expect(page.getByRole("figure", { name: "invitation link" })).toHaveCount(1);

  await page.goto("/projects");
  const importing = page.getByRole("button", { name: /^Import/ });
  await Promise.all([page.waitForEvent("filechooser"), importing.click()]);
  await expect(importing).toBeEnabled();
});

async function openSharing(logIn, role) {
  const [owner, guest] = [await logIn("Owner"), await logIn("Guest")];
  const project = await owner.createProject();
  await owner.share(project, guest, role);
  await owner.page.goto(`/projects/${project}`);
  await button(owner.page, "Share").click();
  const roleOf = async ({ username }) =>
    (await list(owner, `/projects/${project}/members`)).find((member) => member.username === username)?.role;
  return { page: owner.page, owner, guest, roleOf };
}

test("a key on a role opens its list, and a choice there still asks", async ({ logIn }) => {
  const { page, guest, roleOf } = await openSharing(logIn, "owner");
  const role = field(page, "Role of Guest");
  const isOpen = () => role.evaluate((select) => select.matches(":open"));
  for (const key of ["ArrowDown", "v", "End"]) {
    await role.press(key);
    await expect.poll(isOpen).toBe(true);
    await expect(role).toHaveValue("owner");
    await page.keyboard.press("Escape");
    await expect.poll(isOpen).toBe(false);
  }
  await role.press("ArrowDown");
  await expect.poll(isOpen).toBe(true);
  for (const key of ["ArrowDown", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  await expect(dialog(page)).toContainText("Change the role of Guest?");
  expect(await roleOf(guest)).toBe("owner");
  await answer(page, "Change role");
  expect(await roleOf(guest)).toBe("commenter");
});

test("removing a member, or stepping down as an owner, asks first", async ({ logIn }) => {
  const { page, owner, guest, roleOf } = await openSharing(logIn, "owner");
  await field(page, "Role of Owner").selectOption("viewer");
  await expect(dialog(page)).toContainText("Stop being an owner?");
  await answer(page, "Cancel");
  await button(page, "Remove Guest").click();
  await expect(dialog(page)).toContainText("Remove Guest?");
  expect([await roleOf(owner), await roleOf(guest)]).toEqual(["owner", "owner"]);
  await answer(page, "Remove");
  expect(await roleOf(guest)).toBeUndefined();
});

test("Add leaves a member’s role as it is, and says so", async ({ logIn }) => {
  const { page, guest, roleOf } = await openSharing(logIn, "viewer");
  await fill(page, { Username: guest.username });
  await button(page, "Add").click();
  await expect(page.getByRole("alert")).toContainText("Guest is already a member");
  expect(await roleOf(guest)).toBe("viewer");
});

test("a class asks before it loses a teacher, its code or unprinted cards, and new groups can be undone", async ({
  logIn,
}) => {
  const [teacher, other] = [await logIn("Teacher", { admin: true }), await logIn("Colleague", { admin: true })];
  const { page } = teacher;
  const { home, assignment } = await createClass(teacher, ["Player One"]);
  await teacher.api("PUT", `${home}/teachers/${other.username}`);
  await page.goto(`${home}/students`);
  await choose(page, "Actions for Colleague", "Remove from class");
  await expect(dialog(page)).toContainText("Remove Colleague?");
  expect((await list(teacher, home)).teachers).toHaveLength(2);
  await answer(page, "Remove");
  expect((await list(teacher, home)).teachers).toHaveLength(1);

  const { code } = await list(teacher, home);
  await button(page, "Change the code").click();
  await answer(page, "Cancel");
  expect((await list(teacher, home)).code).toBe(code);

  await button(page, "Add students").click();
  await fill(page, { Names: "Player Two" });
  await button(page, "Add 1 student").click();
  await button(page, "Done").click();
  await answer(page, "Put them away");
  await expect(page.locator(".login-cards")).toBeHidden();

  await page.goto(`${assignment}/setup`);
  const pair = page.getByText(/^Player \w+, Player \w+$/);
  await choose(page, "Make groups", "Random pairs");
  await expect(pair).toBeVisible();
  await choose(page, "Make groups", "Everyone alone");
  await expect(toast(page)).toContainText("works alone");
  await button(toast(page), "Undo").click();
  await expect(pair).toBeVisible();
});
