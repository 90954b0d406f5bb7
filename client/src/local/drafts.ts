import { useCallback, useEffect, useMemo, useRef, useState } from "react";
import { useUser } from "../api/session";
import { createStore } from "../ui/store";
import { UserStorage } from "./storage";

const KEY = "draft:";
/** Storing a long text costs more than the key that changed it. Leaving the page stores it at once. */
const WRITE_EVERY_MS = 300;

/** Changes whenever a draft begins or ends. */
const edition = createStore({});

export const hasDrafts = (userId: string): boolean => new UserStorage(userId).keys(KEY).length > 0;

/**
 * Typing that is not saved yet. It is kept in this browser, for this user, so it outlasts a reload, a visit to another
 * page and an expired login. The caller must be remounted when `name` changes.
 */
export function useDraft<T>(name: string): [T | undefined, (draft: T | undefined) => void] {
  const { id } = useUser();
  const storage = useMemo(() => new UserStorage(id), [id]);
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
      if (JSON.stringify(storage.read(KEY + name)) !== JSON.stringify(draft)) event.preventDefault();
    };
    if (draft !== undefined) addEventListener("beforeunload", warnIfNotKept);
    return () => removeEventListener("beforeunload", warnIfNotKept);
  }, [storage, name, draft, flush]);

  const keep = (next: T | undefined): void => {
    const write = (): void => storage.write(KEY + name, next);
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
  return new UserStorage(useUser().id).keys(KEY + start);
}
