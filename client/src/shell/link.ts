import { useLocationProperty } from "wouter/use-browser-location";

/** The token or code after the `#`, without the punctuation that a link takes along from the sentence it stood in. */
export const useLinkSecret = (): string => useLocationProperty(() => /^#([\w-]*)/.exec(location.hash)?.[1] ?? "");

const KEPT = "prose:link";

/** For a trip to the sign-in provider, which loses what follows the `#`. In the query, it would end up in logs. */
export function keepLinkSecret(): void {
  if (location.hash) sessionStorage.setItem(KEPT, location.pathname + location.hash);
}

try {
  const kept = sessionStorage.getItem(KEPT);
  if (kept?.startsWith(`${location.pathname}#`)) {
    sessionStorage.removeItem(KEPT);
    if (!location.hash) history.replaceState(history.state, "", kept);
  }
} catch {
  // A browser that refuses storage has kept nothing.
}
