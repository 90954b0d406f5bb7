import { useEffect } from "react";
import { Icon } from "./Icon";
import { createStore } from "./store";
import { messageOf } from "./words";

interface Message {
  text: string;
  failed?: boolean;
  undo?(): Promise<unknown>;
}

const SHOWN_MS = 6_000;

const shown = createStore<Message | undefined>(undefined);
export const dismissToast = (): void => shown.set(undefined);

/** Says that something was done. With `undo`, it stays until it is dismissed. */
export const toast = (text: string, undo?: Message["undo"]): void => shown.set({ text, undo });

/** Runs an action that has no form to show its failure in. */
export async function attempt(action: () => unknown): Promise<void> {
  try {
    await action();
  } catch (error) {
    shown.set({ text: messageOf(error), failed: true });
  }
}

/** Deleting a thing takes away the button that had the focus, and Undo is the likeliest next step. */
function adoptLostFocus(button: HTMLElement | null): void {
  if (document.activeElement === document.body) button?.focus();
}

export function Toast() {
  const message = shown.use();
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
