import { useCallback, useEffect, useMemo, useRef, useState } from "react";
import { useUser } from "../api/session";
import { createStore } from "../ui/store";
import { UserStorage } from "./storage";

const KEY = "draft:";
/** Storing a long text costs more than the key that changed it. Leaving the page stores it at once. */
const WRITE_EVERY_MS = 300;

/** Changes whenever a draft begins or ends. */
const edition = createStore({});

/** The drafts that the browser had no room for, by their whole keys. They last as long as the tab. */
const overflow = new Map<string, unknown>();
addEventListener("beforeunload", (event) => overflow.size > 0 && event.preventDefault());

class DraftStorage extends UserStorage {
  override read<T>(key: string): T | undefined {
    return (overflow.get(this.prefix + key) as T | undefined) ?? super.read(key);
  }

  override has(key: string): boolean {
    return overflow.has(this.prefix + key) || super.has(key);
  }

  override write(key: string, value: unknown): boolean {
    overflow.delete(this.prefix + key);
    if (!super.write(key, value)) overflow.set(this.prefix + key, value);
    return true;
  }

  protected override wholeKeys(): string[] {
    return [...new Set([...overflow.keys(), ...super.wholeKeys()])];
  }
}

export const hasDrafts = (userId: string): boolean => new DraftStorage(userId).keys(KEY).length > 0;
/** For logging out, which also clears the user's storage. */
export const forgetOverflow = (): void => overflow.clear();

/**
 * Typing that is not saved yet. It is kept in this browser, for this user, so it outlasts a reload, a visit to another
 * page and an expired login. The caller must be remounted when `name` changes.
 */
export function useDraft<T>(name: string): [T | undefined, (draft: T | undefined) => void] {
  const { id } = useUser();
  const storage = useMemo(() => new DraftStorage(id), [id]);
  const [draft, setDraft] = useState(() => storage.read<T>(KEY + name));
  /** Writes what is newer than the stored draft. */
  const pending = useRef<() => void>(undefined);
  const flush = useCallback((): void => {
    // Logging out may have erased the draft meanwhile, and must not be undone.
    if (storage.has(KEY + name)) pending.current?.();
    pending.current = undefined;
  }, [storage, name]);

  useEffect(() => {
    document.addEventListener("visibilitychange", flush);
    return () => {
      document.removeEventListener("visibilitychange", flush);
      flush();
    };
  }, [flush]);
  useEffect(() => {
    const warnIfNotKept = (event: Event): void => {
      flush();
      if (overflow.size > 0 || JSON.stringify(storage.read(KEY + name)) !== JSON.stringify(draft))
        event.preventDefault();
    };
    if (draft !== undefined) addEventListener("beforeunload", warnIfNotKept);
    return () => removeEventListener("beforeunload", warnIfNotKept);
  }, [storage, name, draft, flush]);

  const keep = (next: T | undefined): void => {
    const write = (): void => void storage.write(KEY + name, next);
    setDraft(next);
    if (next !== undefined && storage.has(KEY + name)) {
      if (!pending.current) setTimeout(flush, WRITE_EVERY_MS);
      pending.current = write;
      return;
    }
    pending.current = undefined;
    write();
    edition.set({});
  };
  return [draft, keep];
}

/** The names of the drafts that start with `start`, without it. */
export function useDraftNames(start: string): string[] {
  edition.use();
  return new DraftStorage(useUser().id).keys(KEY + start);
}
