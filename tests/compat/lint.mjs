// Fails if the client, or the files that are named, use something that one of the browsers in package.json lacks.

import { relative } from "node:path";
import ts from "typescript";
import { tooNew } from "./features.mjs";
import { usesInScripts } from "./scripts.mjs";
import { usesInStyles } from "./styles.mjs";

const { config } = ts.readConfigFile("client/tsconfig.json", ts.sys.readFile);
const { options, fileNames } = ts.parseJsonConfigFileContent(config, ts.sys, "client");
const named = process.argv.slice(2);
const files = named.length > 0 ? named : [...fileNames, ...ts.sys.readDirectory("client/src", [".css"])];
const isStyle = (file) => file.endsWith(".css");

// Finding types is slow, so it is done only for names that some feature has.
const names = new Set([...tooNew.keys()].map((id) => id.toLowerCase().replace(/^.*\.|_static$/g, "")));
const uses = [
  ...usesInScripts(
    files.filter((file) => !isStyle(file)),
    { ...options, lib: [...options.lib, "lib.esnext.d.ts"] },
    (name) => names.has(name.toLowerCase()),
  ),
  ...usesInStyles(files.filter(isStyle)),
];

const faults = uses.filter(({ feature }) => tooNew.has(feature));
for (const { file, line, feature } of faults) {
  console.error(`${relative(".", file)}:${line}: ${feature} is not in ${tooNew.get(feature).join(", ")}`);
}
if (faults.length > 0) {
  console.error("Test for it first (`?.`, `in`, `typeof`, @supports), or allow it in tests/compat/features.mjs.");
  process.exitCode = 1;
}
