// A real server for each worker, and users who are logged in to it.

import { type BrowserContext, type BrowserContextOptions, test as base, expect, type Page } from "@playwright/test";

import { lag } from "./lag";
import { PASSWORD, Studio } from "./server";

export { expect, PASSWORD, Studio };

export class User {
  constructor(
    readonly username: string,
    readonly context: BrowserContext,
    readonly page: Page,
  ) {}

  /** Calls the API with this user's cookie, and fails the test on an error. */
  async api(method: string, path: string, data?: unknown, headers?: Record<string, string>) {
    // A connection kept from before a restart is reset, and worth one more try.
    const response = await this.context.request.fetch(`/api/v1${path}`, { method, data, headers, maxRetries: 2 });
    expect(response.ok(), `${method} ${path}: ${await response.text()}`).toBe(true);
    return response;
  }

  async createProject(name = "Coin Cave"): Promise<string> {
    return (await (await this.api("POST", "/projects", { name })).json()).id;
  }

  /** Returns the script's id. */
  async createScript(project: string, name: string, sentences: unknown[] = []): Promise<string> {
    const response = await this.api("PUT", `/projects/${project}/scripts/${name}.json`, { format: 1, sentences });
    return (await response.json()).id;
  }

  async share(project: string, other: User, role = "editor") {
    await this.api("PUT", `/projects/${project}/members/${other.username}`, { role });
  }

  async prose(project: string, name: string) {
    return (await this.api("GET", `/projects/${project}/scripts/${name}.prose`)).text();
  }
}

type LogIn = (name: string, options?: BrowserContextOptions & { admin?: boolean }) => Promise<User>;

export const test = base.extend<{ logIn: LogIn }, { studio: Studio }>({
  studio: [
    async ({ browserName: _ }, use) => {
      const studio = await Studio.launch();
      await use(studio);
      await studio.dispose();
    },
    { scope: "worker" },
  ],

  baseURL: async ({ studio }, use) => {
    if (!studio.isRunning) await studio.start();
    await use(studio.url);
  },

  /** A new user with a browser of their own. An uncaught error, or a breach of the content security policy, fails the test. */
  logIn: async ({ studio, browser, baseURL }, use) => {
    const contexts: BrowserContext[] = [];
    const errors: Error[] = [];
    await use(async (name, { admin, ...options } = {}) => {
      const username = await studio.addUser(name, { admin });
      const context = await browser.newContext({ baseURL, ...options });
      contexts.push(context);
      await context.addInitScript(() =>
        addEventListener("securitypolicyviolation", ({ effectiveDirective, blockedURI, sourceFile }) => {
          // Chromium itself tries a style attribute when typing replaces styled text, which the text editor redraws anyway.
          if (effectiveDirective === "style-src-attr" && !sourceFile) return;
          throw new Error(`${effectiveDirective} blocked ${blockedURI} in ${sourceFile}`);
        }),
      );
      if (process.env.PROSE_LAG) await context.addInitScript(lag, Number(process.env.PROSE_LAG));
      context.on("weberror", (error) => errors.push(error.error()));
      const user = new User(username, context, await context.newPage());
      await user.api("POST", "/session", { username, password: PASSWORD });
      return user;
    });
    await Promise.all(contexts.map((context) => context.close()));
    expect(errors).toEqual([]);
  },
});
