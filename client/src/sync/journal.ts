import { fromBase64, toBase64 } from "lib0/buffer";
import { fetchUpdates, type IndexeddbPersistence } from "y-indexeddb";
import * as Y from "yjs";
import type { UserStorage } from "../local/storage";
import { randomText } from "../model/order";

/**
 * IndexedDB drops the writes that are still on their way when a tab closes. So each edit also goes to localStorage,
 * which takes it at once, and stays there until the database has it. What an earlier tab left behind is replayed.
 */
export class Journal {
  /** The browser had no room for an edit. */
  hasFailed = false;
  private prefix: string;

  constructor(
    private storage: UserStorage,
    private persistence: IndexeddbPersistence,
  ) {
    this.prefix = `journal:${persistence.name}:`;
    this.replay();
    persistence.doc.on("update", this.note);
  }

  /** Takes in what other tabs have kept since, unless it is closed meanwhile. */
  async catchUp(): Promise<boolean> {
    this.replay();
    await fetchUpdates(this.persistence);
    return !this.persistence._destroyed;
  }

  close(): void {
    this.persistence.doc.off("update", this.note);
    void this.persistence.destroy();
  }

  private replay(): void {
    for (const key of this.storage.keys(this.prefix)) {
      const text = this.storage.read<string>(this.prefix + key);
      if (!text) continue;
      Y.applyUpdate(this.persistence.doc, fromBase64(text));
      this.store(key, fromBase64(text));
    }
  }

  private note = (update: Uint8Array, _origin: unknown, _doc: Y.Doc, { local }: Y.Transaction): void => {
    if (!local) return;
    const key = randomText(8);
    const isNoted = this.storage.write(this.prefix + key, toBase64(update));
    this.store(key, update)?.addEventListener("abort", () => {
      this.hasFailed ||= !isNoted;
    });
  };

  /** y-indexeddb stores it too, but does not say whether that worked. */
  private store(key: string, update: Uint8Array): IDBTransaction | undefined {
    const transaction = this.persistence.db?.transaction("updates", "readwrite");
    transaction?.objectStore("updates").add(update);
    transaction?.addEventListener("complete", () => this.storage.remove(this.prefix + key));
    return transaction;
  }
}
