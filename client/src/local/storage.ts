/** What this browser keeps for one person. Every key names them, so nothing of theirs reaches the next person. */
export class UserStorage {
  readonly prefix: string;

  constructor(userId: string) {
    this.prefix = `prose:${userId}:`;
  }

  read<T>(key: string): T | undefined {
    return attempt(() => JSON.parse(localStorage.getItem(this.prefix + key) ?? "null")) ?? undefined;
  }

  has(key: string): boolean {
    return attempt(() => this.prefix + key in localStorage) ?? false;
  }

  /** `undefined` removes the key. */
  write(key: string, value: unknown): void {
    if (value === undefined) this.remove(key);
    else attempt(() => localStorage.setItem(this.prefix + key, JSON.stringify(value)));
  }

  remove(key: string): void {
    attempt(() => localStorage.removeItem(this.prefix + key));
  }

  /** The keys that start with `start`, without it. */
  keys(start = ""): string[] {
    const keys = attempt(() => Object.keys(localStorage)) ?? [];
    return keys
      .filter((key) => key.startsWith(this.prefix + start))
      .map((key) => key.slice((this.prefix + start).length));
  }

  clear(): void {
    for (const key of this.keys()) this.remove(key);
  }
}

/** Storage may be full or forbidden, and the editor works on without it. */
function attempt<T>(use: () => T): T | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}
