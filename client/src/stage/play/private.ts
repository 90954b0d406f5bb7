// A private run in the studio: it waits for the engine and for the game, and follows edits and the teacher's hold.

import type { Schemas } from "../../api/client";
import { type Engine, EngineError, loadEngine, NOT_HERE } from "./engine";
import type { Link, Listener } from "./link";
import { LocalLink } from "./local";

const RETRY_MS = 2000;

export interface PrivateGame {
  /** Nothing while it is on its way. A new one reaches the running game as an edit. */
  playable?: Schemas["Playable"];
  /** Why there is none. */
  error?: string;
}

export class PrivateLink implements Link {
  private engine?: Engine;
  private link?: LocalLink;
  private game: PrivateGame = {};
  private isClosed = false;

  constructor(
    private scene: string | undefined,
    private listener: Listener,
  ) {
    void this.load();
  }

  follow(game: PrivateGame): void {
    if (game.playable && game.playable !== this.game.playable) this.link?.reload(game.playable);
    this.game = game;
    if (!this.link) this.start();
  }

  send(command: Schemas["PlayCommand"]): void {
    this.link?.send(command);
  }

  advance(now: number): number {
    return this.link?.advance(now) ?? 0;
  }

  close(): void {
    this.isClosed = true;
    this.link?.close();
  }

  private async load(): Promise<void> {
    if (this.isClosed) return;
    try {
      this.engine = await loadEngine();
    } catch (error) {
      return this.fail(error as EngineError);
    }
    this.start();
  }

  private fail({ message, canPass }: EngineError): void {
    this.link?.close();
    [this.engine, this.link] = [undefined, undefined];
    this.listener.interrupted(message);
    if (canPass) setTimeout(() => this.load(), RETRY_MS);
  }

  private start(): void {
    const { engine, scene, listener } = this;
    const { playable, error = "" } = this.game;
    if (!engine || this.isClosed) return;
    listener.interrupted(playable ? "" : error);
    if (!playable) return;
    const worker = engine.newWorker();
    this.link = new LocalLink(worker, { module: engine.module, playable, scene }, listener);
    // Only a worker whose script could not be fetched fails with a bare event.
    worker.addEventListener("error", (event: Event) => {
      if (!(event instanceof ErrorEvent)) this.fail(new EngineError(NOT_HERE));
    });
  }
}
