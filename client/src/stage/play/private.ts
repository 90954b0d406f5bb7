// A private run in the studio: it waits for the engine and for the game, and follows edits.

import type { Schemas } from "../../api/client";
import { type EngineError, loadEngine } from "./engine";
import type { Link, Listener } from "./link";
import { LocalLink } from "./local";
// Its script is part of the page, so a worker starts without a network, whatever the browser has cached.
import PlayerWorker from "./player.worker?worker&inline";

const RETRY_MS = 2000;
const NO_WORKER = "This browser would not start the game.";

export interface PrivateGame {
  /** Nothing while it is on its way. A new one reaches the running game as an edit. */
  playable?: Schemas["Playable"];
  /** Why there is none. */
  error?: string;
}

export class PrivateLink implements Link {
  private module?: WebAssembly.Module;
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
    this.start();
  }

  send(command: Schemas["PlayCommand"]): void {
    if (this.link) this.link.send(command);
    else if (command.type === "restart") void this.load();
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
      this.module = await loadEngine();
    } catch (error) {
      const { message, canPass } = error as EngineError;
      if (canPass) setTimeout(() => this.load(), RETRY_MS);
      return this.listener.interrupted(message);
    }
    this.start();
  }

  private start(): void {
    const { module, scene, listener } = this;
    const { playable, error = "" } = this.game;
    if (!module || this.link || this.isClosed) return;
    listener.interrupted(playable ? "" : error);
    if (!playable) return;
    try {
      const worker = new PlayerWorker();
      this.link = new LocalLink(worker, { module, playable, scene }, listener);
      // One that has failed may never have run its script, so starting again takes a new one.
      worker.addEventListener("error", () => {
        this.link?.close();
        [this.link, this.module] = [undefined, undefined];
      });
    } catch {
      listener.interrupted(NO_WORKER, true);
    }
  }
}
