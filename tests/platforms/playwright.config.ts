import { defineConfig } from "@playwright/test";

// Playwright is only the runner here. It drives none but its own builds of these browsers, so WebDriver does that.
export default defineConfig({
  testMatch: ["journeys.ts", "media.ts", "export.ts"],
  outputDir: "../../test-results/platforms",
  projects: [{ name: "firefox" }, { name: "webkit" }],
  workers: 1,
  reporter: "list",
  timeout: 180_000,
  expect: { timeout: 20_000, toPass: { timeout: 20_000 } },
});
