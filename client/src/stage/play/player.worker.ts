// Gives one game its beat, and passes its reports to the page.

import { Module, type Wasm } from "../../wasm/module";

/** The module comes first. */
export type Order = WebAssembly.Module | Wasm["PlayerRequest"];

const BEAT_MS = 1000 / 60;
/** Beats that are less late than this are made up for. */
const MAX_LATENESS_MS = 100;

let player: Module<Wasm["PlayerRequest"]>;

function beat(due: number): void {
  const reports = player.text({ beat: due });
  if (reports) postMessage(reports);
  const now = performance.now();
  const next = now > due + MAX_LATENESS_MS ? now : due + BEAT_MS;
  setTimeout(beat, next - now, next);
}

self.onmessage = ({ data }: MessageEvent<Order>) => {
  if (data instanceof WebAssembly.Module) player = new Module("player", new WebAssembly.Instance(data));
  else player.call(data);
  if ("start" in data) beat(performance.now());
};
