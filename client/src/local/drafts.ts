import { useEffect, useState } from "react";
import { useUser } from "../api/session";
import { randomText } from "../model/order";
import { createStore } from "../ui/store";
import { SafeStorage } from "./safe";

/** A draft's key is this, its name, and after a line break the tab that it belongs to. */
const KEY = "draft:";
/** Logging out erases this with the drafts, which tells every tab to stop storing its own. */
const DRAFTING = "drafting";
/** Storing a long text costs more than the key that changed it. Leaving the page stores it at once. */
const WRITE_EVERY_MS = 300;

/** New at each load, since a duplicated tab has the session storage of the original. */
const TAB = randomText(8);
const TAB_BEFORE_RELOAD = swapTab();

function swapTab(): string | null {
  try {
    const before = sessionStorage.getItem("prose:tab");
    sessionStorage.setItem("prose:tab", TAB);
    return before;
  } catch {
    // Storage may be forbidden.
    return null;
  }
}

/** Changes whenever a draft begins or ends. */
const edition = createStore({});
addEventListener("storage", ({ oldValue, newValue }) => (oldValue === null || newValue === null) && edition.set({}));

const nameOf = (key: string): string => key.split("\n")[0] as string;

/**
 * One tab's draft. It starts as any draft of that name, so that a closed tab's is found again, and takes that one's
 * place with the first change. If the other tab is still open, it stores its own again.
 */
class Draft<T> {
  readonly state;
  private own: string;
  /** The key that it was read from, or last written to. */
  private source?: string;
  /** Whether it was typed in this tab. */
  private isMine: boolean;
  private timer?: ReturnType<typeof setTimeout>;

  constructor(
    private storage: SafeStorage,
    name: string,
  ) {
    this.own = `${KEY}${name}\n${TAB}`;
    const keys = storage.keys().filter((key) => nameOf(key) === KEY + name);
    const mine = [this.own, `${KEY}${name}\n${TAB_BEFORE_RELOAD}`].find((key) => keys.includes(key));
    this.isMine = mine !== undefined;
    this.source = mine ?? keys.sort()[0];
    this.state = createStore(this.source === undefined ? undefined : storage.read<T>(this.source));
  }

  set = (next: T | undefined): void => {
    const isStored = this.source === this.own;
    if (isStored && next === this.state.get()) return;
    this.state.set(next);
    this.isMine = next !== undefined;
    if (isStored && next !== undefined) this.timer ??= setTimeout(this.flush, WRITE_EVERY_MS);
    else {
      if (this.isMine) this.storage.write(DRAFTING, true);
      this.write();
    }
  };

  /** Gives the way to stop. */
  watch(): () => void {
    const listening = new AbortController();
    const { signal } = listening;
    // A draft that was typed before a reload becomes this load's, so that the next reload knows it too.
    if (this.isMine) this.set(this.state.get());
    const follow = (): void => {
      if (!this.source || this.storage.has(this.source)) return;
      // The wait lets another tab finish logging out.
      if (this.isMine) this.timer ??= setTimeout(this.flush, WRITE_EVERY_MS);
      else this.set(undefined);
    };
    addEventListener("storage", follow, { signal });
    for (const event of ["pagehide", "beforeunload"]) addEventListener(event, this.flush, { signal, capture: true });
    document.addEventListener("visibilitychange", this.flush, { signal });
    return () => {
      listening.abort();
      this.flush();
    };
  }

  private flush = (): void => {
    const isDue = this.timer !== undefined || !this.storage.has(this.own);
    clearTimeout(this.timer);
    this.timer = undefined;
    if (isDue && this.isMine && this.storage.has(DRAFTING)) this.write();
  };

  private write(): void {
    const [value, wasThere] = [this.state.get(), this.storage.has(this.own)];
    if (this.source && this.source !== this.own) this.storage.write(this.source, undefined);
    this.storage.write(this.own, value);
    this.source = value === undefined ? undefined : this.own;
    if (!wasThere || value === undefined) edition.set({});
  }
}

export const hasDrafts = (userId: string): boolean => new SafeStorage(userId).keys(KEY).length > 0;

/**
 * Typing that is not saved yet. It is kept in this browser, for this user, so it outlasts a reload, a visit to another
 * page and an expired login. The caller must be remounted when `name` changes.
 */
export function useDraft<T>(name: string): [T | undefined, (draft: T | undefined) => void] {
  const { id } = useUser();
  const [draft] = useState(() => new Draft<T>(new SafeStorage(id), name));
  useEffect(() => draft.watch(), [draft]);
  return [draft.state.use(), draft.set];
}

/** The names of the drafts that start with `start`, without it. */
export function useDraftNames(start: string): string[] {
  edition.use();
  return [...new Set(new SafeStorage(useUser().id).keys(KEY + start).map(nameOf))];
}
