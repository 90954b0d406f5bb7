// People see their storage, and lose nothing when it is full.

import { expect, numbered, test } from "./editor";
import { answer, button, checkPage, choose, dialog, field, link, saved } from "./pages";

test("an edit waits in the browser while the storage is full, and saves once a project is erased", async ({
  edit,
  logIn,
}) => {
  const [editor, admin] = [await edit(numbered(1)), await logIn("Admin", { admin: true })];
  const { user, page } = editor;
  await user.api("PUT", `/projects/${await user.createProject("Old game")}/text/notes.prose`, " ".repeat(500_000));

  await test.step("the admin sees what they use, and lowers their quota", async () => {
    await admin.page.goto("/users");
    await field(admin.page, "Search users").fill(user.username);
    await choose(admin.page, `Actions for ${user.username}`, "Change storage quota");
    await answer(admin.page, "Set quota", { "Quota in MiB": "0.5" });
    await checkPage(admin.page, admin.page.getByText(/iB of 512 KiB/));
  });

  const warning = page.getByRole("alert").filter({ hasText: /not enough room in .* storage/ });
  await editor.type("say1", 1, "no room");
  await expect(warning).toBeVisible();
  await expect(editor.status).toHaveText("Not saved");
  await page.reload();
  await expect(warning).toBeVisible();
  await editor.reads(1, "When I appear, then say no room");

  const other = await user.context.newPage();
  await other.goto("/");
  await checkPage(other, link(other, "Make room on your account page."));
  await link(other, "Make room on your account page.").click();
  const storage = other.getByRole("region", { name: "Storage" });
  await expect(storage.getByRole("listitem").first()).toContainText("Old game");
  await button(storage, "Delete Old game").click();
  await answer(other, "Delete");
  await checkPage(other, button(storage, "Erase Old game for good"));
  await button(storage, "Erase Old game for good").click();
  await answer(other, "Erase for good", { "Type the project’s name to erase it": "Old game" });
  await expect(storage.getByRole("listitem")).toHaveCount(1);

  await expect(editor.status).toHaveText("Saved");
  await expect(warning).toBeHidden();
  expect(JSON.stringify(await editor.file())).toContain("no room");
});

test("the lists say why they are not saved", async ({ logIn }) => {
  const me = await logIn("Me", { admin: true });
  await me.page.goto(`/projects/${await me.createProject()}`);
  await saved(me.page);
  await me.api("PUT", `/users/${me.username}/quota`, { bytes: 0 });
  await button(me.page, "New variable").click();
  await dialog(me.page).getByRole("textbox").fill("score");
  await me.page.keyboard.press("Enter");
  await expect(me.page.getByText("There is not enough room in Me’s storage.")).toBeVisible();
  await me.api("PUT", `/users/${me.username}/quota`, { bytes: null });
  await saved(me.page);
});

test("an owner takes over a project's storage from another", async ({ logIn }) => {
  const [maker, me] = [await logIn("Maker"), await logIn("Me", { viewport: { width: 360, height: 740 } })];
  await maker.share(await maker.createProject(), me, "owner");
  await me.page.goto("/account");
  const storage = me.page.getByRole("region", { name: "Storage" });
  await checkPage(me.page, storage.getByText("It counts towards Maker’s storage."));
  await expect(storage).toContainText("0 KiB of 512 MiB");
  await button(storage, "Take over Coin Cave").click();
  await expect(storage).toContainText(/1\d\d KiB of 512 MiB/);
  expect((await (await maker.api("GET", "/storage")).json()).bytes).toBe(0);
});
