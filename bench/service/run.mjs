// Runs the measurements that the arguments name, or all. `classroom:Prose` runs a load on one server only.

import { measureErasure } from "./erasure.mjs";
import { measureFetches } from "./fetch.mjs";
import { LOADS, measureSync } from "./sync.mjs";
import { measureWide } from "./wide/index.mjs";

const OTHERS = { fetch: measureFetches, wide: measureWide, erasure: measureErasure };
const asked = process.argv.slice(2);

for (const choice of asked.length ? asked : [...Object.keys(LOADS), ...Object.keys(OTHERS)]) {
  const [name, only = ""] = choice.split(":");
  await (OTHERS[name] ?? measureSync)(name, only);
}
