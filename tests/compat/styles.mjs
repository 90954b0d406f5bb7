// The features that CSS files use outside `@supports`.

import { readFileSync } from "node:fs";
import postcss from "postcss";

const found = (text, pattern) => [...text.matchAll(pattern)].map((match) => match[1]);

/** The groups in which MDN files functions. */
const TYPES = ["", "color.", "image.", "gradient.", "basic-shape.", "easing-function.", "transform-function."];

function featuresOf({ type, name, params, selector, prop, value }) {
  if (type === "rule") return found(selector, /:([\w-]+)/g).map((pseudo) => `selectors.${pseudo}`);
  if (type === "atrule") {
    return [`at-rules.${name}`, ...found(params, /\(([\w-]+)/g).map((query) => `at-rules.${name}.${query}`)];
  }
  if (type !== "decl") return [];
  return [
    `properties.${prop}`,
    ...found(value, /([\w-]+)/g).map((word) => `properties.${prop}.${word}`),
    ...found(value, /([\w-]+)\(/g).flatMap((call) => TYPES.map((group) => `types.${group}${call}`)),
    ...found(value, /(\w+)\(\s*from /g).map((call) => `types.color.${call}.relative_syntax`),
    ...found(value, /\d([a-z]+)\b/g).map((unit) => `types.length.${unit}`),
  ];
}

function* usesIn(file, node) {
  if (node.name === "supports") return;
  for (const feature of featuresOf(node)) yield { file, line: node.source.start.line, feature: `css.${feature}` };
  for (const child of node.nodes ?? []) yield* usesIn(file, child);
}

export function* usesInStyles(files) {
  for (const file of files) yield* usesIn(file, postcss.parse(readFileSync(file, "utf8")));
}
