// Calls routes by their templates in the OpenAPI document, and keeps how long each took.

import assert from "node:assert/strict";
import { once } from "node:events";
import WebSocket from "ws";

export const PASSWORD = "correct horse";

export class Tour {
  /** `times` has, by subject and job, the milliseconds of each run. `params` fills in the templates. */
  constructor(
    studio,
    times = new Map(),
    subject = "",
    params = {},
    login = { authorization: `Bearer ${studio.token}` },
  ) {
    Object.assign(this, { studio, times, subject, params, login });
  }

  of = (subject, params) => new Tour(this.studio, this.times, subject, { ...this.params, ...params }, this.login);
  as = (login) => new Tour(this.studio, this.times, this.subject, this.params, login);

  async time(job, work) {
    const start = performance.now();
    const result = await work();
    this.note(job, performance.now() - start);
    return result;
  }

  note(job, milliseconds) {
    const key = `${this.subject}\t${job}`;
    this.times.set(key, [...(this.times.get(key) ?? []), milliseconds]);
  }

  fill = (template) => template.replace(/{(\w+)}/g, (_, name) => this.params[name] ?? assert.fail(name));

  /** Returns the response with its `content`. An object is sent as JSON. */
  async send(route, body, headers) {
    const [method, template] = route.split(" ");
    const isFile = typeof body === "string" || body instanceof Uint8Array;
    // The header differs each time, which keeps an answer from being repeated from memory.
    const fresh = { "if-none-match": `"${Math.random()}"` };
    const request = { method, headers: { ...this.login, ...(method === "GET" && fresh), ...headers } };
    request.body = isFile ? body : JSON.stringify(body);
    const response = await this.time(route, async () => {
      const response = await fetch(`${this.studio.url}/api/v1${this.fill(template)}`, request);
      const isStream = response.headers.get("content-type") === "text/event-stream";
      const reader = isStream && response.body.getReader();
      const bytes = reader ? (await reader.read()).value : await response.arrayBuffer();
      if (reader) await reader.cancel();
      return Object.assign(response, { content: Buffer.from(bytes) });
    });
    assert(response.ok, `${this.subject} ${route}: ${response.ok || response.content}`);
    return response;
  }

  async call(route, body, headers) {
    const { headers: answer, content } = await this.send(route, body, headers);
    return answer.get("content-type")?.includes("json") ? JSON.parse(content) : content;
  }

  async get(...templates) {
    for (const template of templates) await this.call(`GET ${template}`);
  }

  /** Times a socket up to the first message that `isAwaited` takes. */
  async open(template, { greeting, isAwaited = () => true } = {}) {
    const url = `${this.studio.url}/api/v1${this.fill(template)}`;
    const socket = new WebSocket(url, { headers: this.login, maxPayload: 0 });
    socket.on("open", () => greeting && socket.send(greeting));
    socket.on("message", (message) => isAwaited(message) && socket.emit("awaited"));
    socket.on("close", (code, reason) => code >= 4000 && socket.emit("error", new Error(`${template}: ${reason}`)));
    await this.time(`GET ${template}`, () => once(socket, "awaited"));
    socket.close();
  }

  /** The same tour, with the session that a route gives. */
  async logIn(route, body) {
    const { headers } = await this.as({ origin: this.studio.url }).send(route, body);
    return this.as({ cookie: headers.get("set-cookie").split(";")[0], origin: this.studio.url });
  }
}
