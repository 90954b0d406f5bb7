import { expect, test, vi } from "vitest";

test("a loss is later than those before it, even if the clock has been set back", async () => {
  const stored = {};
  vi.stubGlobal("addEventListener", () => {});
  vi.stubGlobal("localStorage", { getItem: (key) => stored[key], setItem: (key, text) => (stored[key] = text) });
  const losses = new (await import("./losses")).KeptLosses("me", "script");
  losses.set("first", { at: 5000 });
  losses.set("second", { at: 1000 });
  losses.set("first", { ...losses.get("first"), needs: [] });
  expect(losses.get("second").at).toBeGreaterThan(losses.get("first").at);
});
