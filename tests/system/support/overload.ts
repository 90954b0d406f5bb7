// Loads that each keep to every limit on one request, and are too much together. Each is one person's.

import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { expect } from "@playwright/test";
import { zipSync } from "fflate";
import { WebSocket } from "ws";
import { PASSWORD, type Studio } from "../../browser/server";
import { Program } from "./client";

const MIB = 1024 * 1024;
const REFUSALS = [409, 413, 429, 503, 507];

export interface Scale {
  /** In the long script. */
  blocks: number;
  /** In the script whose zip is tiny, and in the uploads of the student whose data is exported. */
  bytes: number;
  /** Requests that never end. */
  stalled: number;
  unfinishedImportBytes: number;
}

export const FULL: Scale = { blocks: 100_000, bytes: 56 * MIB, stalled: 2_000, unfinishedImportBytes: 256 * MIB };

/** Runs to its end, and gives each answer's status, or each socket's close code. */
type Load = () => Promise<number[]>;

export const peakMebibytes = (studio: Studio) =>
  Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${studio.pid}/status`, "utf8"))?.[1]) / 1024;

const times = <T>(count: number, make: (at: number) => Promise<T>) =>
  Promise.all(Array.from({ length: count }, (_, at) => make(at)));

/** Reads the answer without keeping it. It must be a success, or a refusal that says why. */
async function status(asking: Promise<Response>) {
  const response = await asking;
  if (response.ok) {
    for await (const _ of response.body ?? []);
  } else {
    const { detail } = await response.json();
    expect(REFUSALS, detail).toContain(response.status);
    expect(detail).toMatch(/\w\.$/);
  }
  return response.status;
}

const scriptOf = (count: number, block: string) =>
  `{"format":1,"sentences":[{"when":[{"category":"events","id":"started"}],"then":[${Array(count - 1).fill(block)}]}]}`;
const longScript = (blocks: number) => scriptOf(blocks, '{"category":"text","id":"say","inputs":{"1":"Hello"}}');
const zipOf = (script: string) =>
  zipSync({ "project.json": Buffer.from('{"format":1}'), "scripts/long.json": Buffer.from(script) });

/** Noise, which no compression makes smaller. */
function sound(bytes: number) {
  const head = Buffer.from(
    "RIFF....WAVEfmt \x10\0\0\0\x01\0\x01\0\x44\xac\0\0\x88\x58\x01\0\x02\0\x10\0data....",
    "latin1",
  );
  head.writeUInt32LE(bytes - 8, 4);
  head.writeUInt32LE(bytes - head.length, 40);
  return Buffer.concat([head, randomBytes(bytes - head.length)]);
}

async function withLongScript(studio: Studio, name: string, blocks: number) {
  const person = await Program.of(studio, name);
  const project = `/projects/${(await person.json("POST", "/projects", { name })).id}`;
  const { id } = await (await person.upload("PUT", `${project}/scripts/long.json`, longScript(blocks))).json();
  return { person, project, script: `/scripts/${id}` };
}

async function school(studio: Studio) {
  const token = async (username: string) =>
    new Program(studio.url, (await studio.command(["token", "create", "--user", username])).stdout.trim(), username);
  await studio.command(["user", "add", "teacher", "--teacher"], PASSWORD);
  const teacher = await token("teacher");
  const { id, code } = await teacher.json("POST", "/classes", { name: "Year 7" });
  const starter = (await teacher.json("POST", "/projects", { name: "Starter" })).id;
  const task = `/assignments/${(await teacher.json("POST", `/classes/${id}/assignments`, { name: "Game", starter })).id}`;
  const enrol = async (username: string) => {
    const body = JSON.stringify({ code, username, password: PASSWORD });
    expect((await fetch(`${studio.url}/api/v1/classes/join`, { method: "POST", body })).status).toBe(201);
    const student = await token(username);
    return { student, copy: `/projects/${(await student.json("POST", `${task}/start`)).project}` };
  };
  return { teacher, place: `/classes/${id}`, task, enrol };
}

/** Requests that stop one byte short, and stay open until the signal. */
function stall(studio: Studio, count: number, head: string, bytes: number, signal: AbortSignal): Load {
  const body = Buffer.alloc(bytes - 1, " ");
  const send = async () => {
    const socket = connect({ port: Number(new URL(studio.url).port), host: "127.0.0.1", signal });
    socket.on("error", () => {}).write(`${head}\r\nHost: localhost\r\nContent-Length: ${bytes}\r\n\r\n`);
    await new Promise((sent) => socket.write(body, sent).valueOf() || socket.once("data", sent));
  };
  return () => times(count, send).then(() => []);
}

/** Sets each load up. What they leave open stays so until the signal. */
export async function prepareLoads(studio: Studio, scale: Scale, signal: AbortSignal): Promise<Record<string, Load>> {
  const [staller, importer, hoarder, singer] = await times(4, (at) => Program.of(studio, `person ${at}`));
  const [reader, player, copier] = await times(3, (at) => withLongScript(studio, `author ${at}`, scale.blocks));
  const [longZip, fatZip] = [
    longScript(scale.blocks),
    scriptOf(scale.bytes / 65_536, `{"category":"text","id":"say","inputs":{"1":"${"x".repeat(65_000)}"}}`),
  ].map(zipOf);

  const { teacher, place, task, enrol } = await school(studio);
  const [diligent, hasty] = [await enrol("diligent"), await enrol("hasty")];
  for (let at = 0; at < 7; at++) {
    const path = `${diligent.copy}/uploads/music?name=song${at}.wav`;
    expect((await diligent.student.upload("POST", path, sound(scale.bytes / 8))).status).toBe(201);
  }
  for (let at = 0; at < 50; at++) await diligent.student.json("POST", `${task}/hand-in`);
  const game = (await singer.newScript()).project;
  const song = await (
    await singer.upload("POST", `${game}/uploads/music?name=song.wav`, sound(scale.bytes / 8))
  ).json();

  const play = async () => {
    const socket = new WebSocket(`${studio.url}/api/v1${player.project}/play`, { headers: player.person.headers });
    signal.addEventListener("abort", () => socket.terminate());
    const playing = new Promise<number>((done) => socket.on("message", (it) => /"frame"/.test(`${it}`) && done(200)));
    return Promise.race([playing, once(socket, "close").then(([code]) => code)]);
  };
  const oneByOne = async (count: number, ask: () => Promise<Response>) => {
    const statuses: number[] = [];
    while (statuses.length < count) statuses.push(await status(ask()));
    return statuses;
  };
  const importing = `POST /api/v1/projects/import HTTP/1.1\r\nAuthorization: Bearer ${staller.token}`;
  return {
    "log-ins that never end": stall(studio, scale.stalled, "POST /api/v1/session HTTP/1.1", MIB, signal),
    "imports that never end": stall(studio, 13, importing, scale.unfinishedImportBytes, signal),
    "16 imports of a long script": () => times(16, () => status(importer.upload("POST", "/projects/import", longZip))),
    "15 reads of its version": () => times(15, () => status(reader.person.send("GET", `${reader.script}/versions/1`))),
    "playing it in 10 tabs": () => times(10, play),
    "duplicating it 21 times": async () => [
      ...(await oneByOne(21, () => copier.person.send("POST", `${copier.script}/duplicate`))),
      await status(copier.person.send("GET", `${copier.project}/outline`)),
    ],
    "importing a tiny zip of a fat script 30 times": () =>
      oneByOne(30, () => hoarder.upload("POST", "/projects/import", fatZip)),
    "exporting 50 hand-ins": async () => [await status(teacher.send("GET", `${place}/students/diligent/export`))],
    "200 hand-ins": () => times(200, () => status(hasty.student.send("POST", `${task}/hand-in`))),
    "250 fetches of a song": () => times(250, () => status(singer.send("GET", `${game}/uploads/music/${song.id}`))),
  };
}

/** How often each came, as `200 × 15`. */
export const tally = (statuses: number[]) =>
  [...new Set(statuses)]
    .sort()
    .map((code) => `${code} × ${statuses.filter((it) => it === code).length}`)
    .join(", ");
