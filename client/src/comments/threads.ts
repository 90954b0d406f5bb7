import { useQuery } from "@tanstack/react-query";
import { $api, change, type Schemas } from "../api/client";
import { inScript, LIVE } from "../api/queries";
import type { Pins } from "../editor/props";
import { createStore } from "../ui/store";

export type Thread = Schemas["Thread"];

export const threadsQuery = (script: string) =>
  $api.queryOptions("get", "/scripts/{script}/threads", inScript(script), LIVE);

export const changeThreads = <T>(call: Promise<{ data?: T }>): Promise<T> =>
  change(call, "/scripts/{script}/threads", "/projects/{project}/comments");

export const isOpen = (thread: Thread): boolean => thread.resolved_at === null;

/** What is left of a thread that was deleted while this person was writing in it. */
export const deletedThread = (id: string): Thread => ({
  id,
  uid: null,
  quote: null,
  resolved_at: null,
  resolved_by: null,
  comments: [],
});

export const isDeleted = (thread: Thread): boolean => thread.comments.length === 0;

export const unreadIn = (threads: readonly Thread[]): number =>
  threads.flatMap(({ comments }) => comments).filter(({ unread }) => unread).length;

/** What the canvas has asked of the panel, until the panel has done it. */
export const wish = createStore<"read" | "write" | undefined>(undefined);

const NO_PINS: Pins = new Map();

function pinsOf(threads: Thread[]): Pins {
  const pins = new Map<string, { count: number; unread: boolean }>();
  for (const thread of threads.filter(isOpen)) {
    if (!thread.uid) continue;
    const { count = 0, unread = false } = pins.get(thread.uid) ?? {};
    pins.set(thread.uid, { count: count + thread.comments.length, unread: unread || unreadIn([thread]) > 0 });
  }
  return pins;
}

export const usePins = (script: string): Pins => useQuery({ ...threadsQuery(script), select: pinsOf }).data ?? NO_PINS;
