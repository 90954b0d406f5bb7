// Answers the editor's requests, in the order in which they come.

import url from "../../wasm/editor.wasm?url";
import { Module, type Wasm } from "./module";

const loading = WebAssembly.instantiateStreaming(fetch(url)).then(
  ({ instance }) => new Module<Wasm["EditorRequest"]>("editor", instance),
);

self.onmessage = async ({ data }: MessageEvent<Wasm["EditorRequest"]>) => {
  try {
    postMessage((await loading).text(data));
  } catch (error) {
    postMessage(new Error(String(error)));
  }
};
