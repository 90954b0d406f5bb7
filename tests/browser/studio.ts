// A real server for each worker, and users who are logged in to it.

import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { type BrowserContext, type BrowserContextOptions, test as base, expect, type Page } from "@playwright/test";

export { expect };

export const PASSWORD = "correct horse";
export const BINARY = process.env.PROSE_BIN ?? resolve("target/debug/prose");

export class Studio {
  url = "";
  /** The link for the first admin, which the server prints until there is one. */
  setupLink = "";
  private process?: ChildProcess;
  private users = 0;

  private constructor(readonly data: string) {}

  static async launch() {
    const studio = new Studio(await mkdtemp(join(tmpdir(), "prose-")));
    await studio.start();
    return studio;
  }

  /** Starts the server; after `kill`, on the same port and data. */
  async start() {
    const listen = this.url ? new URL(this.url).host : "127.0.0.1:0";
    const server = spawn(BINARY, ["serve", "--listen", listen, "--data", this.data]);
    this.process = server;
    server.stdout.on("data", (link) => {
      this.setupLink = String(link).trim();
    });
    this.url = await new Promise((started, failed) => {
      let log = "";
      server.stderr.on("data", (more) => {
        log += more;
        const url = /running at (\S+)\n/.exec(log)?.[1];
        if (url) started(url);
      });
      server.on("error", failed).on("exit", () => failed(new Error(log)));
    });
  }

  async kill() {
    const server = this.process;
    this.process = undefined;
    if (server?.kill("SIGKILL")) await once(server, "exit");
  }

  async dispose() {
    await this.kill();
    await rm(this.data, { recursive: true });
  }

  get isRunning() {
    return this.process !== undefined;
  }

  /** Makes an account called `name`, and returns its username, which no other test has. */
  async addUser(name: string, { admin = false } = {}) {
    const username = `${name.toLowerCase().replaceAll(" ", "")}.${++this.users}`;
    const flags = ["--display-name", name, "--data", this.data, ...(admin ? ["--admin"] : [])];
    const adding = promisify(execFile)(BINARY, ["user", "add", username, ...flags]);
    adding.child.stdin?.end(PASSWORD);
    await adding;
    return username;
  }
}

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

  /** A new user with a browser of their own. An uncaught error on their page fails the test. */
  logIn: async ({ studio, browser, baseURL }, use) => {
    const contexts: BrowserContext[] = [];
    const errors: Error[] = [];
    await use(async (name, { admin, ...options } = {}) => {
      const username = await studio.addUser(name, { admin });
      const context = await browser.newContext({ baseURL, ...options });
      contexts.push(context);
      context.on("weberror", (error) => errors.push(error.error()));
      const user = new User(username, context, await context.newPage());
      await user.api("POST", "/session", { username, password: PASSWORD });
      return user;
    });
    await Promise.all(contexts.map((context) => context.close()));
    expect(errors).toEqual([]);
  },
});
