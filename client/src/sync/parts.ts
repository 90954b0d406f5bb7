import { deflateSync, inflateSync } from "fflate";
import { createDecoder, hasContent, readTailAsUint8Array, readUint32BigEndian, readVarUint } from "lib0/decoding";
import { encode, writeUint8, writeUint8Array, writeUint32BigEndian } from "lib0/encoding";
import type { WebsocketProvider } from "y-websocket";

/** Alone, it acknowledges a part. */
const MESSAGE_PART = 103;
const PART_BYTES = 8 * 1024;
const LONGEST_WHOLE_BYTES = 16 * 1024;

/** In bytes as they travel. */
export interface Progress {
  done: number;
  total: number;
}

/**
 * Sends and takes long messages as compressed parts. A WebSocket shows nothing of a message until all of it has come, so on
 * a slow network a whole one looks like a dead connection. See `docs/sync.md`.
 */
export class Parts {
  download?: Progress;
  upload?: Progress;
  /** The WebSocket class for the provider. */
  readonly Socket: typeof WebSocket;

  private received = new Uint8Array();
  /** The sizes of the parts that the server has not acknowledged. */
  private sent: number[] = [];

  constructor(private onProgress: () => void) {
    const split = (message: Uint8Array): Uint8Array[] => this.split(message);
    this.Socket = class extends WebSocket {
      override send(message: Uint8Array): void {
        for (const part of split(message)) super.send(part);
      }
    };
  }

  attach(provider: WebsocketProvider): void {
    provider.messageHandlers[MESSAGE_PART] = (reply, decoder, _provider, emitSynced) => {
      if (hasContent(decoder)) {
        provider.ws?.send(Uint8Array.of(MESSAGE_PART));
        const message = this.join(readUint32BigEndian(decoder), readTailAsUint8Array(decoder));
        if (message) {
          const whole = createDecoder(message);
          const type = readVarUint(whole);
          provider.messageHandlers[type]?.(reply, whole, provider, emitSynced, type);
        }
      } else this.noteAcknowledged();
      this.onProgress();
    };
    provider.on("connection-close", () => {
      this.download = this.upload = undefined;
      this.received = new Uint8Array();
      this.sent = [];
    });
  }

  private split(message: Uint8Array): Uint8Array[] {
    if (message.length <= LONGEST_WHOLE_BYTES) return [message];
    const deflated = deflateSync(message);
    const { done = 0, total = 0 } = this.upload ?? {};
    this.upload = { done, total: total + deflated.length };
    return Array.from({ length: Math.ceil(deflated.length / PART_BYTES) }, (_, index) => {
      const part = deflated.subarray(index * PART_BYTES, (index + 1) * PART_BYTES);
      this.sent.push(part.length);
      return encode((encoder) => {
        writeUint8(encoder, MESSAGE_PART);
        writeUint32BigEndian(encoder, deflated.length);
        writeUint8Array(encoder, part);
      });
    });
  }

  private noteAcknowledged(): void {
    const { done = 0, total = 0 } = this.upload ?? {};
    const size = this.sent.shift() ?? 0;
    this.upload = this.sent.length > 0 ? { done: done + size, total } : undefined;
  }

  /** Gives the message once it is whole. */
  private join(total: number, part: Uint8Array): Uint8Array | undefined {
    if (!this.download) this.received = new Uint8Array(total);
    const start = this.download?.done ?? 0;
    this.received.set(part, start);
    this.download = { done: start + part.length, total };
    if (this.download.done < total) return undefined;
    const deflated = this.received;
    this.download = undefined;
    this.received = new Uint8Array();
    return inflateSync(deflated);
  }
}
