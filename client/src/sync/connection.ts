import { readVarUint } from "lib0/decoding";
import { encode, writeVarUint } from "lib0/encoding";
import type { IndexeddbPersistence } from "y-indexeddb";
import { WebsocketProvider } from "y-websocket";
import * as Y from "yjs";
import type { Mine } from "../model/losses";
import type { LocalCopy } from "./copy";

const MESSAGE_SAVED = 102;
/** A socket can look open long after the network has gone, so an echo this late counts as being offline. */
const PATIENCE_MS = 5000;
/** A person is told when someone deletes what they did on this many of their last visits. */
const RECENT_VISITS = 3;

export type Status = "connecting" | "saving" | "saved" | "offline" | "closed";

/** Why the server closed the socket for good. */
export interface Closure {
  cause: "signed-out" | "deleted" | "refused";
  reason: string;
}

const CAUSES: Partial<Record<number, Closure["cause"]>> = { 4401: "signed-out", 4404: "deleted" };

/** The connections that are open in this tab. */
export const connections = new Set<Connection>();

/** A script's document, tied to the local copy and to the server. It says "saved" only once the server has. */
export class Connection {
  readonly doc = new Y.Doc();
  readonly mine: Mine;
  readonly provider: WebsocketProvider;
  /** There is something to show: the server's script, or a local copy of it. */
  loaded = false;
  /** The visit began from a local copy, and not from nothing. */
  resumed = false;
  closure?: Closure;

  private persistence?: IndexeddbPersistence;
  private listeners = new Set<() => void>();
  private edits: number;
  private confirmed = 0;
  private unreachable = false;
  private patience?: ReturnType<typeof setTimeout>;
  private released = false;

  constructor(readonly copy: LocalCopy) {
    const { doc } = this;
    const { unsentClients } = copy;
    const { clients } = copy.ledger;
    this.edits = unsentClients.length;
    this.mine = {
      ever: new Set([...clients, doc.clientID]),
      lately: new Set([...unsentClients, ...clients.slice(-RECENT_VISITS), doc.clientID]),
    };
    const server = `${location.origin.replace(/^http/, "ws")}/api/v1/sync`;
    const options = { connect: false, disableBc: true, params: { as: copy.userId } };
    this.provider = new WebsocketProvider(server, copy.scriptId, doc, options);
    this.listen();
    connections.add(this);
    // The copy comes first, so that what the server then sends can be seen to override it.
    void copy.attach(doc).then((persistence) => this.start(persistence));
  }

  get unsent(): boolean {
    return this.confirmed < this.edits;
  }

  /** Whether unsent work would outlive this tab. */
  get keptLocally(): boolean {
    return this.persistence !== undefined;
  }

  get status(): Status {
    if (this.closure) return "closed";
    if (this.unreachable) return "offline";
    if (this.unsent) return "saving";
    return this.provider.synced ? "saved" : "connecting";
  }

  subscribe(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** Settles once every edit so far is on the server's disk, and fails if the server is out of reach. */
  whenSaved(): Promise<void> {
    return new Promise((resolve, reject) => {
      const check = (): void => {
        if (this.status === "saving" || this.status === "connecting") return;
        stop();
        if (this.status === "saved") resolve();
        else reject(new Error("The server is out of reach. Try again when the editor says Saved."));
      };
      const stop = this.subscribe(check);
      check();
    });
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
    clearTimeout(this.patience);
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
    provider.messageHandlers[MESSAGE_SAVED] = (_encoder, decoder) => {
      this.confirmed = readVarUint(decoder);
      if (!this.unsent) this.copy.noteSaved(doc);
      this.heard();
      if (this.unsent) this.expectEcho();
    };
    doc.on("update", (_update, _origin, _doc, transaction) => {
      if (!transaction.local) return;
      this.edits++;
      this.copy.noteEdit(doc);
      this.askIfSaved();
      this.changed();
    });
    provider.on("sync", (synced) => {
      if (!synced) return;
      this.loaded = true;
      this.heard();
      this.askIfSaved();
      // Presence only counts when its clock is new, so after a break everyone would be missing for 15 s.
      provider.awareness.setLocalState(provider.awareness.getLocalState());
    });
    provider.on("connection-close", (event) => {
      this.unreachable = true;
      if (event && event.code >= 4400 && event.code < 4500) {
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

  private askIfSaved(): void {
    if (!this.provider.synced || !this.unsent) return;
    this.provider.ws?.send(
      encode((encoder) => {
        writeVarUint(encoder, MESSAGE_SAVED);
        writeVarUint(encoder, this.edits);
      }),
    );
    this.expectEcho();
  }

  private expectEcho(): void {
    this.patience ??= setTimeout(() => {
      this.unreachable = true;
      this.changed();
    }, PATIENCE_MS);
  }

  private heard(): void {
    clearTimeout(this.patience);
    this.patience = undefined;
    this.unreachable = false;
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
