import { readVarUint } from "lib0/decoding";
import { encode, writeVarUint } from "lib0/encoding";
import type { WebsocketProvider } from "y-websocket";

const MESSAGE_SAVED = 102;
/** An echo this late is not merely slow. */
const ECHO_TIMEOUT_MS = 5000;

/** Counts my edits, and asks the server to say when they are on its disk. */
export class Receipts {
  /** Why the echo is late: nothing comes back at all, or the server answers and yet does not save. */
  late?: "offline" | "stalled";

  private edits = 0;
  private confirmed = 0;
  private timer?: ReturnType<typeof setTimeout>;

  constructor(
    private provider: WebsocketProvider,
    private on: { saved(): void; change(): void },
  ) {
    provider.messageHandlers[MESSAGE_SAVED] = (_encoder, decoder) => {
      this.confirmed = readVarUint(decoder);
      this.stopWaiting();
      if (this.unsent) this.wait();
      else on.saved();
      on.change();
    };
  }

  get unsent(): boolean {
    return this.confirmed < this.edits;
  }

  noteEdit(): void {
    this.edits++;
    this.ask();
  }

  ask(): void {
    if (!this.provider.synced || !this.unsent) return;
    this.provider.ws?.send(
      encode((encoder) => {
        writeVarUint(encoder, MESSAGE_SAVED);
        writeVarUint(encoder, this.edits);
      }),
    );
    if (this.timer === undefined) this.wait();
  }

  /** The echo is behind a long message, which is still moving. */
  keepWaiting(): void {
    if (this.timer === undefined) return;
    this.stopWaiting();
    this.wait();
  }

  stopWaiting(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    this.late = undefined;
  }

  /** A socket can look open long after the network has gone. Presence is echoed without the disk, which tells the two apart. */
  private wait(): void {
    const { provider } = this;
    this.timer = setTimeout(() => {
      const asked = Date.now();
      provider.awareness.setLocalState(provider.awareness.getLocalState());
      this.timer = setTimeout(() => {
        this.late = provider.wsLastMessageReceived >= asked ? "stalled" : "offline";
        this.wait();
        this.on.change();
      }, ECHO_TIMEOUT_MS / 2);
    }, ECHO_TIMEOUT_MS / 2);
  }
}
