import { defineConfig } from "vite";

export default defineConfig({
  // The content security policy allows no data: URLs, so small assets stay files.
  // Libraries mark modules "use client" for server rendering, which means nothing here.
  build: { assetsInlineLimit: 0, rolldownOptions: { checks: { moduleLevelDirective: false } } },
  server: { proxy: { "/api": { target: "http://127.0.0.1:7700", ws: true } } },
});
