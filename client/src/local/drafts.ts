import { useEffect, useMemo, useState } from "react";
import { useUser } from "../api/session";
import { createStore } from "../ui/store";
import { UserStorage } from "./storage";

const KEY = "draft:";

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
  useEffect(() => {
    const warnIfNotKept = (event: Event): void => {
      if (JSON.stringify(storage.read(KEY + name)) !== JSON.stringify(draft)) event.preventDefault();
    };
    if (draft !== undefined) addEventListener("beforeunload", warnIfNotKept);
    return () => removeEventListener("beforeunload", warnIfNotKept);
  }, [storage, name, draft]);
  const keep = (next: T | undefined): void => {
    storage.write(KEY + name, next);
    setDraft(next);
    if (draft === undefined || next === undefined) edition.set({});
  };
  return [draft, keep];
}

/** The names of the drafts that start with `start`, without it. */
export function useDraftNames(start: string): string[] {
  edition.use();
  return new UserStorage(useUser().id).keys(KEY + start);
}
