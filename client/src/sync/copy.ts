import { clearDocument, IndexeddbPersistence } from "y-indexeddb";
import * as Y from "yjs";
import { UserStorage } from "../local/storage";
import { randomText } from "../model/order";
import { Journal } from "./journal";

const KEY = "copy:";
const REMEMBERED_VISITS = 50;

interface Ledger {
  /** The IndexedDB database that holds the copy. */
  database: string;
  /** The Yjs client ids of the visits on which this person edited. */
  clients: number[];
  /** For each visit whose work the server has not confirmed, how many edits it made. */
  unsent: Record<number, number>;
  /** The databases of copies that the server refused. */
  refused: string[];
}

/** One person's copy of one script on this computer. Their other tabs share it, so the ledger is always read anew. */
export class LocalCopy {
  private storage: UserStorage;
  private attached?: string;
  /** The edits of each visit that the attached document holds, counted as in the ledger. */
  private held: Ledger["unsent"] = {};

  constructor(
    readonly userId: string,
    readonly scriptId: string,
  ) {
    this.storage = new UserStorage(userId);
  }

  static all(userId: string): LocalCopy[] {
    return new UserStorage(userId).keys(KEY).map((scriptId) => new LocalCopy(userId, scriptId));
  }

  get ledger(): Ledger {
    return this.storage.read<Ledger>(KEY + this.scriptId) ?? this.blank();
  }

  get unsentClients(): number[] {
    return Object.keys(this.ledger.unsent).map(Number);
  }

  /** The user has logged out since it was attached. */
  get wasErased(): boolean {
    return this.attached !== undefined && !this.storage.has(KEY + this.scriptId);
  }

  /** Another tab has set the attached copy aside, or erased it. */
  get wasReplaced(): boolean {
    return this.ledger.database !== this.attached;
  }

  /** Whether another tab has unsent work that the attached document may lack. */
  get isAhead(): boolean {
    return this.notHeld().length > 0;
  }

  /** Fills `doc` from the copy and keeps the copy current. Gives nothing if the browser will not store it. */
  async attach(doc: Y.Doc): Promise<Journal | undefined> {
    const { ledger } = this;
    // A database that no ledger names could not be found again.
    if (!this.update(ledger)) return undefined;
    this.attached = ledger.database;
    const persistence = await openDatabase(ledger.database, doc);
    if (!persistence) return undefined;
    this.hold(ledger);
    return new Journal(this.storage, persistence);
  }

  async catchUp(journal: Journal): Promise<void> {
    const { ledger } = this;
    if (await journal.catchUp()) this.hold(ledger);
  }

  /** Says whether it could. */
  noteEdit({ clientID }: Y.Doc): boolean {
    if (this.wasErased) return false;
    const { clients, unsent } = this.ledger;
    this.held[clientID] = (this.held[clientID] ?? 0) + 1;
    return this.update({
      clients: [...new Set([...clients, clientID])].slice(-REMEMBERED_VISITS),
      unsent: { ...unsent, [clientID]: this.held[clientID] },
    });
  }

  /** The server has confirmed all that the document holds, which may be less than another tab has written since. */
  noteSaved(): void {
    const unsent = this.notHeld();
    if (unsent.length < this.unsentClients.length) this.update({ unsent: Object.fromEntries(unsent) });
  }

  /** Starts an empty copy. The old one is kept for download if it holds unsent work. */
  setAside(): void {
    const { database, refused } = this.ledger;
    // Another tab may have been refused first.
    if (this.wasReplaced) return;
    const keep = this.unsentClients.length > 0;
    // The name is not random, since two tabs may do this at the same moment.
    this.update({
      database: `${database}+`,
      clients: [],
      unsent: {},
      refused: keep ? [...refused, database] : refused,
    });
    if (!keep) void clearDocument(database);
  }

  async readRefused(database: string): Promise<Y.Doc> {
    const doc = new Y.Doc();
    const persistence = await openDatabase(database, doc);
    if (!persistence) throw new Error("The browser could not open your copy. Reload the page, and try again.");
    await persistence.destroy();
    return doc;
  }

  dropRefused(database: string): void {
    this.update({ refused: this.ledger.refused.filter((other) => other !== database) });
    void clearDocument(database);
  }

  private hold({ unsent }: Ledger): void {
    for (const [client, edits] of Object.entries(unsent)) this.held[+client] = Math.max(edits, this.held[+client] ?? 0);
  }

  private notHeld(): [string, number][] {
    return Object.entries(this.ledger.unsent).filter(([client, edits]) => edits > (this.held[+client] ?? 0));
  }

  private blank(): Ledger {
    return {
      database: `${this.storage.prefix}${this.scriptId}:${randomText(6)}`,
      clients: [],
      unsent: {},
      refused: [],
    };
  }

  private update(change: Partial<Ledger>): boolean {
    return this.storage.write(KEY + this.scriptId, { ...this.ledger, ...change });
  }
}

async function openDatabase(name: string, doc: Y.Doc): Promise<IndexeddbPersistence | undefined> {
  const persistence = new IndexeddbPersistence(name, doc);
  try {
    // `whenSynced` never settles if the database cannot be opened.
    await persistence._db;
    return await persistence.whenSynced;
  } catch {
    return undefined;
  }
}
