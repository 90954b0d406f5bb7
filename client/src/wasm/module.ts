// Calls a WebAssembly module of the crate in web/, whose buffer.rs is the other side of this.

import type { components } from "./schema";

export type Wasm = components["schemas"];

type Name = "editor" | "player";
type Exports = Record<Name, () => number> & { memory: WebAssembly.Memory; buffer(length: number): number };

const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];

/** Half of a surrogate pair is no text to Rust. It becomes U+FFFD, as it does on its way to the server. */
function toJson(request: unknown): string {
  const json = JSON.stringify(request);
  return json.includes("\\ud") ? json.replace(/\\(?:(ud...)|.)/g, (all, half) => (half ? "\ufffd" : all)) : json;
}

export class Module<Request> {
  private exports: Exports;

  constructor(
    private name: Name,
    instance: WebAssembly.Instance,
  ) {
    this.exports = instance.exports as Exports;
  }

  /** The answer lies in the module's memory, and lasts until the next call. */
  call(request: Request): Uint8Array {
    const bytes = encoder.encode(toJson(request));
    this.buffer(bytes.length).set(bytes);
    const length = this.exports[this.name]();
    if (length < 0) throw new Error(decoder.decode(this.buffer(-length)));
    return this.buffer(length);
  }

  text(request: Request): string {
    return decoder.decode(this.call(request));
  }

  private buffer(length: number): Uint8Array {
    // Making room may replace the memory's buffer.
    const start = this.exports.buffer(length) >>> 0;
    return new Uint8Array(this.exports.memory.buffer, start, length);
  }
}
