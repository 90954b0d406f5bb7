import { WebsocketProvider } from "y-websocket";
import * as Y from "yjs";
import { until } from "../api/causes";
import { isFinal, socketUrl, TRY_AGAIN } from "../api/socket";
import { KeptLosses } from "../local/losses";
import { Script } from "../model/script";
import { LocalCopy, UNREADABLE } from "./copy";
import { syncFirst } from "./ordering";
import { Parts, type Progress } from "./parts";
import { askToPersist } from "./persistence";
import { Receipts } from "./receipts";
import { advance, type Closure, type Event, type Phase, START } from "./state";
import { Store } from "./store";

/** A person is told when someone deletes what they did on this many of their last visits. */
const RECENT_VISITS = 3;
/** Another tab's work normally comes by way of the server within this time. */
const HANDOVER_MS = 2000;

export type Status = "connecting" | "saving" | "saved" | "stalled" | "offline" | "closed";

const CAUSES: Partial<Record<number, Closure["cause"]>> = { 4401: "signed-out", 4404: "deleted" };

/** Something needed the server to have every edit, and it does not. */
export class NotSavedError extends Error {
  constructor() {
    super("Your changes are not on the server yet. Try again when the page says Saved.");
  }
}

/** The connections that are open in this tab. */
export const connections = new Set<Connection>();

/** The documents that the server did not find when this tab last asked. */
export const deletedDocuments = new Set<string>();

/** A shared document, tied to the local copy and to the server. It says "saved" only once the server has. */
export class Connection {
  readonly doc = new Y.Doc();
  readonly mine = { ever: new Set([this.doc.clientID]), lately: new Set([this.doc.clientID]) };
  readonly script: Script;
  readonly provider: WebsocketProvider;

  private state = START;
  /** The reasons of the last closes in a row, the newest first. */
  private turnedAway: string[] = [];
  private store: Store;
  private copy: LocalCopy;
  private receipts: Receipts;
  private parts = new Parts(() => this.noteProgress());
  private listeners = new Set<() => void>();
  private listening = new AbortController();
  private handover?: ReturnType<typeof setTimeout>;

  /** With a `generation`, it opens that refused copy. */
  constructor(
    readonly userId: string,
    readonly documentId: string,
    generation?: number,
  ) {
    const { doc } = this;
    this.script = new Script(doc, { ...this.mine, userId }, new KeptLosses(userId, documentId));
    this.provider = new WebsocketProvider(socketUrl("/api/v1/sync"), documentId, doc, {
      connect: false,
      disableBc: true,
      params: { as: userId, parts: "true" },
      WebSocketPolyfill: this.parts.Socket,
    });
    this.parts.attach(this.provider);
    syncFirst(this.provider);
    this.receipts = new Receipts(this.provider, { saved: () => this.copy.noteSaved(), change: this.changed });
    this.store = Store.of(userId);
    const listener = { visits: this.learnVisits, unsent: this.noteUnsent, behind: this.takeOver, change: this.changed };
    this.copy = new LocalCopy(this.store, documentId, doc, listener, generation);
    this.listen();
    connections.add(this);
    void this.copy.load().finally(() => this.dispatch({ type: "read", hasCopy: doc.store.clients.size > 0 }));
  }

  get phase(): Phase {
    return this.state.phase;
  }

  /** There is something to show: the server's script, or a local copy of it. */
  get loaded(): boolean {
    return this.state.source !== "nothing";
  }

  get closure(): Closure | undefined {
    return this.state.closure;
  }

  get unsent(): boolean {
    return this.receipts.unsent;
  }

  /** Whether the browser is storing unsent work, so that it would outlive this tab. */
  get keptLocally(): boolean {
    return this.copy.isKept;
  }

  /** The copies that the server refused, oldest first. */
  get refused(): readonly number[] {
    return this.copy.refused;
  }

  /** How far a long message has come, in either direction. */
  get progress(): Progress | undefined {
    return this.parts.download ?? this.parts.upload;
  }

  get status(): Status {
    if (this.closure) return "closed";
    if (this.phase === "offline") return "offline";
    if (this.unsent) return this.receipts.late ?? "saving";
    return this.phase === "online" ? "saved" : "connecting";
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
        else reject(until(new NotSavedError(), (end) => this.subscribe(() => this.status === "saved" && end())));
      };
      const stop = this.subscribe(check);
      check();
    });
  }

  readRefused(generation: number): Promise<Y.Doc> {
    return this.copy.readRefused(generation);
  }

  dropRefused(generation: number): Promise<void> {
    return this.copy.dropRefused(generation);
  }

  /**
   * Sends a refused copy again, and it is gone once the server has it. It gets a connection of its own, which finds out what
   * its work has lost to others, and keeps it out of this document if it is refused again.
   */
  async resend(generation: number): Promise<void> {
    await this.whenSaved();
    const sender = new Connection(this.userId, this.documentId, generation);
    sender.release();
    await new Promise<void>((resolve) => sender.subscribe(() => sender.phase !== "opening" && resolve()));
    if (!sender.keptLocally) throw new Error(UNREADABLE);
    if (!sender.unsent) return this.copy.look();
    await sender.whenSaved().catch((error) => {
      sender.destroy();
      throw sender.closure ? new Error(`The server still does not accept them. ${sender.closure.reason}`) : error;
    });
  }

  /** Why the server keeps turning the socket away. Once is not worth telling, since the next try comes at once. */
  get obstacle(): string | undefined {
    const [last, before] = this.turnedAway;
    return this.status === "offline" && last === before ? last : undefined;
  }

  /** Leaves the document, but stays connected until the work is sent. */
  release(): void {
    this.provider.awareness.setLocalState(null);
    this.dispatch({ type: "released" });
  }

  destroy(): void {
    this.dispatch({ type: "destroyed" });
  }

  private dispatch(event: Event): void {
    const before = this.state;
    this.state = advance(before, event);
    if (this.state === before) return;
    if (this.state.owner === "nobody") this.end();
    else {
      if (this.phase !== before.phase && !this.isDone) this.enter(this.phase);
      this.changed();
    }
  }

  private enter(phase: Phase): void {
    const { provider, copy } = this;
    if (phase === "connecting") provider.connect();
    if (phase === "offline") copy.look();
    if (phase === "online") {
      deletedDocuments.delete(this.documentId);
      this.receipts.ask();
      // Presence only counts when its clock is new, so after a break everyone would be missing for 15 s.
      provider.awareness.setLocalState(provider.awareness.getLocalState());
    }
    if (phase === "settingAside") {
      void copy.setAside().then((isSetAside) => this.dispatch({ type: isSetAside ? "setAside" : "notSetAside" }));
    }
  }

  /** Nobody is looking, and there is nothing more that it could send. */
  private get isDone(): boolean {
    return (
      this.state.owner === "background" && this.phase !== "opening" && (!this.unsent || this.closure !== undefined)
    );
  }

  private changed = (): void => {
    const { owner } = this.state;
    if (owner === "nobody") return;
    if (owner === "page" && this.status === "saved") this.copy.rejoin();
    askToPersist(this.unsent && (this.status === "offline" || this.status === "stalled"));
    for (const listener of this.listeners) listener();
    if (this.isDone) this.destroy();
  };

  private end(): void {
    connections.delete(this);
    this.listening.abort();
    clearTimeout(this.handover);
    this.receipts.stopWaiting();
    this.copy.close();
    this.provider.destroy();
    this.doc.destroy();
    // A destroyed document forgets its listeners.
    this.doc.on("update", (_update, _origin, _doc, { local }) => local && this.sendLateEdit());
  }

  private listen(): void {
    const { doc, provider, copy } = this;
    doc.on("update", (update, origin, _doc, { local }) => {
      if (local) this.noteEdit(update, doc.clientID);
      else if (origin === provider) copy.append(update);
    });
    // What I do in another tab is my work too, and costs me nothing.
    provider.awareness.on("change", () => {
      for (const [client, { user }] of provider.awareness.getStates()) {
        if (user?.id === this.userId) this.learnVisits([client], []);
      }
    });
    provider.on("sync", (synced) => synced && this.dispatch({ type: "synced" }));
    provider.on("connection-close", (event) => {
      this.receipts.stopWaiting();
      // The provider is still in the middle of closing.
      queueMicrotask(() => this.noteClose(event));
    });
    const { signal } = this.listening;
    addEventListener("offline", () => provider.wsconnected && this.redial(), { signal });
    addEventListener("online", () => this.phase === "offline" && this.redial(), { signal });
    // A hidden page may get no more timers, and one that is back should not wait for the next.
    const retry = (): void => void (this.phase === "offline" && !signal.aborted && provider.connect());
    addEventListener("pagehide", retry, { signal });
    document.addEventListener("visibilitychange", () => (document.hidden ? retry() : this.resume(retry)), { signal });
    addEventListener("beforeunload", (event) => this.unsent && !this.keptLocally && event.preventDefault(), { signal });
  }

  private noteClose(event: CloseEvent | null): void {
    const clocks = this.provider.awareness.meta;
    for (const client of clocks.keys()) if (client !== this.doc.clientID) clocks.delete(client);
    if (event && isFinal(event.code)) {
      const closure: Closure = { cause: CAUSES[event.code] ?? "refused", reason: event.reason };
      if (closure.cause === "deleted") deletedDocuments.add(this.documentId);
      // Starting afresh only helps if what was refused may be in the copy, and is only safe if the copy is stored.
      const mayHelp = closure.cause === "refused" && (this.unsent || this.state.source === "copy");
      const startsAfresh = mayHelp && this.keptLocally && this.state.owner === "page";
      this.dispatch({ type: startsAfresh ? "refused" : "closed", closure });
    } else {
      this.turnedAway = event?.code === TRY_AGAIN ? [event.reason, ...this.turnedAway.slice(0, 1)] : [];
      this.dispatch({ type: "dropped" });
      this.changed();
    }
  }

  private noteEdit(update: Uint8Array, author: number): void {
    this.copy.append(update, author);
    this.noteUnsent();
  }

  private noteUnsent = (): void => {
    this.receipts.noteEdit();
    this.changed();
  };

  private noteProgress(): void {
    this.receipts.keepWaiting();
    this.dispatch({ type: "heard" });
    this.changed();
  }

  private learnVisits = (clients: number[], unsent: number[]): void => {
    for (const client of clients) this.mine.ever.add(client);
    for (const client of [...unsent, ...clients.slice(-RECENT_VISITS)]) this.mine.lately.add(client);
  };

  private takeOver = (): void => {
    clearTimeout(this.handover);
    if (this.closure || this.state.owner !== "page") return;
    if (this.phase === "online") this.handover = setTimeout(() => this.copy.catchUp(), HANDOVER_MS);
    else this.copy.catchUp();
  };

  /** What other tabs did while this one slept comes first, like the copy at the start. */
  private resume(connect: () => void): void {
    if (this.phase === "offline") void this.copy.catchUp().then(connect);
  }

  /** An edit may finish after its page has gone, such as one that waited for a request. */
  private sendLateEdit(): void {
    if (this.store.isErased) return;
    const heir = new Connection(this.userId, this.documentId);
    const update = Y.encodeStateAsUpdate(this.doc);
    heir.learnVisits([...this.mine.ever], [...this.mine.lately]);
    Y.applyUpdate(heir.doc, update);
    heir.noteEdit(update, this.doc.clientID);
    heir.release();
  }

  /** The browser has lost or found a network, which may or may not be the one that reaches the server. */
  private redial(): void {
    this.provider.disconnect();
    this.provider.connect();
  }
}
