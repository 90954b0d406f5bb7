import { answer, button, checkPage, choose, createClass, dialog, field, fill, toast } from "./pages";
import { PASSWORD } from "./server";
import { expect, test, type User } from "./studio";

async function openMenu(admin: User, { username }: User, item: string) {
  await admin.page.goto("/users");
  await admin.page.getByRole("searchbox").fill(username);
  await expect(admin.page.getByRole("button", { name: /^Actions for/ })).toHaveCount(1);
  await choose(admin.page, `Actions for ${username}`, item);
}

test("an admin erases an account as the preview shows, and looks again if that has changed", async ({ logIn }) => {
  const [admin, leaver, ann] = [await logIn("Admin", { admin: true }), await logIn("Leaver"), await logIn("Ann")];
  const { page } = admin;
  await admin.api("PATCH", `/users/${leaver.username}`, { teacher: true });
  await createClass(leaver, ["Pupil of the leaver"]);
  const [shared, diary] = [await leaver.createProject("Team game"), await leaver.createProject("Diary")];
  await leaver.share(shared, ann);
  await leaver.api("POST", `/projects/${shared}/tokens`, { name: "Leaver’s nightly" });

  await openMenu(admin, leaver, "Erase");
  const [gone, kept] = ["Deleted for good", "Kept for others"].map((name) => page.getByRole("region", { name }));
  await expect(gone).toContainText("Diary");
  await expect(kept.getByRole("listitem")).toHaveText([
    /Year 7.*Passes to Admin/,
    /Team game.*Passes to Ann/,
    /Goes on working/,
  ]);
  await fill(page, { "Teacher who takes over": ann.username });
  await expect(dialog(page)).toContainText("There is no other teacher called");
  await fill(page, { "Teacher who takes over": admin.username });
  await expect(kept).toContainText("Passes to Admin");
  await checkPage(page, kept);

  await leaver.share(diary, ann, "viewer");
  await answer(page, "Erase for good", { [`Type ${leaver.username} to be sure`]: leaver.username });
  await expect(dialog(page).getByRole("alert")).toContainText("nothing was erased");
  await expect(kept).toContainText("Diary");
  await answer(page, "Erase for good");
  await expect(toast(page)).toContainText("Erased Leaver.");
  await expect(page.getByText("Nobody has that name")).toBeVisible();

  await ann.page.goto(`/projects/${shared}/releases`);
  await expect(ann.page.getByRole("region", { name: "Build tokens" })).toContainText("by an erased account");
});

test("a stale page does nothing to a newcomer who has an erased account's username", async ({ logIn, studio }) => {
  const [admin, leaver] = [await logIn("Admin", { admin: true }), await logIn("Leaver")];
  await openMenu(admin, leaver, "Make an admin");
  const erase = `/users/${leaver.username}/erase`;
  await admin.api("POST", erase, { tag: (await (await admin.api("GET", erase)).json()).tag });
  await studio.command(["user", "add", leaver.username], PASSWORD);
  await answer(admin.page, "Make an admin");
  await expect(dialog(admin.page).getByRole("alert")).toContainText("There is no such account any more.");
});

test("an admin hands over a disabled person's project, and revokes their build token", async ({ logIn }) => {
  const [admin, leaver, heir] = [await logIn("Admin", { admin: true }), await logIn("Absent"), await logIn("Heir")];
  const { page } = admin;
  const project = await leaver.createProject("Team game");
  await leaver.createProject("Diary");
  await leaver.api("POST", `/projects/${project}/tokens`, { name: "Nightly" });
  await openMenu(admin, leaver, "Hand over their work");
  await expect(toast(page)).toContainText("disable the account first");

  await choose(page, `Actions for ${leaver.username}`, "Disable");
  await answer(page, "Disable");
  await choose(page, `Actions for ${leaver.username}`, "Hand over their work");
  await field(page, "Diary Project").uncheck();
  await checkPage(page, dialog(page));
  await answer(page, "Hand over", { "Hand over to": heir.username });
  await expect(toast(page)).toContainText("Handed over");
  expect(await (await heir.api("GET", "/projects")).json()).toMatchObject([{ name: "Team game", role: "owner" }]);

  const tokens = page.getByRole("region", { name: "Build tokens" });
  await expect(tokens).toContainText(`by Absent (${leaver.username})`);
  await checkPage(page, tokens);
  await button(tokens, "Revoke Nightly").click();
  await answer(page, "Revoke");
  await expect(tokens).toBeHidden();
});

test("an invitation is listed with its maker, and stops working when it is revoked", async ({ logIn, page: guest }) => {
  const { page } = await logIn("Inviter", { admin: true });
  await page.goto("/account");
  await fill(page, { "Who is it for?": "Ada" });
  await button(page, "New invitation link").click();
  const link = page.getByRole("figure", { name: "invitation link" });
  const address = await link.locator("code").innerText();
  await expect(page.getByRole("listitem").filter({ has: button(page, "Revoke Ada") })).toContainText("by Inviter");
  await checkPage(page, link);
  await button(page, "Revoke Ada").click();
  await answer(page, "Revoke");
  await expect(link).toBeHidden();
  await guest.goto(address);
  await expect(guest.getByRole("alert")).toContainText("Ask for a new one");
});
