import { block, Editor, expect, numbered, test, withUid } from "./editor";
import { losses, takeBack } from "./pages";
import { stored } from "./stored";
import { PASSWORD } from "./studio";

test("people see one another's selection and drag, and follow one another", async ({ edit, join }) => {
  const me = await edit(numbered(60));
  const other = await join(me);
  await other.click("say2");
  await expect(me.node("say2").locator(".peer-name")).toHaveText("Player 2");
  await other.hold(other.node("say2"), other.place("s1", "then"));
  await expect(me.place("s1", "then").locator(".peer-cargo")).toHaveText("Player 2Say2");
  const color = (locator) => locator.evaluate((element) => getComputedStyle(element).backgroundColor);
  expect(await color(me.node("say2").locator(".peer-name"))).toBe(await color(me.button("Follow Player 2")));
  await other.page.mouse.up();

  await me.button("Follow Player 2").click();
  await other.press("End");
  await expect(me.node("s60")).toBeInViewport();

  const coin = new Editor(other.user, me.project, await me.user.createScript(me.project, "coin", numbered(1)));
  await coin.open();
  await expect(me.page.getByRole("heading", { name: "coin", level: 1 })).toBeVisible();
  await coin.click("say1");
  await me.click("start1");
  await other.open();
  await expect(me.button("Follow Player 2, in player")).toHaveAttribute("aria-pressed", "false");
});

test("remote edits leave my caret, typing, dropdown, scroll position and drag alone", async ({ edit, join }) => {
  const sentences = numbered(40);
  sentences[1].then.push(withUid("move", block("movement.move", "right", 5)));
  const me = await edit(sentences);
  const other = await join(me);

  await me.field("say1", 1).click();
  await me.page.keyboard.type("hlo");
  await me.press("ArrowLeft", "ArrowLeft");
  await other.reads(1, "When I appear, then say hlo");
  await other.drag(other.node("say1"), other.place("s3", "then"));
  await expect(me.node("s3").locator("[data-uid=say1]")).toBeVisible();
  await me.page.keyboard.type("el");
  await other.reads(3, "When I appear, then say 3, say hello");

  await me.field("move", 1).click();
  await other.drag(other.node("move"), other.place("s1", "then"));
  await expect(me.node("s1").locator("[data-uid=move]")).toBeVisible();
  await me.press("ArrowDown", "Enter");
  await other.reads(1, "When I appear, then move Left at speed 5");

  await me.hold(me.node("say2"), me.place("s4", "then"));
  await other.drag(other.node("say2"), other.place("s1", "then"));
  await expect(me.node("s1").locator("[data-uid=say2]")).toBeVisible();
  await me.page.mouse.up();
  await other.reads(4, "When I appear, then say 4, say 2");

  await me.page.mouse.wheel(0, 2000);
  await expect(me.node("s21")).toBeInViewport();
  await me.click("s21");
  const before = await me.node("s21").boundingBox();
  await other.button("Delete sentence 1").click();
  await me.reads(20, "When I appear, then say 21");
  await expect.poll(() => me.node("s21").boundingBox()).toEqual(before);
});

test("undo is mine alone", async ({ edit, join }) => {
  const me = await edit(numbered(1));
  const other = await join(me);
  await me.type("say1", 1, "mine");
  const theirs = await other.add("wb.wbset", other.place("s1", "then"));
  await expect(me.node(theirs)).toBeVisible();
  await me.press("Control+z");
  await expect(other.field("say1", 1)).toHaveValue("1");
  await expect(other.node(theirs)).toBeVisible();
});

test("offline work outlives the tab, and whoever loses something can take it back", async ({ edit, join }) => {
  const me = await edit(numbered(2));
  const other = await join(me);
  await me.goOffline();
  await me.type("say1", 1, "mine");
  const added = await me.add("wb.wbset", me.place("s2", "then"));
  await other.type("say1", 1, "theirs");
  await other.button("Delete sentence 2").click();
  await other.saved();

  await me.page.close();
  await me.user.context.setOffline(false);
  // Another tab sends the work first, and the news of that overtakes this tab's own sync.
  me.page = await me.user.context.newPage();
  let letThrough;
  const gate = new Promise((open) => {
    letThrough = open;
  });
  await me.page.routeWebSocket(/\/sync\//, (socket) => {
    const server = socket.connectToServer();
    socket.onMessage((message) => gate.then(() => server.send(message)));
  });
  await me.page.goto(`/projects/${me.project}/scripts/${me.script}`);
  await me.reads(1, "When I appear, then say mine");
  const sender = await me.user.context.newPage();
  await sender.goto("/");
  await expect.poll(async () => (await stored(sender)).unsent).toBe(0);
  await sender.close();
  letThrough();
  await me.saved();
  await takeBack(me.page, "deleted");
  await expect(other.node(added)).toBeVisible();

  // Chance decides whose value stands.
  const [loser, winner, lost] =
    (await me.field("say1", 1).inputValue()) === "mine" ? [other, me, "theirs"] : [me, other, "mine"];
  await takeBack(loser.page, `your “${lost}” was replaced`);
  await winner.reads(1, `When I appear, then say ${lost}`);
  await expect(losses(loser.page)).toHaveCount(0);
});

test("unsent work is sent on return without opening its script, and a stale copy changes nothing", async ({
  edit,
  join,
}) => {
  const me = await edit(numbered(2));
  const other = await join(me);
  await me.goOffline();
  await me.type("say1", 1, "late");
  await me.page.close();
  await me.user.context.setOffline(false);
  me.page = await me.user.context.newPage();
  await me.page.goto(`/projects/${me.project}`);
  await other.reads(1, "When I appear, then say late");

  await other.type("say1", 1, "newer");
  await other.button("Delete sentence 2").click();
  await other.saved();
  const before = await other.file();
  await me.open();
  await me.reads(1, "When I appear, then say newer");
  expect(await me.file()).toEqual(before);
});

test("the status says Saved only once the server has", async ({ edit, studio }) => {
  const me = await edit(numbered(1));
  await studio.kill();
  await me.type("say1", 1, "later");
  await expect(me.status).toHaveText("Offline");
  await studio.start();
  await me.saved();
  expect(await me.user.prose(me.project, "player")).toContain('"later"');

  let release = () => {};
  await me.page.routeWebSocket(/\/sync\//, (page) => {
    page.connectToServer().onMessage((message) => {
      if (message[0] === 102) release = () => page.send(message);
      else page.send(message);
    });
  });
  await me.open();
  const withoutEcho = release;
  await me.button("Delete sentence 1").click();
  await expect.poll(() => release).not.toBe(withoutEcho);
  await expect(me.status).not.toHaveText("Saved");
  release();
  await me.saved();
});

test("the next person at a computer neither sees nor sends the last one's work", async ({ edit, logIn }) => {
  const first = await edit(numbered(1));
  const second = await logIn("Player 2");
  await first.user.share(first.project, second);
  const logInAs = (username) => first.user.api("POST", "/session", { username, password: PASSWORD });
  await first.goOffline();
  await first.type("say1", 1, "private");
  await logInAs(second.username);
  await first.user.context.setOffline(false);
  await expect(first.page.locator("input[value=private]")).toHaveCount(0);
  await first.open();
  await first.reads(1, "When I appear, then say 1");
  expect(JSON.stringify(await first.file())).not.toContain("private");

  await logInAs(first.user.username);
  await first.open();
  expect(JSON.stringify(await first.file())).toContain("private");
});
