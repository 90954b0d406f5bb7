// A game that runs in a worker of this page.

import type { Schemas } from "../../api/client";
import type { Link, Listener } from "./link";
import type { Order } from "./player.worker";

const CRASHED = "The game could not go on in this browser. Start it again.";

export interface LocalGame {
  module: WebAssembly.Module;
  playable: Schemas["Playable"];
  scene?: string;
}

export class LocalLink implements Link {
  constructor(
    private worker: Worker,
    { module, playable, scene }: LocalGame,
    listener: Listener,
  ) {
    worker.onmessage = ({ data }: MessageEvent<string>) => {
      for (const line of data.trimEnd().split("\n")) listener.receive(JSON.parse(line));
    };
    worker.onerror = () => listener.interrupted(CRASHED);
    this.post(module);
    this.post({ start: { playable, scene, seed: Math.floor(Math.random() * Number.MAX_SAFE_INTEGER) } });
    queueMicrotask(() => listener.opened());
  }

  send(command: Schemas["PlayCommand"]): void {
    this.post({ command });
  }

  /** Brings edits to the game. */
  reload(playable: Schemas["Playable"]): void {
    this.post({ reload: playable });
  }

  close(): void {
    this.worker.terminate();
  }

  private post(order: Order): void {
    this.worker.postMessage(order);
  }
}
