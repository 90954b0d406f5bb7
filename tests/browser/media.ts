// A game that shows and plays the files of tests/media, for the tests of every browser.

import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { zipSync } from "fflate";

export const sample = (name: string) => readFileSync(`tests/media/${name}`);

export const SOUNDS = `plain.wav adpcm-ima.wav adpcm-ms.wav mu-law.wav float.wav 24-bit.wav 2-khz.wav piped-ffmpeg.wav
  piped-sox.wav 8-channels.flac 384-khz.flac plain.flac plain.mp3 bare.mp3 vorbis.ogg plain.m4a android.m4a
  fragmented.m4a he-aac.m4a`.split(/\s+/);
export const STILLS = `plain.png 16-bit.png plain.gif plain.jpg progressive.jpg cmyk.jpg turned.jpg lossy.webp
  lossless.webp turned.webp`.split(/\s+/);
export const ANIMATIONS = ["animated.gif", "animated.png", "animated.webp"];

export const idOf = (name: string) => `file_${name.replace(/\W/g, "_")}`;

const zip = (files: [path: string, content: Buffer][]) => Buffer.from(zipSync(Object.fromEntries(files)));

/**
 * A zipped project whose pictures stand side by side, and which plays the first of its sounds as music. With `broken`,
 * it is an export from version 0.1.0, which stored those bytes in place of the samples.
 */
export function gameOf(pictures: string[], sounds: string[], broken: Record<string, Buffer> = {}) {
  const entry = (name: string) => ({ id: idOf(name), name });
  const json = (value: unknown) => Buffer.from(JSON.stringify(value));
  const file = (folder: string) => (name: string) =>
    [`${folder}/${idOf(name)}.${name.split(".")[1]}`, broken[name] ?? sample(name)] as [string, Buffer];
  const assets = pictures.map((name) => ({ ...entry(name), kind: "image" }));
  const width = 24 / pictures.length;
  const objects = pictures.map((name, at) => ({ look: idOf(name), x: (at + 0.5) * width - 12, width, height: 18 }));
  const play = { category: "audio", id: "play_music", inputs: { 1: idOf(sounds[0]) } };
  const tags = Object.values(broken).map((bytes) => createHash("sha256").update(bytes).digest("base64url"));
  return zip([
    [".prose/link.json", json({ project: "old", base: { files: tags.map((tag) => ({ key: tag, label: tag, tag })) } })],
    ["project.json", json({ scenes: [{ id: "one", name: "One" }], assets, music: sounds.map(entry) })],
    ["scenes/one.json", json({ objects: [{ hidden: true, scripts: ["band"] }, ...objects] })],
    ["scripts/band.json", json({ sentences: [{ when: [{ category: "events", id: "started" }], then: [play] }] })],
    ...pictures.map(file("images")),
    ...sounds.map(file("music")),
  ]);
}

/** Runs in the page. The colours of the top and the bottom of each of the pictures that fill a canvas. */
export function colorsOn(selector: string, count: number) {
  const canvas = document.querySelector<HTMLCanvasElement>(selector);
  const at = (x: number, y: number) => {
    const [red, green, blue] = canvas.getContext("2d").getImageData(x * canvas.width, y * canvas.height, 1, 1).data;
    // Browsers turn CMYK into colours that are further from pure.
    return red > 200 && green + blue < 100 ? "red" : blue > 130 && red + green < 120 ? "blue" : "other";
  };
  return Array.from({ length: count }, (_, n) => [0.25, 0.75].map((y) => at((n + 0.3) / count, y)).join());
}

/** Runs in the page. Notes the pitch of each sound that starts, to the nearest 20 Hz, in `window.pitches`. */
export function recordPitches() {
  const { start } = AudioBufferSourceNode.prototype;
  const pitches: number[] = [];
  Object.assign(window, { pitches });
  AudioBufferSourceNode.prototype.start = function (this: AudioBufferSourceNode) {
    const tenth = this.buffer.sampleRate / 10;
    const samples = this.buffer.getChannelData(0).subarray(tenth, 4 * tenth);
    const waves = samples.filter((sample, at) => sample >= 0 && samples[at - 1] < 0).length;
    pitches.push(Math.round(waves / 0.3 / 20) * 20);
    start.call(this);
  };
}
