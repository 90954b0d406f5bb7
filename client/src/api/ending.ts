// Only the server can take the session's cookie away, and Log out must work without it. So a second cookie, which lasts
// exactly as long and is there for every window and later visit, names the user whose session is still to be ended.

const COOKIE = "prose_logged_out";
const RETRY_MS = 2_000;
const LONGEST_WAIT_MS = 10_000;

/** The server refuses a request with this header unless the session is that user's. */
export const USER_HEADER = "Prose-User";

export const loggedOutUser = (): string | undefined =>
  new RegExp(`(?:^|; )${COOKIE}=(\\w+)`).exec(document.cookie)?.[1];

function setCookie(value: string): void {
  // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store needs HTTPS
  document.cookie = `${COOKIE}=${value}; Path=/; SameSite=Lax`;
}

/** From now on this browser does not use the user's session. The server ends it as soon as it answers. */
export function endSession(userId: string): void {
  setCookie(userId);
  void finishEnding();
}

let telling: Promise<boolean> | undefined;
let retry: ReturnType<typeof setTimeout> | undefined;

/** Says whether the server knows of every log-out. It keeps trying until that is so. */
export async function finishEnding(): Promise<boolean> {
  const userId = loggedOutUser();
  if (!userId) return true;
  telling ??= tellServer(userId);
  return telling;
}

async function tellServer(userId: string): Promise<boolean> {
  clearTimeout(retry);
  const response = await fetch("/api/v1/session", {
    method: "DELETE",
    headers: { [USER_HEADER]: userId },
    // The window is often closed straight after.
    keepalive: true,
    signal: AbortSignal.timeout(LONGEST_WAIT_MS),
  }).catch(() => undefined);
  const hasEnded = response?.status === 204 || response?.status === 401;
  if (!hasEnded) retry = setTimeout(finishEnding, RETRY_MS);
  else if (loggedOutUser() === userId) setCookie("; Max-Age=0");
  telling = undefined;
  return hasEnded;
}
