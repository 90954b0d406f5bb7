import * as Y from "yjs";
import { randomText } from "../model/order";
import { takeLegacy } from "./legacy";
import { type Entry, isRescueEvent, readRescued, rescue, rescuedKeys } from "./rescue";
import type { Mark, News, Store } from "./store";

/** With this many rows, they are replaced by one. */
const COMPACT_AT_ROWS = 200;
const FIRST_RETRY_MS = 1000;
const LONGEST_RETRY_MS = 30_000;

export const UNREADABLE = "The browser could not open your copy. Reload the page, and try again.";

interface Listener {
  /** The person's visits, and those with unsent work. It comes before that work does. */
  visits(clients: number[], unsent: number[]): void;
  /** The document has taken in work that the server has not confirmed. */
  unsent(): void;
  /** Another connection has unsent work that the document may lack. */
  behind(): void;
  change(): void;
}

const unique = <T>(items: T[]): T[] => [...new Set(items)];
const merge = (entries: Entry[]): Uint8Array => Y.mergeUpdates(entries.map(({ update }) => update));

/**
 * Keeps a Y.Doc in the store. One write is on its way at a time, and after a failure the next holds the whole document, so
 * the store never has an update without those that it builds on.
 */
export class LocalCopy {
  /** The generations that the server refused, oldest first. */
  refused: number[] = [];

  /** The store's generation, when it was last seen. */
  private latest = 0;
  private clients: number[] = [];
  /** The store's rows that the document contains. */
  private rows = new Set<string>();
  /** The marks on those rows, by name, until the server confirms them. Then they wait in `confirmed` to be removed. */
  private marks = new Map<string, number[]>();
  private confirmed = new Set<string>();
  private queue = new Set<Entry>();
  /** The keys of rescued entries that the document contains, and the one that it left itself. */
  private rescued = new Set<string>();
  private ownRescue?: string;
  private needsWhole = false;
  private failures = 0;
  private retry?: ReturnType<typeof setTimeout>;
  private isLeaving = false;
  private listening = new AbortController();

  /** Without a `generation`, it takes the store's own once that is known. */
  constructor(
    private store: Store,
    private documentId: string,
    private doc: Y.Doc,
    private on: Listener,
    private generation?: number,
  ) {
    const { signal } = this.listening;
    signal.addEventListener("abort", store.subscribe(this.hear));
    addEventListener("storage", (event) => isRescueEvent(event) && this.look(), { signal });
    addEventListener("pagehide", this.followPage, { signal });
    addEventListener("pageshow", this.followPage, { signal });
    document.addEventListener("visibilitychange", this.followPage, { signal });
  }

  /** Whether the browser takes what it is given. */
  get isKept(): boolean {
    return this.failures === 0 && !this.store.isErased;
  }

  /** Another connection has set this generation aside. */
  private get isSuperseded(): boolean {
    return this.generation !== undefined && this.generation < this.latest;
  }

  /** Fills the document, in one transaction, with all that this browser has of it. It never fails. */
  load(): Promise<void> {
    return this.store.enqueue(async () => {
      const legacy =
        this.generation === undefined && (await takeLegacy(this.store, this.documentId).catch(console.warn));
      if (legacy) this.clients = unique([...legacy.clients, ...this.clients]);
      await this.takeIn(legacy ? [legacy] : []);
    });
  }

  /** Takes over the unsent work of the person's other connections, which may be closed before they can send it. */
  catchUp(): Promise<void> {
    return this.store.enqueue(async () => {
      if (await this.isBehind()) await this.takeIn([]);
    });
  }

  /** Finds out what other connections have done to the store. */
  look(): void {
    void this.store.enqueue(async () => {
      if (await this.isBehind()) this.on.behind();
    });
  }

  /** `author` is the client id of an edit, and is left out for what came from the server. */
  append(update: Uint8Array, author?: number): void {
    if (author === undefined && this.isSuperseded) return;
    if (author !== undefined && !this.clients.includes(author)) this.clients.push(author);
    if (author !== undefined || !this.needsWhole)
      this.queue.add({ update, authors: author === undefined ? [] : [author] });
    this.flush();
    if (author !== undefined && (document.hidden || this.isLeaving)) this.rescue();
  }

  /** The server has confirmed all that the document holds, which may be less than another tab has written. */
  noteSaved(): void {
    for (const name of this.marks.keys()) this.confirmed.add(name);
    this.marks.clear();
    for (const entry of this.queue) {
      if (entry.authors.length > 0) entry.discard?.();
      entry.authors = [];
    }
    this.dropRescue();
    this.flush();
  }

  /** Moves to the store's generation. Only for a document that the server has whole, lest refused work get into it. */
  rejoin(): void {
    if (!this.isSuperseded) return;
    void this.store.enqueue(async () => {
      if (!this.isSuperseded || this.marks.size > 0 || this.edits.length > 0) return;
      this.generation = this.latest;
      this.rows.clear();
      this.needsWhole = true;
      await this.write();
    });
  }

  /** Makes this copy a refused one, and says whether it could. */
  setAside(): Promise<boolean> {
    return this.store.enqueue(async () => {
      await this.write();
      if (!this.isKept || this.generation === undefined) return false;
      return this.store.setAside(this.documentId, this.generation).then(
        () => true,
        () => false,
      );
    });
  }

  async readRefused(generation: number): Promise<Y.Doc> {
    const rows = await this.store.enqueue(() => this.store.read(this.documentId, generation)).catch(() => []);
    if (rows.length === 0) throw new Error(UNREADABLE);
    const doc = new Y.Doc();
    doc.transact(() => {
      for (const [, update] of rows) Y.applyUpdate(doc, update);
    });
    return doc;
  }

  dropRefused(generation: number): Promise<void> {
    return this.store.enqueue(() => this.store.drop(this.documentId, generation));
  }

  /** Writes that are waiting still go through. */
  close(): void {
    this.rescue();
    this.listening.abort();
    clearTimeout(this.retry);
  }

  private get edits(): Entry[] {
    return [...this.queue].filter(({ authors }) => authors.length > 0);
  }

  private get authors(): number[] {
    return unique([...this.marks.values(), ...this.edits.map(({ authors }) => authors)].flat());
  }

  /** Gives this generation's marks that the document does not hold. */
  private async survey(): Promise<Mark[]> {
    const { generation, clients, marks } = await this.store.survey(this.documentId);
    this.latest = generation;
    this.generation ??= generation;
    this.clients = unique([...clients, ...this.clients]);
    const refused = unique(marks.map((mark) => mark.generation)).filter(
      (it) => it < generation && it !== this.generation,
    );
    if (String(refused) !== String(this.refused) || this.isSuperseded) {
      this.refused = refused;
      this.on.change();
    }
    const isHeld = (name: string): boolean => this.marks.has(name) || this.confirmed.has(name);
    return marks.filter((mark) => mark.generation === this.generation && !isHeld(mark.name));
  }

  private newRescues(): string[] {
    if (this.isSuperseded) return [];
    return rescuedKeys(this.store.storage, this.documentId).filter((key) => !this.rescued.has(key));
  }

  private async isBehind(): Promise<boolean> {
    if (this.listening.signal.aborted) return false;
    return (await this.survey().catch(() => [])).length > 0 || this.newRescues().length > 0;
  }

  /** Applies the store's rows and the rescued entries that the document lacks, with `found`. */
  private async takeIn(found: Entry[]): Promise<void> {
    // Marks are read before rows, so that the rows have all that the marks stand for.
    const read = async () => ({
      marks: await this.survey(),
      rows: await this.store.read(this.documentId, this.generation ?? 0, this.rows),
    });
    const { marks, rows } = await read().catch(() => {
      this.noteFailure();
      return { marks: [], rows: [] };
    });
    if (this.listening.signal.aborted) return;
    const keys = this.newRescues();
    const entries = [...found, ...keys.flatMap((key) => readRescued(this.store.storage, key) ?? [])];
    const authors = [...marks, ...entries].flatMap((work) => work.authors);
    for (const key of keys) this.rescued.add(key);
    for (const [name] of rows) this.rows.add(name);
    for (const mark of marks) this.marks.set(mark.name, mark.authors);
    for (const entry of entries) this.queue.add(entry);
    this.clients = unique([...this.clients, ...authors]);
    this.on.visits(this.clients, authors);
    const apply = (): void => {
      for (const [, update] of rows) Y.applyUpdate(this.doc, update);
      for (const { update } of entries) Y.applyUpdate(this.doc, update);
    };
    Y.transact(this.doc, apply, this, false);
    if (authors.length > 0) this.on.unsent();
    if (entries.length > 0) this.flush();
  }

  /** A store that is failing is tried by the clock, and not for each edit. */
  private flush(): void {
    if (this.failures === 0) void this.store.enqueue(() => this.write());
  }

  private async write(): Promise<void> {
    const { generation, authors } = this;
    const [batch, confirmed] = [[...this.queue], [...this.confirmed]];
    const hasRow = batch.length > 0 || this.needsWhole;
    if (generation === undefined || (!hasRow && confirmed.length === 0)) return;
    const isWhole = hasRow && (this.needsWhole || this.isSuperseded || this.rows.size >= COMPACT_AT_ROWS);
    const row = hasRow
      ? {
          name: randomText(12),
          update: isWhole ? Y.encodeStateAsUpdate(this.doc) : merge(batch),
          authors: isWhole ? authors : unique(batch.flatMap((entry) => entry.authors)),
        }
      : undefined;
    const replaced = isWhole ? [...this.rows] : [];
    // Before the write, since the server may confirm the row meanwhile.
    if (row?.authors.length) this.marks.set(row.name, row.authors);
    this.needsWhole = false;
    try {
      await this.store.write(this.documentId, generation, { row, clients: this.clients, replaced, confirmed });
    } catch {
      return this.noteFailure();
    }
    if (isWhole) this.rows.clear();
    if (row) this.rows.add(row.name);
    for (const name of confirmed) this.confirmed.delete(name);
    for (const entry of batch) {
      this.queue.delete(entry);
      entry.discard?.();
    }
    if (this.edits.length === 0) this.dropRescue();
    if (this.failures === 0) return;
    this.failures = 0;
    this.flush();
    this.on.change();
  }

  private noteFailure(): void {
    this.needsWhole = true;
    this.retryIn(Math.min(FIRST_RETRY_MS * 2 ** this.failures++, LONGEST_RETRY_MS));
    this.on.change();
  }

  private retryIn(delay: number): void {
    clearTimeout(this.retry);
    if (this.store.isErased || this.listening.signal.aborted) return;
    this.retry = setTimeout(() => {
      void this.store.enqueue(async () => {
        if (this.generation === undefined) await this.takeIn([]);
        await this.write();
      });
    }, delay);
  }

  private rescue(): void {
    const { store, documentId, edits, authors } = this;
    if (store.isErased || authors.length === 0 || (edits.length === 0 && !this.needsWhole)) return;
    const leave = (update: Uint8Array): string | undefined => rescue(store.storage, documentId, { update, authors });
    // Where there is no room for what the edits build on, the server has that.
    const key =
      leave(this.needsWhole ? Y.encodeStateAsUpdate(this.doc) : merge([...this.queue])) ??
      (edits.length > 0 ? leave(merge(edits)) : undefined);
    if (!key) return;
    this.dropRescue();
    this.rescued.add(key);
    this.ownRescue = key;
  }

  private dropRescue(): void {
    if (this.ownRescue) this.store.storage.remove(this.ownRescue);
    this.ownRescue = undefined;
  }

  private hear = (news: News): void => {
    if (news.type === "erased") this.on.change();
    if (news.type === "changed" && news.documentId === this.documentId) this.look();
    if (news.type !== "lost") return;
    this.needsWhole = true;
    // Not at once: if another tab is erasing the store for a log-out, word of that may still be on its way.
    if (this.failures === 0 && this.authors.length > 0) this.retryIn(FIRST_RETRY_MS);
  };

  private followPage = ({ type }: Event): void => {
    if (type !== "visibilitychange") this.isLeaving = type === "pagehide";
    if (document.hidden || this.isLeaving) this.rescue();
    else this.look();
  };
}
