import { WebsocketProvider } from "y-websocket";
import * as Y from "yjs";
import { isFinal, socketUrl } from "../api/socket";
import { Script } from "../model/script";
import { LocalCopy } from "./copy";
import type { Journal } from "./journal";
import { syncFirst } from "./ordering";
import { Receipts } from "./receipts";

/** A person is told when someone deletes what they did on this many of their last visits. */
const RECENT_VISITS = 3;

export type Status = "connecting" | "saving" | "saved" | "stalled" | "offline" | "closed";

/** Why the server closed the socket for good. */
export interface Closure {
  cause: "signed-out" | "deleted" | "refused";
  reason: string;
}

const CAUSES: Partial<Record<number, Closure["cause"]>> = { 4401: "signed-out", 4404: "deleted" };

/** The connections that are open in this tab. */
export const connections = new Set<Connection>();

/** A shared document, tied to the local copy and to the server. It says "saved" only once the server has. */
export class Connection {
  readonly doc = new Y.Doc();
  readonly mine = { ever: new Set([this.doc.clientID]), lately: new Set([this.doc.clientID]) };
  readonly script = new Script(this.doc, this.mine);
  readonly provider: WebsocketProvider;
  /** There is something to show: the server's script, or a local copy of it. */
  loaded = false;
  closure?: Closure;

  private journal?: Journal;
  private listeners = new Set<() => void>();
  private receipts: Receipts;
  private unreachable = false;
  private released = false;
  /** The visit began from a local copy, and not from nothing. */
  private resumed = false;
  private catchingUp = false;
  private wantsNewCopy = false;

  constructor(readonly copy: LocalCopy) {
    const { doc } = this;
    this.learnMyVisits();
    const options = { connect: false, disableBc: true, params: { as: copy.userId } };
    this.provider = new WebsocketProvider(socketUrl("/api/v1/sync"), copy.scriptId, doc, options);
    this.receipts = new Receipts(this.provider, copy.unsentClients.length, {
      saved: () => {
        copy.noteSaved();
        void this.joinNewCopy();
        void this.catchUp();
      },
      change: () => this.changed(),
    });
    syncFirst(this.provider);
    this.listen();
    connections.add(this);
    // The copy comes first, so that what the server then sends can be seen to override it.
    void copy.attach(doc).then((journal) => this.start(journal));
  }

  get unsent(): boolean {
    return this.receipts.unsent || this.catchingUp;
  }

  /** Whether unsent work would outlive this tab. */
  get keptLocally(): boolean {
    return this.journal?.hasFailed === false;
  }

  /** Starting afresh only helps if what was refused may be in the copy, and is only safe if the copy is stored. */
  get mayStartAfresh(): boolean {
    return this.closure?.cause === "refused" && (this.unsent || this.resumed) && this.keptLocally;
  }

  get status(): Status {
    if (this.closure) return "closed";
    if (this.unreachable) return "offline";
    if (this.unsent) return this.receipts.late ?? "saving";
    return this.provider.synced ? "saved" : "connecting";
  }

  subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };

  /** Settles once every edit so far is on the server's disk, and fails if the server is out of reach or cannot save. */
  whenSaved(): Promise<void> {
    return new Promise((resolve, reject) => {
      const check = (): void => {
        if (this.status === "saving" || this.status === "connecting") return;
        stop();
        if (this.status === "saved") resolve();
        else reject(new Error("Your changes are not on the server yet. Try again when the page says Saved."));
      };
      const stop = this.subscribe(check);
      check();
    });
  }

  /** Sends a refused copy again. It stays set aside until the server has answered, and is set aside anew if refused. */
  async resend(database: string): Promise<void> {
    Y.applyUpdate(this.doc, Y.encodeStateAsUpdate(await this.copy.readRefused(database)));
    this.noteEdit();
    await this.whenSaved().catch((error) => {
      if (!this.mayStartAfresh) throw error;
    });
    this.copy.dropRefused(database);
  }

  /** Leaves the script, but stays connected until the work is sent. */
  release(): void {
    this.released = true;
    this.provider.awareness.setLocalState(null);
    // From here on the copy is left as it is, so that the next visit still finds out what this work lost to others.
    this.journal?.close();
    this.doc.on("update", this.sendLateEdit);
    this.changed();
  }

  destroy(): void {
    if (!connections.delete(this)) return;
    this.receipts.stopWaiting();
    removeEventListener("offline", this.redial);
    removeEventListener("storage", this.followOtherTabs);
    removeEventListener("beforeunload", this.warnOfLoss);
    this.provider.destroy();
    this.doc.destroy();
  }

  private learnMyVisits(): void {
    const { clients } = this.copy.ledger;
    for (const client of clients) this.mine.ever.add(client);
    for (const client of [...this.copy.unsentClients, ...clients.slice(-RECENT_VISITS)]) this.mine.lately.add(client);
  }

  private keepIn(journal?: Journal): void {
    this.journal = journal;
    if (this.released) journal?.close();
  }

  private start(journal?: Journal): void {
    if (!connections.has(this)) return;
    this.keepIn(journal);
    this.resumed = this.doc.store.clients.size > 0;
    this.loaded = this.resumed;
    this.provider.connect();
    this.changed();
  }

  private listen(): void {
    const { doc, provider } = this;
    // After the journal has the edit, which another tab looks for as soon as the ledger tells of it.
    doc.on("afterAllTransactions", (_doc, transactions) => {
      if (!this.released && transactions.some(({ local, changed }) => local && changed.size > 0)) this.noteEdit();
    });
    provider.on("sync", (synced) => {
      if (!synced) return;
      this.loaded = true;
      this.unreachable = false;
      this.receipts.ask();
      void this.joinNewCopy();
      void this.catchUp();
      this.changed();
      // Presence only counts when its clock is new, so after a break everyone would be missing for 15 s.
      provider.awareness.setLocalState(provider.awareness.getLocalState());
    });
    provider.on("connection-close", (event) => {
      this.unreachable = true;
      this.receipts.stopWaiting();
      if (event && isFinal(event.code)) {
        this.closure = { cause: CAUSES[event.code] ?? "refused", reason: event.reason };
      }
      // The provider is still in the middle of closing.
      queueMicrotask(() => {
        const clocks = provider.awareness.meta;
        for (const client of clocks.keys()) if (client !== doc.clientID) clocks.delete(client);
        if (!this.closure) void this.catchUp();
        this.changed();
      });
    });
    addEventListener("offline", this.redial);
    addEventListener("storage", this.followOtherTabs);
    addEventListener("beforeunload", this.warnOfLoss);
  }

  private followOtherTabs = (): void => {
    if (this.journal && !this.released && this.copy.wasReplaced) {
      this.journal.close();
      this.journal = undefined;
      this.wantsNewCopy = true;
    }
    void (this.provider.synced ? this.joinNewCopy() : this.catchUp());
  };

  /** Only once the server has all of this document, so that what it refused never gets into the new copy. */
  private async joinNewCopy(): Promise<void> {
    if (!this.wantsNewCopy || this.unsent || this.closure || this.released || this.copy.wasErased) return;
    this.wantsNewCopy = false;
    this.keepIn(await this.copy.attach(this.doc));
  }

  /** Takes over the unsent work of the user's other tabs, which may be closed before they can send it. */
  private async catchUp(): Promise<void> {
    while (this.journal && !this.released && !this.catchingUp && this.copy.isAhead) {
      this.learnMyVisits();
      this.catchingUp = true;
      await this.copy.catchUp(this.journal).finally(() => {
        this.catchingUp = false;
      });
      this.receipts.noteEdit();
      this.changed();
    }
  }

  /** An edit may finish after its page has gone, such as one that waited for a request. */
  private sendLateEdit = (_update: Uint8Array, _origin: unknown, _doc: Y.Doc, { local }: Y.Transaction): void => {
    if (!local || this.copy.wasErased) return;
    const heir = new Connection(new LocalCopy(this.copy.userId, this.copy.scriptId));
    Y.applyUpdate(heir.doc, Y.encodeStateAsUpdate(this.doc));
    heir.noteEdit();
    heir.release();
  };

  private noteEdit(): void {
    if (!this.copy.noteEdit(this.doc) && this.journal) this.journal.hasFailed = true;
    this.receipts.noteEdit();
    this.changed();
  }

  /** The browser has lost a network, which may or may not be the one that reaches the server. */
  private redial = (): void => {
    if (!this.provider.wsconnected) return;
    this.provider.disconnect();
    this.provider.connect();
  };

  private warnOfLoss = (event: BeforeUnloadEvent): void => {
    if (this.unsent && !this.keptLocally) event.preventDefault();
  };

  private changed(): void {
    for (const listener of this.listeners) listener();
    if (!this.released || !connections.has(this) || (this.unsent && !this.closure)) return;
    this.destroy();
    // A destroyed document forgets its listeners.
    this.doc.on("update", this.sendLateEdit);
  }
}
