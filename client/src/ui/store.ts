import { useSyncExternalStore } from "react";

/** A value that any code can set, and that components follow. */
export function createStore<T>(value: T): {
  get(): T;
  set(next: T): void;
  use(): T;
  subscribe(listener: () => void): () => void;
} {
  const listeners = new Set<() => void>();
  const subscribe = (listener: () => void) => {
    listeners.add(listener);
    return () => void listeners.delete(listener);
  };
  return {
    subscribe,
    get: () => value,
    set(next) {
      value = next;
      for (const listener of listeners) listener();
    },
    use: function useValue() {
      return useSyncExternalStore(subscribe, () => value);
    },
  };
}
