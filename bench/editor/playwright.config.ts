import { defineConfig } from "@playwright/test";
import tests from "../../playwright.config";

export default defineConfig(tests, {
  testDir: ".",
  outputDir: "../../test-results",
  testMatch: ["compare.ts", "hints.ts"],
  timeout: 1_800_000,
  expect: { timeout: 300_000 },
});
