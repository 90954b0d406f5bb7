// The programs that stand beside the server, each on a free loopback port with a folder of its own.

import { type ChildProcess, execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect } from "@playwright/test";

/** Below the ports that the system hands out, so that nothing takes one between now and its use. */
let nextPort = 20_000 + (process.pid % 100) * 100;

export async function freePort(): Promise<number> {
  const port = nextPort++;
  const server = createServer().listen(port, "127.0.0.1");
  try {
    await once(server, "listening");
  } catch {
    return freePort();
  }
  await once(server.close(), "close");
  return port;
}

const isListening = (port: number) =>
  new Promise((answer) => {
    const socket = connect(port, "127.0.0.1").on("error", () => answer(false));
    socket.on("connect", () => answer(Boolean(socket.end())));
  });

async function startListening(port: number, program: string, flags: string[]) {
  const child = spawn(program, flags, { stdio: ["ignore", "ignore", "inherit"] });
  await once(child, "spawn");
  await expect.poll(() => isListening(port)).toBe(true);
  return child;
}

async function end(child: ChildProcess | undefined, signal: NodeJS.Signals) {
  if (child?.kill(signal)) await once(child, "exit");
}

/** Calls a function of tests/tools.sh. */
async function tool(...words: string[]) {
  return (await promisify(execFile)("bash", ["-c", 'source tests/tools.sh; "$@"', "-", ...words])).stdout.trim();
}

export class Postgres {
  readonly folder = mkdtempSync(join(tmpdir(), "prose-postgres-"));
  private constructor(public port: number) {}

  get url() {
    return this.urlOf("postgres");
  }

  urlOf = (database: string, role = "prose") => `postgres://${role}@127.0.0.1:${this.port}/${database}`;

  /** Runs one of PostgreSQL's programs, and returns what it printed. */
  run = (...words: string[]) => tool("postgres_command", ...words);

  /** Each statement is a transaction of its own. */
  sql = (database: string, ...statements: string[]) =>
    this.run("psql", "-qAtX", "-vON_ERROR_STOP=1", this.urlOf(database), ...statements.map((it) => `-c${it}`));

  /** A copy of its files, not started yet. As a standby it gets nothing more, like one that has fallen behind. */
  async copy({ standby = false } = {}) {
    const copy = new Postgres(this.port);
    await copy.tool("copy_postgres");
    if (standby) writeFileSync(join(copy.folder, "standby.signal"), "");
    copy.port = await freePort();
    return copy;
  }

  static async launch() {
    const postgres = new Postgres(await freePort());
    await postgres.tool("create_postgres");
    await postgres.start();
    return postgres;
  }

  start = () => this.tool("run_postgres");

  /** As in a power cut: it recovers from its log at the next start. */
  crash = () => this.tool("crash_postgres");

  async dispose() {
    await this.crash();
    rmSync(this.folder, { recursive: true });
  }

  private tool = (name: string) => tool(name, this.folder, `${this.port}`);
}

/** `pools` has the options of each name under which it offers the database. */
export async function launchPgBouncer(postgres: Postgres, pools: Record<string, string>, settings = "") {
  const [folder, port] = [mkdtempSync(join(tmpdir(), "prose-pgbouncer-")), await freePort()];
  chmodSync(folder, 0o755);
  const target = `host=127.0.0.1 port=${postgres.port} dbname=postgres user=prose`;
  const lines = [
    "[databases]",
    ...Object.entries(pools).map(([name, options]) => `${name} = ${target} ${options}`),
    `[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = ${port}\nunix_socket_dir =\nauth_type = any`,
    settings,
  ];
  const file = join(folder, "pgbouncer.ini");
  writeFileSync(file, lines.join("\n"));
  // It refuses to run as root.
  const bouncer = await startListening(port, "pgbouncer", ["-q", ...(process.getuid?.() ? [] : ["-unobody"]), file]);
  return {
    urlOf: (pool: string) => `postgres://prose@127.0.0.1:${port}/${pool}`,
    async dispose() {
      await end(bouncer, "SIGKILL");
      rmSync(folder, { recursive: true });
    },
  };
}

export class Redis {
  private process?: ChildProcess;
  private constructor(private readonly port: number) {}

  get url() {
    return `redis://127.0.0.1:${this.port}`;
  }

  static async launch() {
    const redis = new Redis(await freePort());
    await redis.start();
    return redis;
  }

  async start() {
    const flags = ["--bind", "127.0.0.1", "--port", `${this.port}`, "--save", ""];
    this.process = await startListening(this.port, "redis-server", flags);
  }

  kill = () => end(this.process, "SIGKILL");
  dispose = this.kill;

  /** `last` is one more argument, which may hold any bytes. */
  command = (words: string, last?: Uint8Array) =>
    execFileSync("redis-cli", ["-p", `${this.port}`, ...(last ? ["-x"] : []), ...words.split(" ")], {
      encoding: "utf8",
      input: last,
    });

  /** The topics that any node listens to. */
  topics = () => this.command("pubsub channels");
}

/** nginx with a file from deploy/: the cluster's, or for one node the HTTPS one. A new authority signs its certificate. */
export async function launchProxy(port: number, nodes: string[]) {
  const folder = mkdtempSync(join(tmpdir(), "prose-proxy-"));
  chmodSync(folder, 0o755);
  for (const more of [
    "-subj /CN=School -keyout authority.key -out authority.pem",
    "-subj /CN=localhost -keyout key.pem -out certificate.pem -CA authority.pem -CAkey authority.key " +
      "-addext subjectAltName=DNS:localhost -addext basicConstraints=CA:FALSE",
  ]) {
    execFileSync("openssl", `req -x509 -newkey rsa:2048 -nodes ${more}`.split(" "), { cwd: folder, stdio: "ignore" });
  }
  const listen = `listen 127.0.0.1:${port} ssl;`;
  const site = readFileSync(nodes.length > 1 ? "deploy/nginx.conf" : "deploy/nginx-https.conf", "utf8")
    .replace(/(?:node(\d)|127\.0\.0\.1):7700/g, (_, number = 1) => new URL(nodes[number - 1]).host)
    .replace("listen 8080;", `${listen} ssl_certificate certificate.pem; ssl_certificate_key key.pem;`)
    .replace("listen 443 ssl;", listen)
    .replace("listen 80;", `listen 127.0.0.1:${await freePort()};`)
    .replaceAll("/etc/ssl/prose/", "");
  const scratch = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((use) => `${use}_temp_path ${use};`);
  const whole = `daemon off; pid pid; error_log stderr crit; events {} http { ${scratch.join(" ")}\n${site} }`;
  writeFileSync(join(folder, "nginx.conf"), whole);
  const nginx = await startListening(port, "nginx", ["-p", folder, "-c", "nginx.conf", "-e", "stderr"]);
  return {
    authority: join(folder, "authority.pem"),
    async dispose() {
      await end(nginx, "SIGTERM");
      rmSync(folder, { recursive: true });
    },
  };
}
