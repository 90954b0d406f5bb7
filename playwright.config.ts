import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { defineConfig } from "@playwright/test";

/** `PROSE_BROWSER`, else a Chromium on the PATH, else the one that Playwright installs. */
export const browserPath: string | undefined =
  process.env.PROSE_BROWSER ??
  (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)))
    .find(existsSync);

export default defineConfig({
  testDir: "tests",
  testMatch: "*.spec.ts",
  workers: 1,
  forbidOnly: true,
  reporter: "list",
  timeout: 120_000,
  expect: { timeout: 20_000, toPass: { timeout: 30_000 } },
  use: {
    viewport: { width: 1366, height: 768 },
    actionTimeout: 20_000,
    navigationTimeout: 30_000,
    launchOptions: { executablePath: browserPath, args: ["--disable-quic", "--disable-gpu"] },
  },
});
