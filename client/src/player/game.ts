// Finds the game: in the page if it was exported, and otherwise behind the play link that is the page's address.

import { decompress } from "fzstd";
import type { Schemas } from "../api/client";
import { transport } from "../stage/art/loading";

export interface Game {
  /** A play link does not tell its project's name. */
  title?: string;
  playable: Schemas["Playable"];
  module: WebAssembly.Module;
  /** The address under which `/uploads` is. */
  base: string;
}

const UNREACHABLE = "The game did not arrive. Check your connection, then try again.";
const UNRUNNABLE = "This browser cannot run the game, because WebAssembly is turned off or the file is damaged.";

function contentOf(element: HTMLElement): Response {
  const letters = atob(element.textContent);
  const bytes = new Uint8Array(letters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = letters.charCodeAt(at);
  return new Response(bytes, { headers: { "Content-Type": element.dataset.type ?? "" } });
}

async function loadModule(): Promise<WebAssembly.Module> {
  try {
    const packed = await contentOf(document.getElementById("module") as HTMLElement).arrayBuffer();
    return await WebAssembly.compile(decompress(new Uint8Array(packed)) as Uint8Array<ArrayBuffer>);
  } catch {
    throw new Error(UNRUNNABLE);
  }
}

/** The page has an upload under its tag, and a second form of it only where some browser needs one. */
async function fetchEmbedded(url: string): Promise<Response> {
  const [tag, wantsRendition] = url.slice(url.indexOf("?") + 1).split("&");
  const rendition = wantsRendition && document.getElementById(`rendition-${tag}`);
  const element = rendition || document.getElementById(`upload-${tag}`);
  return element ? contentOf(element) : new Response('{"detail":"It is not in this file."}', { status: 422 });
}

async function fetchLinked(url: string): Promise<Game["playable"]> {
  const response = await transport.fetch(url).catch(() => undefined);
  const body = await response?.json().catch(() => undefined);
  if (response?.ok && body) return body;
  throw new Error(body?.detail ?? UNREACHABLE);
}

export async function loadGame(): Promise<Game> {
  const embedded = document.getElementById("game")?.textContent;
  if (embedded) {
    transport.fetch = fetchEmbedded;
    return { ...JSON.parse(embedded), module: await loadModule(), base: "" };
  }
  transport.fetch = (url) => fetch(url, { credentials: "omit" });
  const base = `/api/v1/play-links/${location.pathname.split("/")[2]}/game`;
  const [playable, module] = await Promise.all([fetchLinked(base), loadModule()]);
  return { playable, module, base };
}
