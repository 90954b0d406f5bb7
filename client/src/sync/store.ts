import { type DBSchema, deleteDB, type IDBPDatabase, type IDBPTransaction, openDB } from "idb";
import { UserStorage } from "../local/storage";

const REMEMBERED_VISITS = 50;
/** The author of a mark that stands for nobody's edit in particular. */
const NO_CLIENT = 0;
/** Safari sometimes never answers, and a script must open all the same. */
const TIMEOUT_MS = 10_000;

/** A document starts a new generation whenever the server refuses its copy. */
type Key = [documentId: string, generation: number, name: string];

interface Summary {
  /** Earlier generations are refused copies, and last while they have unsent rows. */
  generation: number;
  /** The Yjs client ids of the visits on which this person edited, oldest first. */
  clients: number[];
}

interface Schema extends DBSchema {
  documents: { key: string; value: Summary };
  /** Yjs updates. A generation's rows together are a copy of the document. */
  rows: { key: Key; value: Uint8Array };
  /** A mark for each row that the server has not confirmed, with the client ids that wrote it. It outlasts compaction. */
  unsent: { key: Key; value: number[] };
}

const TABLES = ["documents", "rows", "unsent"] as const;
type Transaction<Mode extends IDBTransactionMode> = IDBPTransaction<Schema, typeof TABLES, Mode>;

export interface Mark {
  generation: number;
  name: string;
  authors: number[];
}

interface Change {
  /** It is marked as unsent if it has authors. */
  row?: { name: string; update: Uint8Array; authors: number[] };
  clients?: number[];
  /** Rows that the new one contains. */
  replaced?: string[];
  /** Marks that the server has confirmed. */
  confirmed?: string[];
}

/** `changed`: a document's marks or generation. `lost`: any rows may be gone. `erased`: the user has logged out. */
export type News = { type: "changed"; documentId: string } | { type: "lost" | "erased" };

const stores = new Map<string, Store>();

const rangeOf = (...prefix: (string | number)[]): IDBKeyRange => IDBKeyRange.bound(prefix, [...prefix, []]);

export function inTime<T>(work: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error("The browser’s storage did not answer.")), TIMEOUT_MS);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/** One person's copies of shared documents in this browser: one IndexedDB database, which all their tabs share. */
export class Store {
  readonly storage: UserStorage;
  private readonly name: string;
  private channel: BroadcastChannel;
  private listeners = new Set<(news: News) => void>();
  private database?: Promise<IDBPDatabase<Schema>>;
  private lastJob: Promise<unknown> = Promise.resolve();

  private constructor(readonly userId: string) {
    this.storage = new UserStorage(userId);
    this.name = `${this.storage.prefix}store`;
    this.channel = new BroadcastChannel(this.name);
    this.channel.onmessage = ({ data }) => this.hear(data);
  }

  static of(userId: string): Store {
    const store = stores.get(userId) ?? new Store(userId);
    stores.set(userId, store);
    return store;
  }

  /** Nothing more is stored. The next login gets a new store. */
  get isErased(): boolean {
    return stores.get(this.userId) !== this;
  }

  subscribe(listener: (news: News) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** Runs this tab's jobs one after the other, so that each sees what those before it did. */
  enqueue<T>(job: () => Promise<T>): Promise<T> {
    const result = this.lastJob.then(job);
    this.lastJob = result.catch(() => {});
    return result;
  }

  survey(documentId: string): Promise<Summary & { marks: Mark[] }> {
    return this.transact("readonly", async (transaction) => {
      const unsent = transaction.objectStore("unsent");
      const [summary, keys, authors] = await Promise.all([
        summaryOf(transaction, documentId),
        unsent.getAllKeys(rangeOf(documentId)),
        unsent.getAll(rangeOf(documentId)),
      ]);
      const marks = keys.map(([, generation, name], index) => ({ generation, name, authors: authors[index] ?? [] }));
      return { ...summary, marks };
    });
  }

  /** A generation's rows by name, less those that the caller has. */
  read(documentId: string, generation: number, known = new Set<string>()): Promise<[string, Uint8Array][]> {
    return this.transact("readonly", async (transaction) => {
      const rows = transaction.objectStore("rows");
      const keys = (await rows.getAllKeys(rangeOf(documentId, generation))).filter(([, , name]) => !known.has(name));
      return Promise.all(keys.map(async (key) => [key[2], await rows.get(key)] as [string, Uint8Array]));
    });
  }

  /** The documents that have unsent or refused work. */
  unconfirmed(): Promise<{ documentId: string; isRefused: boolean }[]> {
    return this.transact("readonly", async (transaction) => {
      const keys = await transaction.objectStore("unsent").getAllKeys();
      // Keys are in order, so each document is left with its last generation.
      const latest = new Map(keys.map(([documentId, generation]) => [documentId, generation]));
      return Promise.all(
        [...latest].map(async ([documentId, generation]) => ({
          documentId,
          isRefused: generation < (await summaryOf(transaction, documentId)).generation,
        })),
      );
    });
  }

  async write(documentId: string, generation: number, change: Change): Promise<void> {
    const { row, clients = [], replaced = [], confirmed = [] } = change;
    const key = (name: string): Key => [documentId, generation, name];
    await this.transact("readwrite", async (transaction) => {
      const [rows, unsent] = [transaction.objectStore("rows"), transaction.objectStore("unsent")];
      const before = await summaryOf(transaction, documentId);
      const summary = {
        generation: Math.max(before.generation, generation),
        clients: [...new Set([...before.clients, ...clients])].slice(-REMEMBERED_VISITS),
      };
      if (row) await rows.put(row.update, key(row.name));
      if (row?.authors.length) await unsent.put(row.authors, key(row.name));
      if (JSON.stringify(summary) !== JSON.stringify(before)) {
        await transaction.objectStore("documents").put(summary, documentId);
      }
      await Promise.all(replaced.map((name) => rows.delete(key(name))));
      await Promise.all(confirmed.map((name) => unsent.delete(key(name))));
      if (generation < summary.generation) await dropIfSaved(transaction, documentId, generation);
    });
    if (row?.authors.length || confirmed.length > 0) this.tell({ type: "changed", documentId });
  }

  /** For a copy that the server did confirm, and has lost since. Says whether there is one. */
  markUnsent(documentId: string): Promise<boolean> {
    return this.transact("readwrite", async (transaction) => {
      const { generation } = await summaryOf(transaction, documentId);
      if ((await transaction.objectStore("rows").count(rangeOf(documentId, generation))) === 0) return false;
      await transaction.objectStore("unsent").put([NO_CLIENT], [documentId, generation, "lost"]);
      return true;
    });
  }

  /** Starts an empty generation, unless another tab has. */
  async setAside(documentId: string, generation: number): Promise<void> {
    await this.transact("readwrite", async (transaction) => {
      const summary = await summaryOf(transaction, documentId);
      if (summary.generation > generation) return;
      await transaction.objectStore("documents").put({ ...summary, generation: generation + 1 }, documentId);
      await dropIfSaved(transaction, documentId, generation);
    });
    this.tell({ type: "changed", documentId });
  }

  async drop(documentId: string, generation: number): Promise<void> {
    await this.transact("readwrite", async (transaction) => {
      await transaction.objectStore("unsent").delete(rangeOf(documentId, generation));
      await dropIfSaved(transaction, documentId, generation);
    });
    this.tell({ type: "changed", documentId });
  }

  /** Drops every copy that holds nothing that the server lacks, except those of `spared`. */
  async dropSaved(spared: string[]): Promise<void> {
    const database = await openIfThere(this.name);
    if (!database) return;
    const transaction = database.transaction(TABLES, "readwrite");
    database.close();
    const drop = async (): Promise<void> => {
      const keys = await transaction.objectStore("rows").getAllKeys();
      for (const [documentId, generation] of new Map(keys.map((key) => [`${key[0]} ${key[1]}`, key])).values()) {
        if (!spared.includes(documentId)) await dropIfSaved(transaction, documentId, generation);
      }
    };
    await inTime(Promise.all([drop(), transaction.done]));
    this.tell({ type: "lost" });
  }

  /** Erases it all, and stops every tab from storing more. */
  async erase(): Promise<void> {
    this.tell({ type: "erased" });
    await inTime(deleteDB(this.name));
  }

  private tell(news: News): void {
    if (this.isErased) return;
    this.channel.postMessage(news);
    this.hear(news);
  }

  private hear(news: News): void {
    if (news.type === "erased") {
      stores.delete(this.userId);
      this.channel.close();
      this.disconnect();
    }
    for (const listener of this.listeners) listener(news);
  }

  /** Safari drops connections without a word, so a failure gets one more try on a new one. */
  private async transact<Mode extends IDBTransactionMode, T>(
    mode: Mode,
    work: (transaction: Transaction<Mode>) => Promise<T>,
  ): Promise<T> {
    const run = async (): Promise<T> => {
      const transaction = (await this.connect()).transaction(TABLES, mode);
      const [result] = await Promise.all([work(transaction), transaction.done]);
      return result;
    };
    try {
      return await inTime(run());
    } catch (error) {
      if (error instanceof DOMException && error.name === "QuotaExceededError") throw error;
      this.disconnect();
      if (!(error instanceof DOMException)) throw error;
      return inTime(run());
    }
  }

  private async connect(): Promise<IDBPDatabase<Schema>> {
    if (this.isErased) throw new Error("You have logged out.");
    // Firefox before 126 cannot list databases, so the next person's login finds this one by its key.
    if (!this.database) this.storage.write("has-store", true);
    this.database ??= openDB<Schema>(this.name, 1, {
      upgrade(database) {
        for (const table of TABLES) database.createObjectStore(table);
      },
      blocking: () => this.disconnect(),
      terminated: () => this.disconnect(),
    });
    return this.database;
  }

  /** The database that opens next may be empty: a browser that clears its storage first ends the connections. */
  private disconnect(): void {
    const { database } = this;
    this.database = undefined;
    database?.then((open) => open.close()).catch(() => {});
    this.hear({ type: "lost" });
  }
}

/** Does not bring back a database that a log-out has just deleted. */
function openIfThere(name: string): Promise<IDBPDatabase<Schema> | undefined> {
  const opening = openDB<Schema>(name, undefined, {
    upgrade(_database, _from, _to, transaction) {
      transaction.done.catch(() => {});
      transaction.abort();
    },
  });
  return inTime(opening).catch(() => undefined);
}

async function summaryOf(transaction: Transaction<IDBTransactionMode>, documentId: string): Promise<Summary> {
  return (await transaction.objectStore("documents").get(documentId)) ?? { generation: 0, clients: [] };
}

async function dropIfSaved(transaction: Transaction<"readwrite">, documentId: string, generation: number) {
  const range = rangeOf(documentId, generation);
  if ((await transaction.objectStore("unsent").count(range)) === 0) await transaction.objectStore("rows").delete(range);
}
