import { defineConfig } from "vite";

export default defineConfig({
  // The content security policy allows no data: URLs, so small assets stay files.
  build: { assetsInlineLimit: 0 },
  server: { proxy: { "/api": { target: "http://127.0.0.1:7700", ws: true } } },
});
