import { defineConfig } from "@playwright/test";
import tests from "../../playwright.config";

const { launchOptions } = tests.use;

export default defineConfig(tests, {
  testDir: ".",
  outputDir: "../../test-results",
  testMatch: "compare.ts",
  timeout: 600_000,
  // Without a GPU, the peers' WebGL needs this.
  use: { launchOptions: { ...launchOptions, args: [...launchOptions.args, "--enable-unsafe-swiftshader"] } },
});
