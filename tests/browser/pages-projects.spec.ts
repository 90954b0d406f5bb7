import { readFile } from "node:fs/promises";
import { answer, button, choose, createGame, dialog, field, fill, link, saved, tab, toast, upload } from "./pages";
import { expect, test } from "./studio";

const scriptNames = (page) => page.locator(".script-list a .wide");

test("a project is created, renamed, deleted and restored", async ({ logIn }) => {
  const { page } = await logIn("Owner");
  await page.goto("/");
  await button(page, "New project").click();
  await answer(page, "Create project", { Name: "<b>Cave</b>" });
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("<b>Cave</b>");
  await choose(page, "Project actions", "Rename project");
  await answer(page, "Rename", { Name: "Maze" });
  await choose(page, "Project actions", "Delete project");
  await answer(page, "Delete");
  await expect(page.getByText("No projects yet")).toBeVisible();
  await page.getByText("Deleted projects (1)").click();
  await button(page, "Restore Maze").click();
  await link(page, "Maze").click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Maze");
});

test("scripts are created, opened, renamed, duplicated, reordered, deleted and restored", async ({ logIn }) => {
  const owner = await logIn("Owner");
  const { page } = owner;
  await page.goto((await createGame(owner)).home);
  await button(page, "New script").click();
  await answer(page, "Create script", { Name: "a/b" });
  await expect(dialog(page).getByRole("alert")).toContainText("cannot contain /");
  await answer(page, "Create script", { Name: "coin" });
  await saved(page);
  await button(page, "Back").click();
  await expect(link(page, "coin")).toBeFocused();

  // By keyboard alone: the row's menu, its first item, the dialog, and back.
  for (const key of ["Tab", "Enter", "Home", "Enter"]) await page.keyboard.press(key);
  await page.keyboard.type("gem\n");
  await expect(button(page, "Actions for gem")).toBeFocused();
  await choose(page, "Actions for gem", "Move to the top");
  await expect(scriptNames(page)).toHaveText(["gem", "player", "enemy"]);
  await link(page, /^enemy/).dragTo(link(page, /^player/));
  await expect(scriptNames(page)).toHaveText(["gem", "enemy", "player"]);
  await choose(page, "Actions for gem", "Duplicate");
  await expect(scriptNames(page)).toHaveCount(4);

  await choose(page, "Actions for enemy", "Delete");
  await expect(link(page, /^enemy/)).toBeHidden();
  await page.getByText("Deleted scripts (1)").click();
  await button(page, "Restore enemy").click();
  await link(page, /^enemy/).click();
  await expect(page.locator('[data-uid="told"]')).toBeVisible();
});

test("lists reach other people's dropdowns at once, and after the server was away", async ({ logIn, studio }) => {
  const [owner, editor] = [await logIn("Owner"), await logIn("Editor")];
  const { page } = owner;
  const project = await owner.createProject();
  const then = [{ uid: "play", category: "audio", id: "play_sound", inputs: { 1: "big_ding" } }];
  const script = await owner.createScript(project, "coin", [{ when: [{ category: "events", id: "started" }], then }]);
  await owner.share(project, editor);
  await editor.page.goto(`/projects/${project}/scripts/${script}`);
  await page.goto(`/projects/${project}`);
  const row = link(page, /^coin/);
  await expect(row.getByRole("img", { name: "Here now: Editor" })).toBeVisible();
  await expect(row).toContainText("1 hint");

  const play = editor.page.locator('[data-uid="play"]');
  await button(page, "New sound").click();
  await answer(page, "Add", { Name: "Big ding" });
  await expect(play).toContainText("Big ding");
  await expect(row).not.toContainText("hint");
  await choose(page, "Actions for Big ding", "Delete");
  await answer(page, "Delete");
  await expect(row).toContainText("1 hint");
  await button(toast(page), "Undo").click();
  await expect(row).not.toContainText("hint");

  await studio.kill();
  await choose(page, "Actions for Big ding", "Rename");
  await answer(page, "Rename", { Name: "Bell" });
  await expect(button(page, "Actions for Bell")).toBeVisible();
  await studio.start();
  await expect(play).toContainText("Bell");
});

test("sharing takes effect on open pages, and a viewer is offered nothing that would fail", async ({ logIn }) => {
  const [owner, guest] = [await logIn("Owner"), await logIn("Player")];
  const { page } = owner;
  const { home, playerPage } = await createGame(owner);
  await owner.api("PUT", `${home}/text/rules.stuck`, "R > B;");
  await owner.api("POST", `${home}/releases`, {});
  await page.goto(home);
  await button(page, "Share").click();
  await answer(page, "Add", { Username: "nobody" });
  await expect(dialog(page).getByRole("alert")).toContainText("no user called “nobody”");
  await field(page, "Role").selectOption("Viewer");
  await answer(page, "Add", { Username: guest.username });
  await expect(field(page, "Role of Player")).toHaveValue("viewer");

  const refused = [];
  guest.page.on("response", (response) => response.status() >= 400 && refused.push(response.url()));
  const changing = guest.page.getByRole("button", {
    name: /^(New|Save|Upload|Edit|Make|Promote|Create|Rename)/,
  });
  for (const [path, sign] of [
    [playerPage, "I appear"],
    [`${home}/blocks/wb`, "wbset(self, $1, $2)"],
    [`${home}/text`, "R > B;"],
    [`${home}/releases`, "No note"],
    [home, "enemy"],
  ]) {
    await guest.page.goto(path);
    await expect(guest.page.getByText(sign).first()).toBeVisible();
    if (path === playerPage) await tab(guest.page, "Prose").click();
    await expect(changing).toHaveCount(0);
  }
  expect(refused).toEqual([]);

  await field(page, "Role of Player").selectOption("Editor");
  await answer(page, "Change role");
  await expect(button(guest.page, "New script")).toBeVisible();
  await button(page, "Remove Player").click();
  await answer(page, "Remove");
  await expect(guest.page.getByRole("heading", { name: "This project is not here" })).toBeVisible();

  await fill(page, { Username: guest.username });
  await answer(page, "Add");
  await expect(field(page, "Role of Player")).toBeVisible();
  await guest.page.reload();
  await button(guest.page, "Members").click();
  await answer(guest.page, "Leave");
  await answer(guest.page, "Leave");
  await expect(guest.page.getByText("No projects yet")).toBeVisible();
  await expect(field(page, "Role of Player")).toBeHidden();
});

test("the page says so when the network lets no socket through, but not when the server is away", async ({ logIn }) => {
  const owner = await logIn("Owner");
  const { page } = owner;
  const { playerPage } = await createGame(owner);
  let blocking = true;
  await page.routeWebSocket(/\/api\//, (socket) => {
    return blocking ? socket.close() : socket.connectToServer();
  });
  await page.goto(playerPage);
  const notice = page.getByText("This network blocks WebSockets");
  await expect(notice).toBeVisible();
  await page.route("**/api/**", (route) => route.abort());
  await expect(notice).toBeHidden();
  await page.unroute("**/api/**");
  blocking = false;
  await saved(page);
  await expect(notice).toBeHidden();
});

test("a project goes out as a zip, and comes back as a new one or into another", async ({ logIn }) => {
  const owner = await logIn("Owner");
  const { page } = owner;
  const { home } = await createGame(owner);
  await page.goto(home);
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    choose(page, "Project actions", "Download as a zip"),
  ]);
  expect(download.suggestedFilename()).toBe("Coin Cave.zip");
  const zip = await readFile(await download.path());
  const importZip = () => upload(page, () => choose(page, "Project actions", "Import a zip into it"), "cave.zip", zip);
  await importZip();
  await expect(toast(page)).toContainText("is the same as cave.zip");
  await choose(page, "Actions for enemy", "Delete");
  await expect(scriptNames(page)).toHaveText(["player"]);
  await importZip();
  await expect(dialog(page)).toContainText("Nothing in the zip is new");
  await answer(page, "Use the zip’s versions");
  await expect(scriptNames(page)).toHaveText(["player", "enemy"]);

  const other = await owner.createProject("Other");
  await owner.createScript(other, "player");
  await page.goto(`/projects/${other}`);
  await importZip();
  await expect(dialog(page).getByRole("alert")).toContainText("scripts/player.json");
  await answer(page, "Use the zip’s versions");
  await expect(scriptNames(page)).toHaveText(["player", "enemy"]);
  expect(await owner.prose(other, "player")).toContain("lives");

  await page.goto("/");
  await upload(page, () => button(page, "Import a zip").click(), "notes.zip", "not a zip");
  await expect(toast(page)).toContainText(/not a zip/i);
  await upload(page, () => button(page, "Import a zip").click(), "cave.zip", zip);
  await expect(scriptNames(page)).toHaveText(["player", "enemy"]);
  await expect(page).not.toHaveURL(home);
});
