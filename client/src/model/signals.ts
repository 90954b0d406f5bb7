/**
 * Change notices by key, so that a view hears only of what it shows. A key is a node's id, a place's key, or a topic
 * that starts with a colon, which no id does.
 */
export class Signals {
  private versions = new Map<string, number>();
  private listeners = new Map<string, Set<() => void>>();

  version(key: string): number {
    return this.versions.get(key) ?? 0;
  }

  subscribe(key: string, listener: () => void): () => void {
    const listeners = this.listeners.get(key) ?? new Set();
    this.listeners.set(key, listeners.add(listener));
    return () => {
      if (listeners.delete(listener) && listeners.size === 0) this.listeners.delete(key);
    };
  }

  emit(keys: Iterable<string>): void {
    for (const key of keys) {
      this.versions.set(key, this.version(key) + 1);
      for (const listener of this.listeners.get(key) ?? []) listener();
    }
  }
}
