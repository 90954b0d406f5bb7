import { defineConfig } from "@playwright/test";

// Tests of the program that PROSE_BIN names, on whatever system this is. They need no browser.
export default defineConfig({
  testMatch: "program.ts",
  outputDir: "../../test-results/program",
  workers: 1,
  forbidOnly: true,
  reporter: "list",
  timeout: 180_000,
  expect: { timeout: 30_000 },
});
