import type { IndexeddbPersistence } from "y-indexeddb";
import { WebsocketProvider } from "y-websocket";
import * as Y from "yjs";
import { isFinal, socketUrl } from "../api/socket";
import type { Mine } from "../model/losses";
import type { LocalCopy } from "./copy";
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
  readonly mine: Mine;
  readonly provider: WebsocketProvider;
  /** There is something to show: the server's script, or a local copy of it. */
  loaded = false;
  closure?: Closure;

  private persistence?: IndexeddbPersistence;
  private listeners = new Set<() => void>();
  private receipts: Receipts;
  private unreachable = false;
  private released = false;
  /** The visit began from a local copy, and not from nothing. */
  private resumed = false;

  constructor(readonly copy: LocalCopy) {
    const { doc } = this;
    const { unsentClients } = copy;
    const { clients } = copy.ledger;
    this.mine = {
      ever: new Set([...clients, doc.clientID]),
      lately: new Set([...unsentClients, ...clients.slice(-RECENT_VISITS), doc.clientID]),
    };
    const options = { connect: false, disableBc: true, params: { as: copy.userId } };
    this.provider = new WebsocketProvider(socketUrl("/api/v1/sync"), copy.scriptId, doc, options);
    this.receipts = new Receipts(this.provider, unsentClients.length, {
      saved: () => copy.noteSaved(doc),
      change: () => this.changed(),
    });
    syncFirst(this.provider);
    this.listen();
    connections.add(this);
    // The copy comes first, so that what the server then sends can be seen to override it.
    void copy.attach(doc).then((persistence) => this.start(persistence));
  }

  get unsent(): boolean {
    return this.receipts.unsent;
  }

  /** Whether unsent work would outlive this tab. */
  get keptLocally(): boolean {
    return this.persistence !== undefined;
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
    void this.persistence?.destroy();
    this.changed();
  }

  destroy(): void {
    if (!connections.delete(this)) return;
    this.receipts.stopWaiting();
    removeEventListener("offline", this.redial);
    removeEventListener("beforeunload", this.warnOfLoss);
    this.provider.destroy();
    this.doc.destroy();
  }

  private start(persistence?: IndexeddbPersistence): void {
    if (!connections.has(this)) return;
    this.persistence = persistence;
    if (this.released) void persistence?.destroy();
    this.resumed = this.doc.store.clients.size > 0;
    this.loaded = this.resumed;
    this.provider.connect();
    this.changed();
  }

  private listen(): void {
    const { doc, provider } = this;
    doc.on("update", (_update, _origin, _doc, transaction) => transaction.local && this.noteEdit());
    provider.on("sync", (synced) => {
      if (!synced) return;
      this.loaded = true;
      this.unreachable = false;
      this.receipts.ask();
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
        this.changed();
      });
    });
    addEventListener("offline", this.redial);
    addEventListener("beforeunload", this.warnOfLoss);
  }

  private noteEdit(): void {
    this.copy.noteEdit(this.doc);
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
    if (this.released && (!this.unsent || this.closure)) this.destroy();
  }
}
