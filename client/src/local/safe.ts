import { UserStorage } from "./storage";

/** What the browser had no room for, by its whole keys. It lasts as long as the tab. */
const overflow = new Map<string, unknown>();
addEventListener("beforeunload", (event) => overflow.size > 0 && event.preventDefault());

/** For logging out, which also clears the user's storage. */
export const forgetOverflow = (): void => overflow.clear();

/** Storage for work that is nowhere else. A write never fails. */
export class SafeStorage extends UserStorage {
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
