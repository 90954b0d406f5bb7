// Runs one game, and passes its reports to the page.

import { Module, type Wasm } from "../../wasm/module";

/** The module comes first. A list has the times of beats, and is answered with their reports, each as a line of JSON. */
export type Order = WebAssembly.Module | Wasm["PlayerRequest"] | number[];

let player: Module<Wasm["PlayerRequest"]> | undefined;

self.onmessage = ({ data }: MessageEvent<Order>) => {
  // A module that throws is not called again, since its memory may be in any state.
  const module = data instanceof WebAssembly.Module ? new Module("player", new WebAssembly.Instance(data)) : player;
  if (!module) return;
  player = undefined;
  if (Array.isArray(data)) postMessage(data.map((beat) => module.text({ beat })).join(""));
  else if (!(data instanceof WebAssembly.Module)) module.call(data);
  player = module;
};
