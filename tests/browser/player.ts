// The module that plays games, in its own worker, driven beat by beat.

import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import type { Order } from "../../client/src/stage/play/player.worker";
import { bundle } from "./bundle";

/** A request to the module, or one beat. */
export type Step = Exclude<Order, number[]> | "beat";

export const beats = (count: number): Step[] => Array(count).fill("beat");

/** Enough beats for a status and an insight to come, in which the game stands still. */
export const SETTLE: Step[] = [{ command: { type: "pause", paused: true } }, ...beats(6)];

/** Gives a function that takes steps in a new worker, and gives the reports of each beat. */
export async function openPlayer(page: Page) {
  const script = await bundle("client/src/stage/play/player.worker.ts");
  const module = await page.evaluateHandle(
    (wasm) => WebAssembly.compile(Uint8Array.from(atob(wasm), (letter) => letter.charCodeAt(0))),
    readFileSync("client/wasm/player.wasm", "base64"),
  );
  return async (steps: Step[]) => {
    const answers = await page.evaluate(take, [script, module, JSON.stringify(steps)]);
    return answers.map((answer) => answer.split("\n").flatMap((line) => (line ? JSON.parse(line) : [])));
  };
}

async function take([script, module, json]): Promise<string[]> {
  const worker = new Worker(URL.createObjectURL(new Blob([script])));
  const [steps, answers] = [JSON.parse(json), []];
  let count = 0;
  worker.postMessage(module);
  for (const step of steps) worker.postMessage(step === "beat" ? [(count++ * 1000) / 60] : step);
  await new Promise((done, fail) => {
    worker.onmessage = ({ data }) => answers.push(data) === count && done(answers);
    worker.onerror = ({ message }) => fail(new Error(message));
  });
  worker.terminate();
  return answers;
}
