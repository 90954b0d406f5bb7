// A game that runs in a worker of this page.

import type { Schemas } from "../../api/client";
import type { Link, Listener } from "./link";
import { Metronome } from "./metronome";
import type { Order } from "./player.worker";

const CRASHED = "The game could not go on in this browser. Start it again.";
/** One for the worker to work on, and one for it to go on with. A game that needs longer slows down. */
const MAX_UNANSWERED = 2;

export interface LocalGame {
  module: WebAssembly.Module;
  playable: Schemas["Playable"];
  scene?: string;
}

export class LocalLink implements Link {
  private metronome = new Metronome();
  private unanswered = 0;
  private hasCrashed = false;

  constructor(
    private worker: Worker,
    private game: LocalGame,
    private listener: Listener,
  ) {
    worker.onmessage = ({ data }: MessageEvent<string>) => {
      this.unanswered--;
      for (const line of data.split("\n")) if (line) listener.receive(JSON.parse(line));
    };
    worker.onerror = () => {
      this.hasCrashed = true;
      listener.interrupted(CRASHED, true);
    };
    this.start();
  }

  send(command: Schemas["PlayCommand"]): void {
    if (this.hasCrashed && command.type === "restart") this.start();
    else this.post({ command });
  }

  /** Brings edits to the game. */
  reload(playable: Schemas["Playable"]): void {
    this.game = { ...this.game, playable };
    this.post({ reload: playable });
  }

  advance(now: number): number {
    const { time } = this.metronome;
    if (this.unanswered >= MAX_UNANSWERED) this.metronome.skip(now);
    else this.ask(this.metronome.advance(now));
    return time;
  }

  close(): void {
    this.worker.terminate();
  }

  private start(): void {
    const { module, playable, scene } = this.game;
    [this.unanswered, this.hasCrashed] = [0, false];
    this.post(module);
    this.post({ start: { playable, scene, seed: Math.floor(Math.random() * Number.MAX_SAFE_INTEGER) } });
    queueMicrotask(() => this.listener.opened());
  }

  private ask(beats: number[]): void {
    if (beats.length === 0) return;
    this.unanswered++;
    this.post(beats);
  }

  private post(order: Order): void {
    this.worker.postMessage(order);
  }
}
