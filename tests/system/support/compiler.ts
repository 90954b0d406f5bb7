// The editor's compiler, without its worker.

import { readFileSync } from "node:fs";
import type { Script } from "../../../client/src/model/script";
import { Module } from "../../../client/src/wasm/module";

const code = new WebAssembly.Module(readFileSync(new URL("../../../client/wasm/editor.wasm", import.meta.url)));
const compiler = new Module("editor", new WebAssembly.Instance(code));

function ask(name: string, request: unknown) {
  const answer = JSON.parse(compiler.text({ project: "", request: { [name]: request } }));
  if (answer.refused) throw new Error(answer.refused);
  return answer[name];
}

/** Asks about a script, in a project that has this outline and empty lists. */
export function askAbout(outline: unknown, { maps }: Script, name: "draft" | "apply", request: object) {
  const [kinds, places, values] = [maps.kinds, maps.places, maps.values].map((map) => map.toJSON());
  ask("update", { outline });
  ask("update", { writes: { key: "project", is_whole: true, kinds: {}, places: {}, values: {} } });
  ask("update", { writes: { key: "script", is_whole: true, kinds, places, values } });
  return ask(name, { key: "script", ...request });
}
