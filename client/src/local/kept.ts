import { useMemo } from "react";
import { useUser } from "../api/session";
import { createStore } from "../ui/store";
import { UserStorage } from "./storage";

/** Changes with each write. */
const edition = createStore({});

/** A value that this browser keeps for the user until they log out. */
export function useKept<T>(key: string): [T | undefined, (value: T | undefined) => void] {
  const { id } = useUser();
  const written = edition.use();
  // biome-ignore lint/correctness/useExhaustiveDependencies: it is read anew after each write
  const value = useMemo(() => new UserStorage(id).read<T>(key), [id, key, written]);
  const keep = (next: T | undefined): void => {
    new UserStorage(id).write(key, next);
    edition.set({});
  };
  return [value, keep];
}
