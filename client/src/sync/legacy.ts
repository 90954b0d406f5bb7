// What version 0.1.0 left in a browser: for each document a ledger in localStorage, which names a y-indexeddb database for
// its copy and one for each refused copy, and in localStorage too the edits that a database may lack.

import { deleteDB, openDB } from "idb";
import { fromBase64 } from "lib0/buffer";
import * as Y from "yjs";
import type { UserStorage } from "../local/storage";
import { randomText } from "../model/order";
import type { Entry } from "./rescue";
import { inTime, type Store } from "./store";

const KEY = "copy:";
/** Stands for the authors of a refused copy, which a ledger does not name. */
const UNKNOWN_AUTHOR = -1;

interface Ledger {
  database: string;
  clients: number[];
  /** By client id. */
  unsent: Record<number, number>;
  refused: string[];
}

export const legacyCopies = (storage: UserStorage): { documentId: string; isUnsent: boolean; isRefused: boolean }[] =>
  storage.keys(KEY).map((documentId) => {
    const { unsent = {}, refused = [] } = storage.read<Ledger>(KEY + documentId) ?? {};
    const isUnsent = Object.keys(unsent).length > 0;
    return { documentId, isUnsent, isRefused: refused.length > 0 };
  });

/** Moves a document's refused copies into the store, and gives its copy, which stays where it is until it is discarded. */
export async function takeLegacy(
  store: Store,
  documentId: string,
): Promise<(Entry & Pick<Ledger, "clients">) | undefined> {
  const { storage } = store;
  const ledger = storage.read<Ledger>(KEY + documentId);
  if (!ledger) return undefined;
  const update = await readDatabase(storage, ledger.database);
  const hasMoved = await moveRefused(store, documentId, ledger.refused).then(
    () => true,
    () => false,
  );
  const discard = (): void => void (hasMoved && eraseLegacy(storage, documentId));
  return { update, authors: Object.keys(ledger.unsent).map(Number), clients: ledger.clients, discard };
}

export async function eraseLegacy(storage: UserStorage, documentId: string): Promise<void> {
  const ledger = storage.read<Ledger>(KEY + documentId);
  // The ledger goes first, which tells a tab that still runs 0.1.0 that its edits are no longer kept.
  storage.remove(KEY + documentId);
  if (ledger) await Promise.all([ledger.database, ...ledger.refused].map((name) => eraseDatabase(storage, name)));
}

/** They become the generations before the store's first. */
async function moveRefused(store: Store, documentId: string, databases: string[]): Promise<void> {
  const { storage } = store;
  for (const [index, database] of databases.entries()) {
    const row = { name: randomText(8), update: await readDatabase(storage, database), authors: [UNKNOWN_AUTHOR] };
    const isEmpty = Y.parseUpdateMeta(row.update).to.size === 0;
    if (!isEmpty) await store.write(documentId, index - databases.length, { row });
  }
  const ledger = storage.read<Ledger>(KEY + documentId);
  if (ledger && databases.length > 0) storage.write(KEY + documentId, { ...ledger, refused: [] });
  for (const database of databases) void eraseDatabase(storage, database);
}

const journalKeys = (storage: UserStorage, database: string): string[] =>
  storage.keys(`journal:${database}:`).map((key) => `journal:${database}:${key}`);

async function readDatabase(storage: UserStorage, name: string): Promise<Uint8Array> {
  // The journal is read first, since an open tab moves its entries into the database.
  const journal = journalKeys(storage, name).flatMap((key) => storage.read<string>(key) ?? []);
  const database = await inTime(openDB(name));
  try {
    const rows = database.objectStoreNames.contains("updates") ? await inTime(database.getAll("updates")) : [];
    const doc = new Y.Doc();
    doc.transact(() => {
      for (const update of [...rows, ...journal.map(fromBase64)]) Y.applyUpdate(doc, update);
    });
    return Y.encodeStateAsUpdate(doc);
  } finally {
    database.close();
  }
}

async function eraseDatabase(storage: UserStorage, name: string): Promise<void> {
  for (const key of journalKeys(storage, name)) storage.remove(key);
  await inTime(deleteDB(name)).catch(console.warn);
}
