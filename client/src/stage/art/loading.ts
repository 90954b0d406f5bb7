// Fetches uploads, and remembers why those that cannot be used cannot.

import { createStore } from "../../ui/store";

/** Fired when a file has arrived, has failed or may be tried again, and so every canvas is out of date. */
export const ART_LOADED = "stage-art-loaded";
/** How long a failure that can pass stands before the file is asked for again. */
export const RETRY_MS = 3000;

/** By the file's address. It is also set anew when a file arrives, so whatever follows it is drawn again then. */
export const failures = createStore<ReadonlyMap<string, string>>(new Map());

/** The standalone player has its own way to its uploads. */
export const transport = { fetch: (url: string): Promise<Response> => fetch(url) };

class FetchFailure extends Error {
  constructor(readonly refusal?: string) {
    super(refusal ?? "It has not arrived from the server yet.");
  }
}

/** The file as it was uploaded, or in the form that the server makes for every browser. */
export async function fetchUpload(url: string, form: "original" | "rendition"): Promise<Response> {
  try {
    const response = await transport.fetch(form === "rendition" ? `${url}&rendition=true` : url);
    if (!response.ok) throw new FetchFailure(response.status === 422 ? (await response.json()).detail : undefined);
    // It is read here, so that a connection that breaks is not taken for a file that cannot be decoded.
    return new Response(await response.arrayBuffer(), { headers: response.headers });
  } catch (error) {
    throw error instanceof FetchFailure ? error : new FetchFailure();
  }
}

export const causeOf = (error: unknown): string =>
  error instanceof FetchFailure ? error.message : "This browser could not open it.";

/** Loads each address once. One that fails gives nothing, and is among the `failures`. */
export function loadingOnce<T>(load: (url: string) => Promise<T>): (url: string) => Promise<T | undefined> {
  const attempts = new Map<string, Promise<T | undefined>>();
  const announce = () => dispatchEvent(new Event(ART_LOADED));
  const attempt = async (url: string): Promise<T | undefined> => {
    try {
      const loaded = await load(url);
      failures.set(new Map([...failures.get()].filter(([other]) => other !== url)));
      return loaded;
    } catch (error) {
      failures.set(new Map(failures.get()).set(url, causeOf(error)));
      if (error instanceof FetchFailure && !error.refusal)
        setTimeout(() => attempts.delete(url) && announce(), RETRY_MS);
    } finally {
      announce();
    }
  };
  return (url) => {
    if (!attempts.has(url)) attempts.set(url, attempt(url));
    return attempts.get(url) as Promise<T | undefined>;
  };
}
