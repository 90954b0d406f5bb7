/** Firefox puts the question to the person. Other browsers decide by themselves. */
const PROMPTS = navigator.userAgent.includes("Firefox/");

let hasAsked = false;

/**
 * Asks the browser not to clear its storage, once in a tab's life. Nobody is prompted until they have work that the server
 * cannot take. Nothing relies on the answer, and plain HTTP has no way to ask.
 */
export function askToPersist(isWorkAtRisk: boolean): void {
  if (hasAsked || (PROMPTS && !isWorkAtRisk)) return;
  hasAsked = true;
  navigator.storage?.persist?.().catch(() => {});
}
