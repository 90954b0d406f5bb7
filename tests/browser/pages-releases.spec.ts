import { exec } from "node:child_process";
import { mkdir, readFile } from "node:fs/promises";
import { promisify } from "node:util";
import { block } from "./editor";
import { answer, button, createGame, field, fill, link, toast } from "./pages";
import { expect, test } from "./studio";

test("a release is made, promoted and rolled back, and the copied command fetches it", async ({ logIn }, info) => {
  const owner = await logIn("Owner", { permissions: ["clipboard-read"] });
  const { page } = owner;
  const { project, home } = await createGame(owner);
  await page.goto(`${home}/releases`);
  const release = async (number) => {
    await fill(page, { "What is new?": `Note ${number}` });
    await button(page, "Make a release").click();
    await button(page, `Promote release ${number}`).click();
    await answer(page, "Promote", { Channel: "stable" });
    await expect(toast(page)).toContainText(`“stable” now has release ${number}`);
  };
  await release(1);
  await owner.createScript(project, "coin");
  await release(2);

  await fill(page, { "What is it for?": "Build" });
  await button(page, "Create token").click();
  await expect(page.getByText("hold the token that you just made")).toBeVisible();
  await field(page, "Channel").selectOption("stable");
  await field(page, "System").selectOption("posix");
  await button(page, "Copy curl command").click();
  const command = await page.evaluate(() => navigator.clipboard.readText());
  await mkdir(info.outputDir, { recursive: true });
  const fetched = async () => {
    await promisify(exec)(command, { cwd: info.outputDir });
    return JSON.parse(await readFile(info.outputPath("bundle.json"), "utf8")).order;
  };
  expect(await fetched()).toEqual(["player", "enemy", "coin"]);
  await button(page, "Roll back to 1").click();
  await expect(toast(page)).toContainText("now has release 1");
  expect(await fetched()).toEqual(["player", "enemy"]);
  await button(page, "Revoke Build").click();
  await answer(page, "Revoke");
  await expect(page.getByText("read a token from the variable")).toBeVisible();
  await expect(fetched()).rejects.toThrow("401");
});

test("a script with errors stops a release, and the page leads to it", async ({ logIn }) => {
  const owner = await logIn("Owner");
  const { page } = owner;
  const project = await owner.createProject();
  await owner.createScript(project, "coin", [{ then: [{ uid: "play", ...block("audio.gone") }] }]);
  await page.goto(`/projects/${project}/releases`);
  await button(page, "Make a release").click();
  await expect(page.getByRole("alert")).toContainText("cannot be released");
  await link(page, "coin").click();
  await expect(page.locator('[data-uid="play"]')).toHaveClass(/selected/);
});
