import { test as base } from "@playwright/test";
import { Client } from "./client";

export { expect } from "@playwright/test";
export { PASSWORD, Studio } from "../../browser/server";
export { Client, Program, wordsIn } from "./client";
export { hearEachOther, launchCluster } from "./cluster";
export { freePort, launchPgBouncer, launchProxy, Postgres, Redis } from "./services";

export const isLong = Boolean(process.env.PROSE_LONG);
/** How many times a survival test goes round. */
export const rounds = (few: number, many: number) => (isLong ? many : few);

export type Keep = <T extends { dispose(): Promise<void> }>(starting: Promise<T>) => Promise<T>;

export const test = base.extend<{ keep: Keep }>({
  /** Disposes of what it is given when the test ends, last first. */
  keep: async ({ browserName: _ }, use) => {
    const kept: { dispose(): Promise<void> }[] = [];
    await use(async (starting) => {
      kept.unshift(await starting);
      return starting;
    });
    for (const client of Client.open) client.close();
    for (const service of kept) await service.dispose();
  },
});
