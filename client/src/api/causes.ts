/** Calls `end` once a failure's cause has gone, and gives the way to stop watching. */
type Watch = (end: () => void) => () => void;

const watches = new WeakMap<Error, Watch>();

/** Marks a failure as one whose cause can pass, so that whatever shows it takes it away again. */
export function until<E extends Error>(error: E, watch: Watch): E {
  watches.set(error, watch);
  return error;
}

export const watchCause = (error: unknown, end: () => void): (() => void) | undefined =>
  watches.get(error as Error)?.(end);

const outages = new Set<() => void>();

/** An answer to some other request does not count: the failed one's message might be gone before it is read. */
export const serverIsBack: Watch = (end) => {
  outages.add(end);
  return () => outages.delete(end);
};

/** For when the network or a lost socket has come back. */
export function endOutage(): void {
  for (const end of outages) end();
}
