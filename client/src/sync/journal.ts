import { fromBase64, toBase64 } from "lib0/buffer";
import type { IndexeddbPersistence } from "y-indexeddb";
import * as Y from "yjs";
import type { UserStorage } from "../local/storage";
import { randomText } from "../model/order";

/**
 * IndexedDB drops the writes that are still on their way when a tab closes. So each edit also goes to localStorage,
 * which takes it at once, and stays there until the database has it. What an earlier tab left behind is replayed.
 */
export function keepJournal(storage: UserStorage, persistence: IndexeddbPersistence): void {
  const { doc, db, name } = persistence;
  const prefix = `journal:${name}:`;
  const removeOnceStored = (key: string): void => {
    // A transaction completes only after those that were begun before it.
    db?.transaction("updates").addEventListener("complete", () => storage.remove(prefix + key));
  };
  for (const key of storage.keys(prefix)) {
    const update = storage.read<string>(prefix + key);
    if (update) Y.applyUpdate(doc, fromBase64(update));
    removeOnceStored(key);
  }
  doc.on("update", (update, _origin, _doc, transaction) => {
    if (!transaction.local) return;
    const key = randomText(8);
    storage.write(prefix + key, toBase64(update));
    removeOnceStored(key);
  });
}
