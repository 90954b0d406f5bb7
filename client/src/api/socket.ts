const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 5_000;

export const socketUrl = (path: string): string => location.origin.replace("http", "ws") + path;

/** With these codes the server says that trying again will not help. */
export const isFinal = (code: number): boolean => code >= 4400 && code < 4500;

/** The server is there, and says in the reason why it cannot serve this socket for now. */
export const TRY_AGAIN = 4503;

/** Spread out, so that a whole class does not come back in one instant. */
export const retryDelay = (failures: number): number =>
  Math.min(FIRST_RETRY_MS * 2 ** failures, LONGEST_RETRY_MS) * (0.5 + Math.random() / 2);
