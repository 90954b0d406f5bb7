import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { expect, test } from "@playwright/test";

/** Each line, and the feature that it must be refused for, if any. */
const LINES = {
  "a.tsx": {
    "document.body.showPopover();": "api.HTMLElement.showPopover",
    "document.querySelector('dialog')?.checkVisibility();": "api.Element.checkVisibility",
    "Object.groupBy([1], String);": "javascript.builtins.Object.groupBy",
    "new Set([1]).union(new Set([2]));": "javascript.builtins.Set.union",
    "new Set([1]).values().map(String);": "javascript.builtins.Iterator.map",
    "const { withResolvers } = Promise;": "javascript.builtins.Promise.withResolvers",
    "AbortSignal.any([]);": "api.AbortSignal.any_static",
    "requestIdleCallback(() => {});": "api.Window.requestIdleCallback",
    "new Intl.Segmenter();": "javascript.builtins.Intl.Segmenter",
    "<div popover='auto' />;": "html.global_attributes.popover",
    "[1].map(String).toSorted().at(-1);": "",
    "({ showPopover() {} }).showPopover();": "",
    "document.body.showPopover?.();": "",
  },
  "a.css": {
    "a { anchor-name: --a }": "css.properties.anchor-name",
    "a { align-items: anchor-center }": "css.properties.align-items.anchor-center",
    "a { width: round(1em, 2px) }": "css.types.round",
    "a { width: 1rcap }": "css.types.length.rcap",
    "a { color: rgb(from red r g b) }": "css.types.color.rgb.relative_syntax",
    "a { &:popover-open { top: 0 } }": "css.selectors.popover-open",
    "@starting-style { a { top: 0 } }": "css.at-rules.starting-style",
    "a:has(b) { color: light-dark(red, blue); user-select: none }": "",
    "@supports (anchor-name: --a) { a { anchor-name: --a } }": "",
  },
};

for (const [name, lines] of Object.entries(LINES)) {
  test(`the linter refuses what is too new in ${name}, and nothing else`, () => {
    const file = test.info().outputPath(name);
    writeFileSync(file, Object.keys(lines).join("\n"));
    const { status, stderr } = spawnSync("node", ["tests/compat/lint.mjs", file], { encoding: "utf8" });
    const refused = Object.values(lines).flatMap((feature, index) => (feature ? `${index + 1}: ${feature}` : []));
    expect(stderr.match(/\d+: \S+/g)?.sort()).toEqual(refused.sort());
    expect(status).toBe(1);
  });
}
