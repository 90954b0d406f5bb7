// A program that uses the server: plain HTTP, and the stock y-websocket client.

import { once } from "node:events";
import { expect } from "@playwright/test";
import { WebSocket } from "ws";
import { WebsocketProvider } from "y-websocket";
import * as Y from "yjs";
import type { Studio } from "../../browser/server";

const SAVE_MARK = 102;

// Each provider listens for the process's exit.
process.setMaxListeners(0);

export class Program {
  constructor(
    readonly url: string,
    readonly token: string,
    readonly username = "",
  ) {}

  static async of(studio: Studio, name: string, options = {}) {
    const username = await studio.addUser(name, options);
    const { stdout } = await studio.command(["token", "create", "--user", username]);
    return new Program(studio.url, stdout.trim(), username);
  }

  at = (studio: { url: string }) => new Program(studio.url, this.token, this.username);

  get headers() {
    return { authorization: `Bearer ${this.token}` };
  }

  upload(method: string, path: string, body?: string | Uint8Array, more = {}) {
    return fetch(`${this.url}/api/v1${path}`, {
      method,
      headers: { ...this.headers, connection: "close", ...more },
      body,
    });
  }

  send = (method: string, path: string, body?: unknown, more = {}) =>
    this.upload(method, path, JSON.stringify(body), more);

  async text(method: string, path: string, body?: unknown) {
    const response = await this.send(method, path, body);
    const text = await response.text();
    expect(response.ok, `${method} ${path}: ${text}`).toBe(true);
    return text;
  }

  json = async (method: string, path: string, body?: unknown) => JSON.parse(await this.text(method, path, body));

  /** A new project whose script `a` has the empty sentence `s1`. */
  async newScript() {
    const project = `/projects/${(await this.json("POST", "/projects", { name: "Game" })).id}`;
    const script = await this.json("PUT", `${project}/scripts/a.json`, { format: 1, sentences: [{ uid: "s1" }] });
    return { project, id: script.id as string };
  }

  async edit(script: string, doc = new Y.Doc()) {
    const client = new Client(this, script, doc);
    await client.connected();
    return client;
  }

  /** A socket that sends JSON: the messages so far, and a way to answer. */
  async listen(path: string) {
    const heard: string[] = [];
    const socket = new WebSocket(`${this.url}/api/v1${path}`, { headers: this.headers }).on("error", () => {});
    socket.on("message", (message) => heard.push(String(message)));
    await expect.poll(() => heard.length).toBeGreaterThan(0);
    return {
      hears: (pattern: RegExp) => expect.poll(() => heard.some((text) => pattern.test(text)), `${pattern}`).toBe(true),
      send: (message: unknown) => socket.send(Buffer.from(JSON.stringify(message))),
    };
  }

  /** Plays a game. `path` is its socket's, and `hear` gets each report. */
  async play(path: string, hear: (report) => void) {
    const socket = new WebSocket(`${this.url}/api/v1${path}`, { headers: this.headers }).on("error", () => {});
    await once(
      socket.on("message", (report) => hear(JSON.parse(String(report)))),
      "message",
    );
    const send = (command: object) => socket.send(Buffer.from(JSON.stringify(command)));
    const key = (key: string, down: boolean) => send({ type: "input", input: { input: "key", key, down } });
    return { socket, send, key };
  }
}

export class Client {
  static readonly open = new Set<Client>();
  readonly provider: WebsocketProvider;
  readonly closeCodes: number[] = [];
  /** What this client has said, in order, and how much of that the server has called saved. */
  readonly said: string[] = [];
  savedCount = 0;
  private asked = 0;
  private readonly marks = new Map<number, { count: number; echoed: () => void }>();

  constructor(
    program: Program,
    script: string,
    readonly doc: Y.Doc,
  ) {
    class Authorised extends WebSocket {
      constructor(url: string) {
        super(url, { headers: program.headers });
        this.on("error", () => {});
      }
    }
    const options = { WebSocketPolyfill: Authorised as never, disableBc: true, maxBackoffTime: 200 };
    this.provider = new WebsocketProvider(`${program.url.replace("http", "ws")}/api/v1/sync`, script, doc, options);
    this.provider.on("connection-close", (event) => event && this.closeCodes.push(event.code));
    this.provider.messageHandlers[SAVE_MARK] = (_, { arr }) => {
      const mark = this.marks.get(Number(Buffer.from(arr.subarray(1))));
      this.savedCount = Math.max(this.savedCount, mark?.count ?? 0);
      mark?.echoed();
    };
    Client.open.add(this);
  }

  async connected() {
    if (!this.provider.synced) await new Promise((synced) => this.provider.once("sync", synced));
  }

  /** Adds a block that says a word that is said nowhere else, and returns the word. */
  say() {
    const word = `w${this.doc.clientID}x${this.said.length}`;
    this.doc.transact(() => {
      this.doc.getMap("kinds").set(word, "text.say");
      this.doc.getMap("places").set(word, "s1|then|a0");
      this.doc.getMap("values").set(`${word}|1`, word);
    });
    this.said.push(word);
    return word;
  }

  has = (word: string) => this.doc.getMap("kinds").has(word);

  /** Resolves with the echo, which never comes if the socket closes first. */
  ask() {
    return new Promise<void>((echoed) => {
      if (!this.provider.synced) return;
      this.marks.set(++this.asked, { count: this.said.length, echoed });
      this.provider.ws?.send(Buffer.concat([Buffer.of(SAVE_MARK), Buffer.from(`${this.asked}`)]));
    });
  }

  /** Asks again after each reconnection, as the editor does. */
  saved() {
    return new Promise<void>((done) => {
      const ask = () =>
        this.ask().then(() => {
          this.provider.off("sync", ask);
          done();
        });
      this.provider.on("sync", ask);
      ask();
    });
  }

  /** Keeps editing and asking until the returned function is called. */
  keepEditing(everyMs: number) {
    const timer = setInterval(() => {
      this.say();
      this.ask();
    }, everyMs);
    this.doc.on("destroy", () => clearInterval(timer));
    return () => clearInterval(timer);
  }

  get savedWords() {
    return this.said.slice(0, this.savedCount);
  }

  /** Ends it for good, with whatever it had not sent. */
  close() {
    this.provider.destroy();
    this.doc.destroy();
    Client.open.delete(this);
  }
}

/** The words that a script's file or text says, in order. */
export const wordsIn = (file: string) => [...new Set(file.match(/w\d+x\d+/g))];
