// The real `prose` program, serving from a folder of its own.

import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { promisify } from "node:util";

export const PASSWORD = "correct horse";
export const BINARY = process.env.PROSE_BIN ?? resolve("target/debug/prose");

interface Options {
  /** A URL, in place of SQLite in the folder. */
  database?: string;
  /** What `--data` says, in place of the folder. */
  data?: string;
  /** More flags for `prose serve`. */
  flags?: string[];
  env?: Record<string, string>;
  /** A command that runs the server, which follows it as its arguments. */
  through?: string[];
}

let users = 0;

export class Studio {
  url = "";
  /** The link for the first admin, which the server prints until there is one. */
  setupLink = "";
  /** What the server has written to stderr since it last started. */
  log = "";
  private process?: ChildProcess;

  private constructor(
    readonly data: string,
    private readonly options: Options,
  ) {}

  /** Not started yet. */
  static async create(options: Options = {}) {
    return new Studio(await mkdtemp(join(tmpdir(), "prose-")), options);
  }

  static async launch(options: Options = {}) {
    const studio = await Studio.create(options);
    await studio.start();
    return studio;
  }

  private get store() {
    return this.options.database ? ["--database", this.options.database] : ["--data", this.options.data ?? this.data];
  }

  /** Starts the server; after `kill`, on the same port and data. */
  async start() {
    const { flags = [], env, through = [] } = this.options;
    const listen = this.url ? new URL(this.url).host : "127.0.0.1:0";
    const [program, ...rest] = [...through, BINARY, "serve", "--listen", listen, ...this.store, ...flags];
    const server = spawn(program, rest, { env: { ...process.env, ...env } });
    this.process = server;
    this.log = "";
    server.stdout.on("data", (link) => {
      this.setupLink = String(link).trim();
    });
    this.url = await new Promise((started, failed) => {
      server.stderr.on("data", (more) => {
        this.log += more;
        const url = /(http:\/\/127\.0\.0\.1:\d+)[\n"]/.exec(this.log)?.[1];
        if (url) started(url);
      });
      server.on("error", failed).on("close", () => failed(new Error(this.log)));
    });
  }

  /** Returns the exit code. */
  async kill(signal: NodeJS.Signals = "SIGKILL") {
    const server = this.process;
    this.process = undefined;
    return server?.kill(signal) ? (await once(server, "close"))[0] : undefined;
  }

  async dispose() {
    await this.kill();
    await rm(this.data, { recursive: true });
  }

  get isRunning() {
    return this.process !== undefined;
  }

  get pid() {
    return this.process?.pid;
  }

  /** Runs a `prose` command on this server's store. */
  command(words: string[], input = "") {
    const running = promisify(execFile)(BINARY, [...words, ...this.store]);
    running.child.stdin?.on("error", () => {}).end(input);
    return running;
  }

  /** Makes an account called `name`, and returns its username, which no other test has. */
  async addUser(name: string, { admin = false } = {}) {
    const username = `${name.toLowerCase().replaceAll(" ", "")}.${++users}`;
    await this.command(["user", "add", username, "--display-name", name, ...(admin ? ["--admin"] : [])], PASSWORD);
    return username;
  }
}
