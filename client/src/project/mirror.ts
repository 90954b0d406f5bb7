import { QueryObserver } from "@tanstack/react-query";
import { api, bodyOf, queryClient, refresh, type Schemas, statusOf } from "../api/client";
import { LIVE } from "../api/queries";
import type { Connection } from "../sync/connection";
import { ask, askForText, failureListeners, type Question, type Request } from "../wasm/editor";
import type { Wasm } from "../wasm/module";
import { HeldDocument } from "./held";

const OUTLINE = "/projects/{project}/outline";
const DOCUMENT_KEY = "project";
/** Long enough for a look at another page and back, which may be offline. */
const KEPT_MS = 60_000;
const LONGEST_RETRY_MS = 30_000;
/** Of the keys in one address, which proxies limit. */
const MOST_LETTERS = 3000;

const mirrors = new Map<string, Mirror>();

failureListeners.add((error) => {
  for (const mirror of mirrors.values()) mirror.startOver(error);
});

/** Keeps the compiler's copy of a project current: from the documents that this tab has open, and else from the server. */
export class Mirror {
  /** Why the compiler has lost its copy. */
  fault?: Error;
  /** Why the copy may be behind the server. */
  failure?: Error;

  private held = new Map<string, HeldDocument>();
  private listeners = new Set<() => void>();
  /** Of the last outline that the compiler was given, and `undefined` while it has none. */
  private stamp?: Schemas["Stamp"] | null;
  /** The keys whose content the server has and the compiler lacks, the longest waiting first. */
  private due = new Set<string>();
  /** The scripts that had errors at the start. Only the server has their last good versions. */
  private brokenAtStart = new Set<string>();
  private loading?: Promise<void>;
  private failures = 0;
  private isReviewDue = false;
  private stopFollowing?: () => void;
  private retryTimer?: ReturnType<typeof setTimeout>;
  private dropTimer?: ReturnType<typeof setTimeout>;

  private constructor(private project: string) {}

  static of(project: string): Mirror {
    if (!mirrors.has(project)) mirrors.set(project, new Mirror(project));
    return mirrors.get(project) as Mirror;
  }

  /** The document stands for the server's for as long as it is open, or has work that the server lacks. */
  hold(connection: Connection): void {
    const key = connection.documentId === this.project ? DOCUMENT_KEY : connection.documentId;
    const document = new HeldDocument(key, connection, this.changed);
    this.held.set(key, document);
    connection.doc.on("destroy", () => {
      if (this.held.get(key) !== document) return;
      if (this.stamp !== undefined) this.sendWrites();
      this.held.delete(key);
      this.due.add(key);
      this.changed();
    });
    this.changed();
  }

  /** Calls the listener whenever an answer may have changed. The project is followed only while it has one. */
  subscribe(listener: () => void): () => void {
    this.listeners.add(listener);
    this.changed();
    return () => {
      this.listeners.delete(listener);
      this.changed();
    };
  }

  /** The answer takes in every edit so far. */
  askForText<Name extends Question>(name: Name, request: Request<Name>): Promise<string> {
    this.sendWrites();
    return askForText(name, request, this.project);
  }

  /** Settles once the copy has what the server has now, or that has failed. */
  catchUp = async (): Promise<void> => {
    await refresh({ queryKey: this.queryKey });
    await this.loading;
  };

  startOver(fault: Error): void {
    [this.fault, this.stamp] = [fault, undefined];
    for (const document of this.held.values()) document.startOver();
    this.fail(fault);
  }

  /** The project's socket says when it is outdated. */
  private get queryKey(): string[] {
    return ["get", OUTLINE, this.project];
  }

  /** The open script is fetched and painted before all else, also on a slow network. */
  private get isWaiting(): boolean {
    return [...this.held.values()].some(({ state }) => state === "coming");
  }

  /** After the whole of a gesture, and once for it. */
  private changed = (): void => {
    if (this.isReviewDue) return;
    this.isReviewDue = true;
    queueMicrotask(() => {
      this.isReviewDue = false;
      this.review();
    });
  };

  private review(): void {
    clearTimeout(this.dropTimer);
    if (this.listeners.size === 0) {
      this.stopFollowing?.();
      this.stopFollowing = undefined;
      if (this.held.size === 0) this.dropTimer = setTimeout(() => this.drop(), KEPT_MS);
    } else if (!this.isWaiting) {
      this.stopFollowing ??= this.follow();
      this.loadContents();
      for (const listener of this.listeners) listener();
    }
  }

  private drop(): void {
    if (mirrors.get(this.project) !== this) return;
    mirrors.delete(this.project);
    if (this.stamp !== undefined) ask("forget", {}, this.project).catch(() => {});
  }

  private follow(): () => void {
    const queryFn = async ({ signal }: { signal: AbortSignal }): Promise<null> => {
      await this.loadOutline(signal).catch((error) => signal.aborted || this.fail(error));
      return null;
    };
    const options = { ...LIVE, queryKey: this.queryKey, queryFn, refetchOnMount: "always", gcTime: 0 } as const;
    return new QueryObserver(queryClient, options).subscribe(() => {});
  }

  private async loadOutline(signal: AbortSignal): Promise<void> {
    const { project, stamp: since } = this;
    const params = { path: { project }, query: { ...since } };
    const { stamp, outline, changed, broken } = await bodyOf(api.GET(OUTLINE, { params, signal }));
    if (this.stamp !== since) return;
    if (since === undefined) this.brokenAtStart = new Set(broken);
    [this.stamp, this.fault, this.failure] = [stamp ?? null, undefined, undefined];
    for (const key of changed) this.due.add(key);
    this.send({ outline });
    this.loadContents();
    this.changed();
  }

  private loadContents(): void {
    if (this.loading || this.nextKeys().length === 0) return;
    const load = async (): Promise<void> => {
      for (let keys = this.nextKeys(); keys.length > 0; keys = this.nextKeys()) await this.loadSome(keys);
    };
    this.loading = load()
      .catch((error) => this.fail(error))
      .finally(() => {
        this.loading = undefined;
      });
  }

  /** The server answers for the first few. A key that changes again meanwhile falls due again. */
  private async loadSome(keys: string[]): Promise<void> {
    for (const key of keys) this.due.delete(key);
    let contents: Schemas["ProjectContent"][] = [];
    try {
      const params = { path: { project: this.project }, query: { keys: keys.join("/") } };
      contents = await bodyOf(api.GET("/projects/{project}/contents", { params }));
    } finally {
      this.due = new Set([...keys.slice(contents.length), ...this.due]);
    }
    for (const content of contents) {
      this.brokenAtStart.delete(content.key);
      if (this.isHere(content.key)) content.body = null;
    }
    // Scripts are compiled as they arrive, which takes the lists.
    this.sendWrites();
    await this.send({ contents });
    this.changed();
  }

  private isHere(key: string): boolean {
    return this.held.get(key)?.state === "here";
  }

  private nextKeys(): string[] {
    if (this.stamp === undefined || this.failure || !this.stopFollowing || this.isWaiting) return [];
    const keys = [...this.due].filter((key) => !this.isHere(key) || this.brokenAtStart.has(key));
    // The open script's hints need the lists, and must not wait for other scripts.
    if (keys.includes(DOCUMENT_KEY)) return [DOCUMENT_KEY];
    let letters = 0;
    return keys.filter((key, index) => {
      letters += encodeURIComponent(`${key}/`).length;
      return index === 0 || letters <= MOST_LETTERS;
    });
  }

  private sendWrites(): void {
    if (this.fault) return;
    for (const document of this.held.values()) {
      const writes = document.takeWrites();
      if (writes) this.send({ writes });
    }
  }

  private send(update: Wasm["WorkspaceUpdate"]): Promise<unknown> {
    return ask("update", update, this.project).catch((error) => this.fault ?? this.startOver(error));
  }

  private fail(error: Error): void {
    this.failure = error;
    clearTimeout(this.retryTimer);
    const status = statusOf(error) ?? 0;
    if (status < 400 || status >= 429) {
      this.retryTimer = setTimeout(this.catchUp, Math.min(1000 * 2 ** this.failures++, LONGEST_RETRY_MS));
    }
    this.changed();
  }
}
