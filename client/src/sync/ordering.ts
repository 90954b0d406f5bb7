import { peekVarUint, readVarUint, readVarUint8Array } from "lib0/decoding";
import { messageYjsUpdate } from "y-protocols/sync";
import { messageSync, type WebsocketProvider } from "y-websocket";
import * as Y from "yjs";

/**
 * Makes updates that overtake the server's answer to a sync wait for it. One may hold the deletion of a write of mine
 * without the write that beat it, and the loss would then go unnoticed.
 */
export function syncFirst(provider: WebsocketProvider): void {
  const handle = provider.messageHandlers[messageSync];
  const early: Uint8Array[] = [];
  provider.messageHandlers[messageSync] = (encoder, decoder, ...rest) => {
    if (provider.synced || peekVarUint(decoder) !== messageYjsUpdate) return handle?.(encoder, decoder, ...rest);
    readVarUint(decoder);
    early.push(readVarUint8Array(decoder));
  };
  provider.on("sync", (synced) => {
    if (synced) for (const update of early.splice(0)) Y.applyUpdate(provider.doc, update, provider);
  });
}
