/** What this browser keeps for one person. Every key names them, so nothing of theirs reaches the next person. */
export class UserStorage {
  readonly prefix: string;

  constructor(userId: string) {
    this.prefix = `prose:${userId}:`;
  }

  /** The ids of those who have anything here. */
  static users(): string[] {
    return userIdsIn(attempt(() => Object.keys(localStorage)) ?? []);
  }

  read<T>(key: string): T | undefined {
    return attempt(() => JSON.parse(localStorage.getItem(this.prefix + key) ?? "null")) ?? undefined;
  }

  has(key: string): boolean {
    return attempt(() => this.prefix + key in localStorage) ?? false;
  }

  /** Says whether there was room. `undefined` removes the key. */
  write(key: string, value: unknown): boolean {
    const write = (): true => {
      if (value === undefined) this.remove(key);
      else localStorage.setItem(this.prefix + key, JSON.stringify(value));
      return true;
    };
    return attempt(write) ?? false;
  }

  remove(key: string): void {
    attempt(() => localStorage.removeItem(this.prefix + key));
  }

  /** The keys that start with `start`, without it. */
  keys(start = ""): string[] {
    return this.wholeKeys()
      .filter((key) => key.startsWith(this.prefix + start))
      .map((key) => key.slice((this.prefix + start).length));
  }

  clear(): void {
    for (const key of this.keys()) this.remove(key);
  }

  protected wholeKeys(): string[] {
    return attempt(() => Object.keys(localStorage)) ?? [];
  }
}

/** Keys and databases are both named by their user. */
export const userIdsIn = (names: string[]): string[] =>
  names.flatMap((name) => /^prose:([^:]+):/.exec(name)?.[1] ?? []);

/** Storage may be full or forbidden, and the editor works on without it. */
function attempt<T>(use: () => T): T | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}
