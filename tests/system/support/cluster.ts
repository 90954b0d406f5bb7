import { expect } from "@playwright/test";
import { Studio } from "../../browser/server";
import type { Keep } from ".";
import { type Client, Program } from "./client";
import { Postgres, Redis } from "./services";

/** The nodes start together on an empty database, so their migrations race. */
export async function launchCluster(keep: Keep, count = 3, more: string[] = []) {
  const [postgres, redis] = await Promise.all([keep(Postgres.launch()), keep(Redis.launch())]);
  const options = { database: postgres.url, flags: ["--redis", redis.url, ...more] };
  const nodes = await Promise.all(Array.from({ length: count }, () => keep(Studio.launch(options))));
  const owner = await Program.of(nodes[0], "owner", { admin: true });
  return { postgres, redis, nodes, owner, ...(await owner.newScript()) };
}

/** Presence has no way from one node to another but Redis. */
export async function hearEachOther(one: Client, other: Client) {
  const mark = Math.random();
  await expect(() => {
    for (const { provider } of [one, other]) provider.awareness.setLocalStateField("mark", mark);
    expect(other.provider.awareness.getStates().get(one.doc.clientID)?.mark).toBe(mark);
    expect(one.provider.awareness.getStates().get(other.doc.clientID)?.mark).toBe(mark);
  }).toPass({ intervals: [100] });
}
