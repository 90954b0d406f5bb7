// Fetches what it takes to run a game in this browser.

import moduleUrl from "../../../wasm/player.wasm?url";
import workerUrl from "./player.worker?worker&url";

export interface Engine {
  module: WebAssembly.Module;
  newWorker(): Worker;
}

export const NOT_HERE = "The part of the studio that plays games has not arrived. Check your connection. Trying again…";
const OUTDATED = "The studio has been updated. Reload this page to play.";
const REFUSED = "This browser cannot run games, because WebAssembly is turned off or short of memory.";

export class EngineError extends Error {
  /** Whether trying again may help. */
  readonly canPass = this.message === NOT_HERE;
}

async function fetchWhole(url: string, priority: RequestPriority): Promise<ArrayBuffer> {
  const response = await fetch(url, { priority }).catch(() => undefined);
  const bytes = response?.ok && (await response.arrayBuffer().catch(() => undefined));
  if (!bytes) throw new EngineError(response?.status === 404 ? OUTDATED : NOT_HERE);
  return bytes;
}

async function fetchEngine(priority: RequestPriority): Promise<Engine> {
  // Each worker then takes its script from the browser's cache, with or without a network.
  const [bytes] = await Promise.all([fetchWhole(moduleUrl, priority), fetchWhole(workerUrl, priority)]);
  try {
    return { module: await WebAssembly.compile(bytes), newWorker: () => new Worker(workerUrl) };
  } catch {
    throw new EngineError(REFUSED);
  }
}

let loading: Promise<Engine> | undefined;

/** It is loaded once. After a failure, the next call tries again. */
export function loadEngine(priority: RequestPriority = "auto"): Promise<Engine> {
  loading ??= fetchEngine(priority).catch((error) => {
    loading = undefined;
    throw error;
  });
  return loading;
}
