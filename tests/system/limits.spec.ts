// The limits on size, with the densest input that each allows. The server has a cap on its CPU time, and its peak
// memory is read after each case. The limits on counts are in tests/api/limits.rs.

import { once } from "node:events";
import { zipSync } from "fflate";
import * as encoding from "lib0/encoding";
import { WebSocket } from "ws";
import { expect, isLong, Program, Studio, test } from "./support";
import { peakMebibytes } from "./support/overload";

const MIB = 1024 * 1024;
const CPU_SECONDS = 300;
const SAVED = 0;

/** Sends an input of some size to a new project, and gives the status or the close code. */
type Send = (owner: Program, place: { project: string; id: string }, size: number) => Promise<number>;

const put =
  (path: string, body: (size: number) => string | Uint8Array, method = "PUT"): Send =>
  async (owner, { project }, size) =>
    (await owner.upload(method, project + path, body(size))).status;

const filled = (bytes: number, head: string, unit: string, tail = "") =>
  (head + unit.repeat((bytes - head.length - tail.length) / unit.length) + tail).padEnd(bytes);

const list = (count: number, item: string) => `[${Array(count).fill(item)}]`;
const script = (sentences: string) => `{"format":1,"sentences":${sentences}}`;
const SAY = '{"category":"text","id":"say"}';
const ADD = '{"category":"math","id":"add","inputs":{"1":';
const putScript = (sentences: (size: number) => string) => put("/scripts/b.json", (size) => script(sentences(size)));
const PROJECT = Buffer.from('{"format":1}');
const postZip = (level: 0 | 1, files: (size: number) => object) =>
  put("/folder", (size) => zipSync({ "project.json": PROJECT, ...files(size) }, { level }), "POST");

/** One update of `count` writes. `write` encodes each, as client 1. */
const update =
  (write: (encoder: encoding.Encoder, clock: number) => void): Send =>
  async (owner, { id }, count) => {
    const bytes = encoding.encode((encoder) => {
      for (const number of [1, count, 1, 0]) encoding.writeVarUint(encoder, number);
      for (let clock = 0; clock < count; clock++) write(encoder, clock);
      encoding.writeVarUint(encoder, 0);
    });
    const socket = new WebSocket(`${owner.url}/api/v1/sync/${id}`, { headers: owner.headers });
    await once(
      socket.on("error", () => {}),
      "open",
    );
    socket.send(
      encoding.encode((encoder) => {
        encoding.writeUint8Array(encoder, Uint8Array.of(0, 2));
        encoding.writeVarUint8Array(encoder, bytes);
      }),
    );
    socket.send(Uint8Array.of(102));
    return new Promise((end) => socket.on("close", end).on("message", ([type]) => type === 102 && end(SAVED)));
  };

const writing = (value: unknown) => (encoder: encoding.Encoder, clock: number) => {
  encoding.writeUint8Array(encoder, Uint8Array.of(0x28, 1));
  encoding.writeVarString(encoder, "values");
  encoding.writeVarString(encoder, `b|${clock.toString(36)}`);
  encoding.writeVarUint(encoder, 1);
  encoding.writeAny(encoder, value);
};

interface Limit {
  send: Send;
  edge: number;
  /** The answers at the edge and past it. */
  answers: [number, number];
  /** The server's peak, in MiB. */
  memory: number;
  /** An unoptimised server takes minutes at this edge, so the quick mode only goes past it. */
  isSlow?: boolean;
}

const LIMITS: Record<string, Limit> = {
  "blocks in a script": {
    send: putScript((count) => `[{"then":${list(count, SAY)}}]`),
    edge: 100_000,
    answers: [201, 422],
    memory: 600,
    isSlow: true,
  },
  "sentences in a script": {
    send: putScript((count) => list(count, "{}")),
    edge: 100_000,
    answers: [201, 422],
    memory: 600,
    isSlow: true,
  },
  "levels of blocks": {
    send: putScript((depth) => `[{"when":[${ADD.repeat(depth - 1)}1${"}}".repeat(depth - 1)}]}]`),
    edge: 128,
    answers: [201, 422],
    memory: 200,
  },
  "bytes in a slot": {
    send: putScript((bytes) => `[{"name":"${"x".repeat(bytes)}"}]`),
    edge: 64 * 1024,
    answers: [201, 422],
    memory: 200,
  },
  "bytes in a script file, all of them sentences": {
    send: put("/scripts/b.json", (bytes) => filled(bytes, '{"format":1,"sentences":[{}', ",{}", "]}")),
    edge: 64 * MIB,
    answers: [422, 413],
    memory: 600,
    isSlow: true,
  },
  "bytes in a script file, all of them brackets": {
    send: put("/scripts/b.json", (bytes) => filled(bytes, '{"format":1,"more":', "[")),
    edge: 64 * MIB,
    answers: [422, 413],
    memory: 600,
    isSlow: true,
  },
  "bytes in a hand-written file, all of them statements": {
    send: put("/text/b.prose", (bytes) => filled(bytes, "function f() {", "g();", "}")),
    edge: 16 * MIB,
    answers: [201, 413],
    memory: 2000,
    isSlow: true,
  },
  "bytes in a hand-written file, all of them errors": {
    send: put("/text/b.prose", (bytes) => filled(bytes, "", "(")),
    edge: 16 * MIB,
    answers: [201, 413],
    memory: 2000,
    isSlow: true,
  },
  "bytes in a registry file, all of them numbers": {
    send: put("/blocks/b", (bytes) => filled(bytes, '{"category":[0', ",0", "]}")),
    edge: MIB,
    answers: [422, 413],
    memory: 300,
  },
  "files in a zip": {
    send: postZip(0, (count) => Array(count - 1).fill(Buffer.of())),
    edge: 50_000,
    answers: [200, 413],
    memory: 300,
  },
  "bytes in a zip, once it is unzipped": {
    send: postZip(1, (bytes) => ({ "text/a.prose": Buffer.alloc(bytes - PROJECT.length, " ") })),
    edge: 256 * MIB,
    answers: [422, 413],
    memory: 900,
    isSlow: true,
  },
  "writes in an update": {
    send: update(writing(true)),
    edge: 2_000_000,
    answers: [SAVED, 4413],
    memory: 2000,
    isSlow: true,
  },
  "bytes in an update": {
    send: update(writing("x".repeat(65_500))),
    edge: 1_024,
    answers: [SAVED, 4413],
    memory: 900,
    isSlow: true,
  },
};

for (const [name, { send, edge, answers, memory, isSlow }] of Object.entries(LIMITS)) {
  test(name, async ({ keep }) => {
    const studio = await keep(Studio.launch({ through: ["prlimit", `--cpu=${CPU_SECONDS}`] }));
    const owner = await Program.of(studio, "owner");
    const place = await owner.newScript();
    const contents = async () => (await owner.send("GET", `${place.project}/folder`)).headers.get("etag");
    const before = await contents();
    expect(await send(owner, place, edge + 1)).toBe(answers[1]);
    expect(await contents()).toBe(before);
    if (isLong || !isSlow) {
      expect(await send(owner, place, edge)).toBe(answers[0]);
      const { changed } = await owner.json("GET", `${place.project}/outline`);
      await owner.text("GET", `${place.project}/contents?keys=${encodeURIComponent(changed.at(-1))}`);
    }
    expect(peakMebibytes(studio)).toBeLessThan(memory);
  });
}
