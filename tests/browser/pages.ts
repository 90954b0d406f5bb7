// What a user does on the pages around the editor.

import AxeBuilder from "@axe-core/playwright";
import type { Locator, Page } from "@playwright/test";
import { block, withUid } from "./editor";
import { expect, PASSWORD, type User } from "./studio";

export const button = (within: Page | Locator, name: string) => within.getByRole("button", { name, exact: true });
export const link = (within: Page | Locator, name: string | RegExp) => within.getByRole("link", { name, exact: true });
export const field = (within: Page | Locator, label: string) => within.getByLabel(label, { exact: true });
export const tab = (page: Page, name: string) => page.getByRole("tab", { name });
export const toast = (page: Page) => page.getByRole("region", { name: "Message" });
export const losses = (page: Page) => page.getByRole("region", { name: "Work to take back" }).getByRole("listitem");
export const takeBack = (page: Page, hasText: string | RegExp) =>
  button(losses(page).filter({ hasText }), "Take it back").click();
export const dialog = (page: Page) => page.getByRole("dialog").last();
export const code = (page: Page, name: string) => page.getByRole("textbox", { name, exact: true });
export const saved = (page: Page) => expect(page.getByText("Saved", { exact: true })).toBeVisible();

export async function choose(page: Page, menu: string, item: string) {
  await button(page, menu).click();
  await page.getByRole("menuitem", { name: item, exact: true }).click();
}

export async function fill(within: Page | Locator, fields: Record<string, string>) {
  for (const [label, value] of Object.entries(fields)) await field(within, label).fill(value);
}

/** Fills in the dialog, presses one of its buttons, and waits until that has succeeded or failed. */
export async function answer(page: Page, submit: string, fields: Record<string, string> = {}) {
  await fill(dialog(page), fields);
  await button(dialog(page), submit).click();
  await expect(page.locator("dialog [type=submit][aria-disabled=true]")).toHaveCount(0);
}

export async function logInByForm(page: Page, username: string, password = PASSWORD) {
  await fill(page, { Username: username, Password: password });
  await page.keyboard.press("Enter");
}

/** Replaces all the text in a code editor. */
export async function retype(editor: Locator, text: string) {
  await editor.press("ControlOrMeta+a");
  await editor.press("Delete");
  await editor.page().keyboard.insertText(text);
}

export async function upload(page: Page, open: () => Promise<unknown>, name: string, content: Buffer | string) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), open()]);
  await chooser.setFiles({ name, mimeType: "application/octet-stream", buffer: Buffer.from(content) });
}

/** What must not scroll sideways. */
const AREAS = "html, header, main, .column, .side, dialog, .tab-content, .drawing, .timeline, .comments";

/** Once `sign` shows, the page must pass axe, and nothing may spill out sideways. */
export async function checkPage(page: Page, sign: Locator) {
  await expect(sign).toBeVisible();
  const faults = async () => {
    await expect(page.locator(".loading")).toHaveCount(0);
    const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
    const spills = await page
      .locator(AREAS)
      .evaluateAll((areas) => areas.filter((it) => it.scrollWidth > it.clientWidth).map((it) => it.className));
    return [...violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)), ...spills];
  };
  // Axe reads a page in many steps, and misjudges one that an answer changes between them. A real fault stays.
  await expect.configure({ soft: true }).poll(faults, { message: page.url(), timeout: 60_000 }).toEqual([]);
}

export const textOf = async (user: User, path: string) => (await user.api("GET", path)).text();

/** Two scripts that share the key `lives`. `player` tells “die”, and `enemy` listens for “dye”. */
export async function createGame(owner: User) {
  const project = await owner.createProject();
  const player = await owner.createScript(project, "player", [
    {
      uid: "s1",
      when: [block("events.started")],
      then: [
        withUid("greet", block("text.say", "Héllo 👋 lives")),
        withUid("set", block("wb.wbset", "lives", 3)),
        withUid("tell", block("events.tell", "self", "die")),
      ],
    },
  ]);
  const enemy = await owner.createScript(project, "enemy", [
    {
      when: [withUid("told", block("events.told", "dye"))],
      then: [block("wb.wbset", "hp", withUid("get", block("wb.wbget", "lives")))],
    },
  ]);
  const home = `/projects/${project}`;
  return { project, player, enemy, home, playerPage: `${home}/scripts/${player}` };
}

/** A class with these students and one assignment. Gives the addresses of both, and the students' login cards. */
export async function createClass(teacher: User, students: string[]) {
  const post = async (path: string, data: unknown) => (await teacher.api("POST", path, data)).json();
  const { id, code } = await post("/classes", { name: "Year 7" });
  const home = `/classes/${id}`;
  const { cards } = await post(`${home}/roster`, Buffer.from(["Name", ...students].join("\n")));
  const { project: starter } = await createGame(teacher);
  const checks = [{ name: "Speaks", prose: 'if (not uses("text.say")) fail("Say something.");' }];
  const assignment = await post(`${home}/assignments`, { name: "Collecting coins", starter, checks, gallery: true });
  return { home, code, cards, assignment: `/assignments/${assignment.id}` };
}
