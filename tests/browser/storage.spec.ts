// The browser's store: what it keeps, and what happens when it is slow, full, forbidden or gone.

import { copyFileSync, readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { Editor, expect, numbered, test } from "./editor";
import { answer, button, choose, logInByForm } from "./pages";
import { stored } from "./stored";
import { PASSWORD, Studio, User } from "./studio";

const KEPT = "kept on this computer for now";
const NOT_KEPT = "Keep this tab open";

const badge = (editor: Editor) => editor.page.locator(".save-status");
const onServer = (editor: Editor) => expect.poll(async () => JSON.stringify(await editor.file()));
const localKeys = (page: Page) => page.evaluate(() => Object.keys(localStorage).join());
const takeItBack = (page: Page) => button(page, "Take it back");

/** Closes the tab while it is offline, and opens the start page in a new one that is not. */
async function comeBack(editor: Editor) {
  await editor.page.close();
  await editor.user.context.setOffline(false);
  editor.page = await editor.user.context.newPage();
  await editor.page.goto("/");
}

/** Keeps every write of the page waiting, for as long as it lives. */
const holdUpWrites = (page: Page) =>
  page.evaluate(async () => {
    for (const { name } of await indexedDB.databases()) {
      await new Promise((held) => {
        indexedDB.open(name).onsuccess = ({ target: { result } }) => {
          const [table] = result.objectStoreNames;
          const store = result.transaction([...result.objectStoreNames], "readwrite").objectStore(table);
          const spin = () => {
            store.count().onsuccess = spin;
            held();
          };
          spin();
        };
      });
    }
  });

const setHidden = (page: Page, hidden: boolean) =>
  page.evaluate((value) => {
    Object.defineProperty(document, "hidden", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  }, hidden);

test("an edit is written once, and a long run of them is compacted", async ({ edit }) => {
  const me = await edit(numbered(1));
  await expect.poll(async () => (await stored(me.page)).copies).toBe(1);
  await me.goOffline();
  await me.page.evaluate(() => {
    const { writes } = Object.assign(window, { writes: [] });
    for (const [{ prototype }, method] of [
      [IDBObjectStore, "add"],
      [IDBObjectStore, "put"],
      [Storage, "setItem"],
    ]) {
      const write = prototype[method];
      prototype[method] = function (...given) {
        if (method === "setItem" || given[0] instanceof Uint8Array) writes.push(method);
        return write.apply(this, given);
      };
    }
  });
  await me.field("say1", 1).fill("once");
  await expect.poll(async () => (await stored(me.page)).unsent).toBe(1);
  expect(await me.page.evaluate("writes")).toEqual(["put"]);

  await me.page.evaluate(async () => {
    const { writes } = window;
    while (writes.length < 220) {
      const before = writes.length;
      document.execCommand("insertText", false, "x");
      while (writes.length === before) await new Promise((resume) => setTimeout(resume));
    }
  });
  expect((await stored(me.page)).rows).toBeLessThan(50);
  const text = await me.field("say1", 1).inputValue();
  await comeBack(me);
  await onServer(me).toContain(text);
  await expect.poll(async () => (await stored(me.page)).unsent).toBe(0);
});

test("edits that the database has not taken when the tab closes are sent all the same", async ({ edit }) => {
  const me = await edit(numbered(1));
  await me.goOffline();
  await holdUpWrites(me.page);
  await me.type("say1", 1, "just in time");
  await comeBack(me);
  await onServer(me).toContain("just in time");
  await expect.poll(() => localKeys(me.page)).not.toContain("rescue");
});

test("a hidden page keeps its edits, though it is ended with no further event", async ({ edit }) => {
  const me = await edit(numbered(2));
  await me.page.addInitScript(() => addEventListener("pagehide", (event) => event.stopImmediatePropagation()));
  await me.open();
  await me.goOffline();
  await holdUpWrites(me.page);
  await me.type("say1", 1, "before");
  await setHidden(me.page, true);
  await me.field("say2", 1).fill("after");
  await me.page.evaluate(() => {
    Storage.prototype.setItem = Storage.prototype.removeItem = () => {};
  });
  await comeBack(me);
  await onServer(me).toMatch(/before.*after/);
});

test("unsent work is stored anew when the browser has cleared its storage", async ({ edit, baseURL }) => {
  const me = await edit(numbered(1));
  await me.goOffline();
  await me.field("say1", 1).fill("still here");
  await expect.poll(async () => (await stored(me.page)).unsent).toBe(1);
  const browser = await me.user.context.newCDPSession(me.page);
  await browser.send("Storage.clearDataForOrigin", { origin: baseURL, storageTypes: "indexeddb,local_storage" });
  // A look that meets the clearing may be aborted, or never answered.
  await expect(() => expect.poll(() => stored(me.page), { timeout: 2000 }).toMatchObject({ unsent: 1 })).toPass();
  await comeBack(me);
  await onServer(me).toContain("still here");
});

test("edits are stored after the browser has dropped the database's connection without a word", async ({ edit }) => {
  const me = await edit(numbered(1));
  await me.goOffline();
  await me.page.evaluate(() => {
    const { transaction } = IDBDatabase.prototype;
    IDBDatabase.prototype.transaction = function (...given) {
      IDBDatabase.prototype.transaction = transaction;
      this.close();
      return transaction.apply(this, given);
    };
  });
  await me.type("say1", 1, "reopened");
  await expect.poll(async () => (await stored(me.page)).unsent).toBeGreaterThan(0);
  await expect(badge(me)).toContainText(KEPT);
  await comeBack(me);
  await onServer(me).toContain("reopened");
});

test("full storage is owned up to, and takes the work once it has room", async ({ edit }) => {
  const me = await edit(numbered(1));
  await me.goOffline();
  await me.page.evaluate(() => {
    const { put } = IDBObjectStore.prototype;
    IDBObjectStore.prototype.put = Storage.prototype.setItem = () => {
      throw new DOMException("Full", "QuotaExceededError");
    };
    window.makeRoom = () => void Object.assign(IDBObjectStore.prototype, { put });
  });
  await me.type("say1", 1, "no room");
  await expect(badge(me)).toContainText(NOT_KEPT);
  await me.page.evaluate("makeRoom()");
  await expect(badge(me)).toContainText(KEPT);
  await comeBack(me);
  await onServer(me).toContain("no room");
});

test("with IndexedDB forbidden, scripts open and save, and a closed tab's work is still sent", async ({ edit }) => {
  const me = await edit(numbered(2));
  await me.user.context.addInitScript(() => {
    IDBFactory.prototype.open = () => {
      throw new DOMException("Forbidden", "SecurityError");
    };
  });
  await me.open();
  await me.type("say1", 1, "online");
  await me.saved();
  await me.goOffline();
  await me.type("say2", 1, "offline");
  await expect(badge(me)).toContainText(NOT_KEPT);
  await comeBack(me);
  await onServer(me).toMatch(/online.*offline/);
  await expect.poll(() => localKeys(me.page)).not.toContain("rescue");
});

test("a page that comes into view sends what a closed tab left", async ({ edit }) => {
  const me = await edit(numbered(1));
  const waiting = await me.user.context.newPage();
  await waiting.goto("/");
  await expect(button(waiting, "New project")).toBeVisible();
  await me.page.routeWebSocket(/\/sync\//, (socket) => socket.close());
  await me.page.reload();
  await me.type("say1", 1, "left behind");
  await me.page.close();
  await expect(async () => {
    await setHidden(waiting, false);
    expect(JSON.stringify(await me.file())).toContain("left behind");
  }).toPass();
});

test("persistent storage is asked for at once, but in Firefox, which prompts, only for work at risk", async ({
  edit,
}) => {
  for (const [userAgent, atFirst] of [
    ["Safari/605.1.15", 1],
    ["Gecko/20100101 Firefox/128.0", 0],
  ]) {
    const me = await edit(numbered(1), { userAgent });
    await me.page.addInitScript(() => {
      window.asked = 0;
      navigator.storage.persist = async () => window.asked++ < 0;
    });
    await me.open();
    await me.type("say1", 1, "safe");
    await me.saved();
    expect(await me.page.evaluate("asked")).toBe(atFirst);
    await me.goOffline();
    await me.type("say1", 1, "at risk");
    expect(await me.page.evaluate("asked")).toBe(1);
  }
});

test("over plain HTTP, offline work passes between tabs and is sent", async ({
  edit,
  playwright,
  launchOptions,
  baseURL,
}) => {
  const { user, project, script } = await edit(numbered(1));
  const args = [...launchOptions.args, "--no-proxy-server", "--host-resolver-rules=MAP classroom.test 127.0.0.1"];
  const browser = await playwright.chromium.launch({ ...launchOptions, args });
  try {
    const context = await browser.newContext({ baseURL: baseURL.replace("127.0.0.1", "classroom.test") });
    const pupil = new User(user.username, context, await context.newPage());
    await pupil.page.goto("/");
    expect(await pupil.page.evaluate("isSecureContext")).toBe(false);
    await logInByForm(pupil.page, user.username);
    await expect(button(pupil.page, "New project")).toBeVisible();
    const [me, twin] = [
      new Editor(pupil, project, script),
      new Editor(pupil, project, script, await context.newPage()),
    ];
    for (const tab of [me, twin]) await tab.open();
    await me.goOffline();
    await me.type("say1", 1, "no padlock");
    await expect(badge(me)).toContainText(KEPT);
    await twin.reads(1, "When I appear, then say no padlock");
    await twin.page.close();
    await comeBack(me);
    await expect.poll(() => user.prose(project, "player")).toContain("no padlock");
  } finally {
    await browser.close();
  }
});

/** The user `editor` of the 0.1.0 database, in a browser that holds what 0.1.0 left there. */
const upgraded = test.extend<{ user: User }>({
  user: async ({ browser }, use) => {
    const studio = await Studio.create();
    copyFileSync("tests/fixtures/0.1.0/prose.db", `${studio.data}/prose.db`);
    await studio.start();
    const context = await browser.newContext({ baseURL: studio.url });
    const user = new User("editor", context, await context.newPage());
    await user.api("POST", "/session", { username: "editor", password: PASSWORD });
    await user.page.goto("/api/v1/session");
    await user.page.evaluate(
      async (left) => {
        Object.assign(localStorage, left.localStorage);
        for (const [name, updates] of Object.entries(left.databases)) {
          const opening = indexedDB.open(name);
          opening.onupgradeneeded = () => {
            opening.result.createObjectStore("custom");
            const rows = opening.result.createObjectStore("updates", { autoIncrement: true });
            for (const update of updates) rows.add(Uint8Array.from(atob(update), (byte) => byte.charCodeAt(0)));
          };
          await new Promise((opened) => opening.addEventListener("success", opened));
          opening.result.close();
        }
      },
      JSON.parse(readFileSync("tests/fixtures/browser-0.1.0.json", "utf8")),
    );
    await use(user);
    await context.close();
    await studio.dispose();
  },
});

const databases = (page: Page) => page.evaluate(async () => (await indexedDB.databases()).map(({ name }) => name));

upgraded("what 0.1.0 left unsent is sent, and what it left refused is offered", async ({ user }) => {
  const me = new Editor(user, "dNDQVPbNOUAbkKVG", "ZE0r7annKEzpxNJB");
  await me.page.goto("/");
  // The first is in the copy's database, and the second only in its journal.
  await onServer(me).toMatch(/"2":71.*"2":93/);
  await onServer(me).not.toContain("refused words");
  await expect.poll(async () => `${await localKeys(me.page)} ${await databases(me.page)}`).not.toContain(me.script);

  await me.open();
  await button(me.page, "Send them again").click();
  await expect(me.field("b3", 1)).toHaveValue("refused words");
  await expect(me.page.getByText("The server did not accept")).toBeHidden();
  await expect.poll(async () => (await stored(me.page)).unsent).toBe(0);
});

upgraded("work done with 0.1.0 still counts as mine", async ({ user }) => {
  const me = new Editor(user, "rOsB8JLSkezCZzc9", "uWWV3bbd0De0K6FE");
  await me.open();
  await expect(me.field("b3", 1)).toHaveValue("saved words");
  await expect.poll(() => localKeys(me.page)).not.toContain(`copy:${me.script}`);
  await me.page.goto("/");
  const shorter = { format: 1, sentences: (await me.file()).sentences.slice(1) };
  await user.api("PUT", `/projects/${me.project}/scripts/player.json`, shorter, { "If-Match": "*" });
  await me.open();
  await takeItBack(me.page).click();
  await expect(me.field("b3", 1)).toHaveValue("saved words");
});

upgraded("logging out warns of what 0.1.0 left, and erases it", async ({ user: { page } }) => {
  await page.routeWebSocket(/\/sync\//, (socket) => socket.close());
  await page.goto("/");
  await choose(page, "editor: account", "Log out");
  await answer(page, "Log out and lose it");
  await expect.poll(() => databases(page)).toEqual([]);
  expect(await localKeys(page)).toBe("");
});
