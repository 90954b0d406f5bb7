// A person at a browser, who acts through the mouse and the keys.

import { writeFile } from "node:fs/promises";
import { test as base, expect } from "@playwright/test";
import { Key, type WebDriver, type WebElement } from "selenium-webdriver";
import { PASSWORD, Studio } from "../browser/server";
import { launch } from "./browsers";
import { Network } from "./network";

/** A CSS selector, alone or with the element's label or text. */
type Target = string | [selector: string, name: string];

export const control = (name: string): Target => ["button, a, summary, [role=option]", name];

/** Runs in the page. */
function findShown(selector: string, name?: string) {
  const nameOf = (element: HTMLInputElement) =>
    element.getAttribute("aria-label") ?? (element.labels?.[0] ?? element).textContent.trim();
  const top = document.querySelector("dialog[open]") ?? document;
  const roots = [top, ...[...top.querySelectorAll("*")].flatMap((element) => element.shadowRoot ?? [])];
  return roots
    .flatMap((root) => [...root.querySelectorAll<HTMLInputElement>(selector)])
    .find((element) => element.getClientRects().length > 0 && (!name || nameOf(element) === name));
}

/** Runs in the page. */
function recordErrors() {
  const record = (error: unknown) => {
    sessionStorage.errors = `${sessionStorage.errors ?? ""}${error}\n`;
  };
  // That one is no exception: it says that a change of size will be told a frame later.
  addEventListener("error", ({ message }) => message.startsWith("ResizeObserver loop") || record(message));
  addEventListener("unhandledrejection", ({ reason }) => record(reason));
  addEventListener("securitypolicyviolation", ({ effectiveDirective }) => record(effectiveDirective));
}

export class Person {
  username = "";

  constructor(
    readonly name: string,
    readonly driver: WebDriver,
    readonly network: Network,
  ) {}

  async visit(path: string) {
    await this.driver.get(this.network.url + path);
    await this.driver.executeScript(recordErrors);
  }

  async reload() {
    await this.driver.navigate().refresh();
    await this.driver.executeScript(recordErrors);
  }

  async api(method: string, path: string, data?: unknown) {
    const { ok, text } = await this.driver.executeScript(
      async (url, init) => {
        const response = await fetch(url, init);
        return { ok: response.ok, text: await response.text() };
      },
      `/api/v1${path}`,
      { method, headers: { "Content-Type": "application/json" }, body: JSON.stringify(data) },
    );
    expect(ok, text).toBe(true);
    return text.startsWith("{") ? JSON.parse(text) : text;
  }

  /** Does something with an element, as soon as it is there and that succeeds. */
  async with<T>(target: Target, act: (element: WebElement) => Promise<T>) {
    let result: T;
    await expect(async () => {
      const element = await this.driver.executeScript(findShown, ...[target].flat());
      expect(element, `${this.name} sees ${target}`).toBeTruthy();
      result = await act(element);
    }).toPass({ intervals: [100, 250] });
    return result;
  }

  read(target: Target, attribute: string) {
    return this.with(target, (element) => element.getAttribute(attribute));
  }

  sees(text: string, target: Target = "body") {
    return this.with(target, async (element) => expect(await element.getProperty("innerText")).toContain(text));
  }

  async misses(target: Target) {
    await expect(async () =>
      expect(await this.driver.executeScript(findShown, ...[target].flat())).toBeFalsy(),
    ).toPass();
  }

  /** Where to take hold of something: a block or a handle near its left end, and anything else in its middle. */
  pointAt(target: Target) {
    return this.with(target, async (element) => {
      // What is still loading may yet move it.
      await this.misses(".loading");
      const { x, y, isClear } = await this.driver.executeScript((element: Element) => {
        element.scrollIntoView({ block: "nearest" });
        const box = element.getBoundingClientRect();
        const x = Math.round(box.x + (element.matches(".block, [data-template]") ? 7 : box.width / 2));
        const y = Math.round(box.y + box.height / 2);
        return {
          x,
          y,
          isClear:
            element.contains((element.getRootNode() as Document).elementFromPoint(x, y)) ||
            !!document.querySelector(".ghost > *"),
        };
      }, element);
      expect(isClear, `nothing covers ${target}`).toBe(true);
      return { x, y, duration: 0 };
    });
  }

  async click(...targets: Target[]) {
    for (const target of targets)
      await this.driver
        .actions()
        .move(await this.pointAt(target))
        .click()
        .perform();
  }

  async drag(source: Target, onto: Target) {
    const from = await this.pointAt(source);
    await this.driver
      .actions()
      .move(from)
      .press()
      .move({ ...from, x: from.x + 12 })
      .perform();
    await this.driver
      .actions()
      .move({ ...(await this.pointAt(onto)), duration: 100 })
      .release()
      .perform();
  }

  /** Types into whatever has the focus. A line break is Enter. */
  async type(...texts: string[]) {
    for (const key of texts.join("").replaceAll("\n", Key.RETURN)) await this.driver.actions().sendKeys(key).perform();
  }

  shortcut(key: string) {
    return this.driver.actions().keyDown(Key.CONTROL).sendKeys(key).keyUp(Key.CONTROL).perform();
  }

  async fill(fields: Record<string, string>) {
    for (const [label, text] of Object.entries(fields)) {
      await this.click(["input", label]);
      await this.shortcut("a");
      await this.type(text);
    }
  }

  /** Leaves a picture in the test's folder of results. */
  async screenshot(name: string) {
    await writeFile(base.info().outputPath(`${name}.png`), await this.driver.takeScreenshot(), "base64");
  }
}

interface Fixtures {
  /** Somebody at a browser of their own, with an account but not logged in. An uncaught error fails the test. */
  arrive(name: string, options?: { admin: boolean }): Promise<Person>;
  logIn: Fixtures["arrive"];
}

export const test = base.extend<Fixtures, { studio: Studio }>({
  studio: [
    async ({ browserName: _ }, use) => {
      const studio = await Studio.launch();
      await use(studio);
      await studio.dispose();
    },
    { scope: "worker" },
  ],

  arrive: async ({ studio }, use, { project }) => {
    const leavings: (() => Promise<void>)[] = [];
    await use(async (name, options) => {
      const [{ driver, close }, network] = [await launch(project.name), await Network.to(studio.url)];
      const person = new Person(name, driver, network);
      leavings.push(async () => {
        try {
          await person.screenshot(name);
          expect(await driver.executeScript(() => sessionStorage.errors ?? "")).toBe("");
        } finally {
          network.close();
          await close();
        }
      });
      person.username = await studio.addUser(name, options);
      await person.visit("/");
      return person;
    });
    const failures = (await Promise.allSettled(leavings.map((leave) => leave()))).filter((it) => "reason" in it);
    expect(failures).toEqual([]);
  },

  logIn: ({ arrive }, use) =>
    use(async (name, options) => {
      const person = await arrive(name, options);
      await person.api("POST", "/session", { username: person.username, password: PASSWORD });
      return person;
    }),
});
