// Builds player.html: the standalone player as one page that holds its script, styles and WebAssembly.
// It goes without the studio's font, which would be a tenth of an exported game.

import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { compress, init } from "@bokuweb/zstd-wasm";
import { build, type InlineConfig, type Rolldown } from "vite";

const pathOf = (file: string): string => fileURLToPath(new URL(file, import.meta.url));
const read = (file: string): string => readFileSync(pathOf(file), "utf8").replaceAll("\r\n", "\n");

async function bundle(shared: InlineConfig): Promise<{ script: string; style: string }> {
  const { output } = (await build({
    ...shared,
    configFile: false,
    root: pathOf(".."),
    logLevel: "warn",
    // React would be a sixth of an exported game.
    resolve: { alias: { react: "preact/compat", "react-dom": "preact/compat" } },
    build: {
      ...shared.build,
      write: false,
      cssCodeSplit: false,
      modulePreload: false,
      rolldownOptions: { input: pathOf("../src/player/main.tsx") },
    },
  })) as Rolldown.RolldownOutput;
  const [{ code }, style, ...others] = output;
  if (style?.type !== "asset" || others.length > 0) throw new Error("The player must be one script and one style.");
  return { script: code, style: String(style.source) };
}

function inline(tag: string, attributes: string, content: string): string {
  if (/<\/(script|style)|<!--/i.test(content)) throw new Error(`The player's ${tag} would end its element early.`);
  return `<${tag}${attributes}>${content}</${tag}>\n`;
}

const allowed = (content: string): string => `'sha256-${createHash("sha256").update(content).digest("base64")}'`;

/** `server/export/page.rs` adds a game before `</body>`, and takes away `connect-src`, which a play link needs. */
export async function playerPage(shared: InlineConfig, withVersions: (html: string) => string): Promise<string> {
  const [{ script, style }, tooOld] = [await bundle(shared), read("../too-old.js")];
  const policy = [
    "default-src 'none'",
    `script-src ${allowed(tooOld)} ${allowed(script)} 'wasm-unsafe-eval'`,
    `style-src ${allowed(style)}`,
    "worker-src blob:; img-src blob: data:; base-uri 'none'; form-action 'none'",
    // In a sandboxed frame, not every browser takes 'self' to mean the server.
    "connect-src *",
  ];
  // Base64 hides repeats from whatever compresses the page, so the module is compressed first. Gzip would leave it
  // a fifth bigger.
  await init();
  const module = Buffer.from(compress(readFileSync(pathOf("../wasm/player.wasm")), 19)).toString("base64");
  const head = [
    `<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}" />\n`,
    inline("style", "", style),
  ];
  const body = [
    inline("script", "", tooOld),
    inline("script", ' type="text/plain" id="licences"', read("licences.txt")),
    inline("script", ' type="text/plain" id="module"', module),
    inline("script", ' type="module"', script),
  ];
  return withVersions(read("page.html"))
    .replace("</head>", (end) => head.join("") + end)
    .replace("</body>", (end) => body.join("") + end);
}
