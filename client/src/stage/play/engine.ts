// Fetches what it takes to run a game in this browser.

import moduleUrl from "../../../wasm/player.wasm?url";

const NOT_HERE = "The part of the studio that plays games has not arrived. Check your connection. Trying again…";
const OUTDATED = "The studio has been updated. Reload this page to play.";
const REFUSED = "This browser cannot run games, because WebAssembly is turned off or short of memory.";

export class EngineError extends Error {
  /** Whether trying again may help. */
  readonly canPass = this.message === NOT_HERE;
}

async function fetchEngine(priority: RequestPriority): Promise<WebAssembly.Module> {
  const response = await fetch(moduleUrl, { priority }).catch(() => undefined);
  const bytes = response?.ok && (await response.arrayBuffer().catch(() => undefined));
  if (!bytes) throw new EngineError(response?.status === 404 ? OUTDATED : NOT_HERE);
  try {
    return await WebAssembly.compile(bytes);
  } catch {
    throw new EngineError(REFUSED);
  }
}

let loading: Promise<WebAssembly.Module> | undefined;

/** It is loaded once. After a failure, the next call tries again. */
export function loadEngine(priority: RequestPriority = "auto"): Promise<WebAssembly.Module> {
  loading ??= fetchEngine(priority).catch((error) => {
    loading = undefined;
    throw error;
  });
  return loading;
}
