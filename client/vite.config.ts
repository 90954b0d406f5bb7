import { readFileSync } from "node:fs";
import type { Root } from "postcss";
import { defineConfig, type Plugin } from "vite";
import manifest from "../package.json" with { type: "json" };
import { playerPage } from "./player/build.ts";

/** The oldest version of each browser. */
const oldest = new Map(
  manifest.browserslist.map((query) => query.replace("_saf", "").split(" >= ") as [string, string]),
);
const target = [...oldest].map(([browser, version]) => browser + version);
const withVersions = (html: string): string => html.replace(/\{(\w+)\}/g, (text, name) => oldest.get(name) ?? text);

/** Adds too-old.js to the page untouched, since a browser that cannot parse the bundle must run it, and names the versions. */
const tooOld: Plugin = {
  name: "too-old",
  apply: "build",
  buildStart() {
    this.emitFile({ type: "asset", name: "too-old.js", source: readFileSync(new URL("too-old.js", import.meta.url)) });
  },
  transformIndexHtml(html, { bundle = {} }) {
    const src = `/${Object.keys(bundle).find((file) => file.includes("too-old"))}`;
    return {
      html: withVersions(html),
      // A deferred script runs before the modules that follow it.
      tags: [{ tag: "script", attrs: { src, defer: true }, injectTo: "head-prepend" }],
    };
  },
};

const ownPreload: Plugin = {
  name: "own-preload",
  apply: "build",
  enforce: "pre",
  load: (id) => (id === "\0vite/preload-helper.js" ? 'export { __vitePreload } from "/src/preload.ts";' : undefined),
};

/** Safari before 17.4 drops `content: "+" / ""` whole, so the same without its alternative text goes first. */
const contentFallback = {
  postcssPlugin: "content-fallback",
  Once(sheet: Root) {
    sheet.walkDecls("content", (content) => {
      const value = content.value.replace(/ \/ "[^"]*"$/, "");
      if (value !== content.value) content.cloneBefore({ value });
    });
  },
};

const css = { postcss: { plugins: [contentFallback] } };

const player: Plugin = {
  name: "player",
  apply: "build",
  async generateBundle() {
    const source = await playerPage({ css, build: { target } }, withVersions);
    this.emitFile({ type: "asset", fileName: "player.html", source });
  },
};

export default defineConfig({
  plugins: [tooOld, ownPreload, player],
  css,
  // The content security policy allows no data: URLs, so small assets stay files.
  // Libraries mark modules "use client" for server rendering, which means nothing here.
  build: { target, assetsInlineLimit: 0, rolldownOptions: { checks: { moduleLevelDirective: false } } },
  server: { proxy: { "/api": { target: "http://127.0.0.1:7700", ws: true } } },
});
