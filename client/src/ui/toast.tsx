import { useEffect } from "react";
import { usePathname } from "wouter/use-browser-location";
import { watchCause } from "../api/causes";
import { holdButton } from "./accidents";
import { Icon } from "./Icon";
import { createStore } from "./store";
import { messageOf } from "./words";

interface Message {
  text: string;
  /** What went wrong, and on which page. */
  failed?: { error: unknown; path: string };
  undo?(): Promise<unknown>;
}

const SHOWN_MS = 6_000;

const shown = createStore<Message | undefined>(undefined);
export const dismissToast = (): void => shown.set(undefined);

/** Says that something was done. With `undo`, it stays until it is dismissed. */
export const toast = (text: string, undo?: Message["undo"]): void => shown.set({ text, undo });

/** Runs an action. If it succeeds, a failure that was showing when it began is out of date, and goes. */
export async function supersede(action: () => unknown): Promise<void> {
  const before = shown.get();
  await action();
  if (before?.failed && shown.get() === before) dismissToast();
}

/** Runs an action that has no form to show its failure in. The button that began it waits until it ends. */
export async function attempt(action: () => unknown): Promise<void> {
  const release = holdButton();
  try {
    await supersede(action);
  } catch (error) {
    shown.set({ text: messageOf(error), failed: { error, path: location.pathname } });
  }
  release?.();
}

/** Deleting a thing takes away the button that had the focus, and Undo is the likeliest next step. */
function adoptLostFocus(button: HTMLElement | null): () => void {
  const holder = document.activeElement;
  const adopt = (): void => {
    if (document.activeElement === document.body && (holder === document.body || !holder?.isConnected)) button?.focus();
  };
  // The thing may leave the page only after its toast has come.
  const watcher = new MutationObserver(() => {
    if (holder?.isConnected) return;
    adopt();
    watcher.disconnect();
  });
  watcher.observe(document.body, { childList: true, subtree: true });
  adopt();
  return () => watcher.disconnect();
}

export function Toast() {
  const message = shown.use();
  const path = usePathname();
  useEffect(() => {
    if (message?.failed?.path === path) return watchCause(message.failed.error, dismissToast);
    if (message?.failed) dismissToast();
  }, [message, path]);
  useEffect(() => {
    if (!message || message.undo || message.failed) return;
    const timer = setTimeout(dismissToast, SHOWN_MS);
    return () => clearTimeout(timer);
  }, [message]);
  const undo = async (): Promise<void> => {
    await message?.undo?.();
    // An undo that could not do all that was asked has said so itself.
    if (shown.get() === message || !shown.get()) toast("Undone.");
  };
  return (
    <div className="toasts" aria-live="polite">
      {message && (
        <section className="toast" aria-label="Message">
          <Icon name={message.failed ? "alert" : "check"} />
          <p>{message.text}</p>
          {message.undo && (
            <button
              type="button"
              className="button"
              key={message.text}
              ref={adoptLostFocus}
              onClick={() => attempt(undo)}
            >
              Undo
            </button>
          )}
          <button type="button" className="button quiet square" aria-label="Dismiss" onClick={dismissToast}>
            <Icon name="close" />
          </button>
        </section>
      )}
    </div>
  );
}
