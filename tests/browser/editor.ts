// A user at the editor, who acts only through the mouse, the keys and the touch screen.

import type { Locator } from "@playwright/test";
import { test as base, expect, type User } from "./studio";

export { expect };

/** A block in a script file: `block("wb.wbset", "lives", 3)`. */
export function block(kind: string, ...inputs: unknown[]) {
  const [category, id] = kind.split(".");
  return { category, id, inputs: Object.fromEntries(inputs.map((input, index) => [index + 1, input])) };
}

export const withUid = (uid: string, item: object) => ({ uid, ...item });

/** Sentences `s1`, `s2`, ..., each saying its number with the block `say1`, `say2`, ... */
export const numbered = (count: number) =>
  Array.from({ length: count }, (_, index) => ({
    uid: `s${index + 1}`,
    when: [withUid(`start${index + 1}`, block("events.started"))],
    then: [withUid(`say${index + 1}`, block("text.say", `${index + 1}`))],
  }));

/** A point to hold something by: on a block, near its left end, clear of its slots. */
export async function grip(locator: Locator) {
  const box = await locator.boundingBox();
  return { x: box.x + Math.min(box.width / 2, 7), y: box.y + box.height / 2 };
}

export async function middle(locator: Locator) {
  const box = await locator.boundingBox();
  return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
}

export class Editor {
  constructor(
    readonly user: User,
    readonly project: string,
    readonly script: string,
    public page = user.page,
  ) {}

  async open() {
    await this.page.goto(`/projects/${this.project}/scripts/${this.script}`);
    await this.saved();
  }

  get status() {
    return this.page.locator(".save-status b");
  }

  get canvas() {
    return this.page.getByRole("application", { name: "Script" });
  }

  get tray() {
    return this.page.getByRole("region", { name: "Loose blocks" });
  }

  get announced() {
    return this.page.locator(".announcer");
  }

  saved() {
    return expect(this.status).toHaveText("Saved");
  }

  node(uid: string) {
    return this.page.locator(`[data-uid="${uid}"]`);
  }

  field(uid: string, slot: number | string) {
    return this.page.locator(`[data-stop="${uid}|${slot}"]`);
  }

  /** A gap, by default the last of its row, or a slot. */
  place(parent: string, slot: number | string, before = "") {
    return this.page.locator(`[data-target="${parent}|${slot}|${before}"]`);
  }

  sentence(number: number | string) {
    return this.page.locator(`.sentence[aria-label^="Sentence ${number}. "]`);
  }

  /** Checks a sentence by what a screen reader is told of it. */
  reads(number: number | string, words: string) {
    return expect(this.sentence(number)).toHaveAttribute("aria-label", `Sentence ${number}. ${words}`);
  }

  button(name: string | RegExp) {
    return this.page.getByRole("button", { name, exact: true });
  }

  option(name: string) {
    return this.page.getByRole("option", { name, exact: true });
  }

  async template(kind: string) {
    await this.page.getByRole("searchbox", { name: "Search blocks" }).fill(kind);
    return this.page.locator(`[data-template="${kind}"]`);
  }

  async click(uid: string, modifier?: "Control" | "Shift") {
    const isSentence = (await this.node(uid).getAttribute("aria-roledescription")) === "sentence";
    const target = isSentence ? this.node(uid).locator(".handle") : this.node(uid);
    await target.click({ position: { x: 7, y: 15 }, modifiers: modifier && [modifier] });
  }

  /** Drags, and does not let go. A hint or another's edit may shift things, so it aims again until it hits. */
  async hold(source: Locator, over: Locator) {
    const { mouse } = this.page;
    const carrier = source.locator("xpath=ancestor-or-self::*[@data-uid or @data-template][1]");
    await expect(async () => {
      if (await this.page.locator(".ghost > *").count()) await this.press("Escape");
      await mouse.up();
      const from = await grip(source);
      await mouse.move(from.x, from.y);
      await mouse.down();
      await mouse.move(from.x + 10, from.y + 2);
      await expect(carrier).toHaveClass(/lifted|template/, { timeout: 1000 });
    }).toPass();
    await expect(async () => {
      const to = await middle(over);
      await mouse.move(to.x, to.y, { steps: 2 });
      expect(await middle(over)).toEqual(to);
    }).toPass();
  }

  async drag(source: Locator, onto: Locator) {
    await this.hold(source, onto);
    await this.page.mouse.up();
  }

  /** Drags a block from the sidebar, and gives its uid. */
  async add(kind: string, onto: Locator) {
    await this.drag(await this.template(kind), onto);
    return this.page.locator(".block:focus").getAttribute("data-uid");
  }

  async swipe(from: { x: number; y: number }, to: { x: number; y: number }) {
    const screen = await this.user.context.newCDPSession(this.page);
    const start = Date.now() / 1000 - 1;
    const touch = (type, touchPoints, after) =>
      screen.send("Input.dispatchTouchEvent", { type, touchPoints, timestamp: start + after });
    await touch("touchStart", [from], 0);
    for (let step = 1; step <= 8; step++) {
      await touch(
        "touchMove",
        [{ x: from.x + ((to.x - from.x) * step) / 8, y: from.y + ((to.y - from.y) * step) / 8 }],
        step / 50,
      );
    }
    // The finger rests before it lifts. Otherwise this is a fling, and the browser spends the next tap on stopping it.
    await touch("touchEnd", [], 1);
    await screen.detach();
  }

  async type(uid: string, slot: number, text: string) {
    await this.field(uid, slot).click();
    await this.page.keyboard.type(text);
    await this.press("Enter");
  }

  async press(...keys: string[]) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  async goOffline() {
    await this.user.context.setOffline(true);
    await expect(this.status).toHaveText("Offline");
  }

  async goOnline() {
    await this.user.context.setOffline(false);
    await this.saved();
  }

  /** The script as the server has it. */
  async file() {
    return (await this.user.api("GET", `/projects/${this.project}/scripts/player.json`)).json();
  }
}

interface Fixtures {
  /** The owner of a new project, with its script `player` open. */
  edit(sentences?: unknown[], options?: object): Promise<Editor>;
  /** A second member, with the same script open. */
  join(first: Editor, role?: string): Promise<Editor>;
}

export const test = base.extend<Fixtures>({
  edit: ({ logIn }, use) =>
    use(async (sentences = [], options = {}) => {
      const user = await logIn("Player 1", options);
      const project = await user.createProject();
      const editor = new Editor(user, project, await user.createScript(project, "player", sentences));
      await editor.open();
      return editor;
    }),

  join: ({ logIn }, use) =>
    use(async (first, role = "editor") => {
      const user = await logIn("Player 2");
      await first.user.share(first.project, user, role);
      const editor = new Editor(user, first.project, first.script);
      await editor.open();
      return editor;
    }),
});
