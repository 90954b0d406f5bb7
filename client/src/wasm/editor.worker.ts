// Answers the editor's requests, in the order in which they come.

import url from "../../wasm/editor.wasm?url";
import { Module, type Wasm } from "./module";

/** An answer as JSON, or why there is none. */
export type Reply = string | { failure: "load" | "trap" };

const compiling = WebAssembly.compileStreaming(fetch(url));
let module: Module<Wasm["EditorMessage"]> | undefined;
let previous: Promise<unknown> = compiling.catch(() => {});

async function answer(message: Wasm["EditorMessage"]): Promise<Reply> {
  try {
    module ??= new Module("editor", await WebAssembly.instantiate(await compiling));
    return module.text(message);
  } catch (error) {
    console.warn(error);
    const failure = module ? "trap" : "load";
    // After a trap its memory may be in any state.
    module = undefined;
    return { failure };
  }
}

self.onmessage = ({ data }: MessageEvent<Wasm["EditorMessage"]>) => {
  previous = previous.then(() => answer(data)).then((reply) => postMessage(reply));
};
