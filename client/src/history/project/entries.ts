import type { Entry, Page } from "./queries";

/** Adds the newest page to those that were read before, so that a new version costs one request however far back one is. */
export function joinPages(newest: Page, known: Page | undefined): Page {
  if (!known || newest.before === null) return newest;
  const places = new Map(known.entries.map(({ first }, index) => [first, index]));
  const seam = newest.entries.findLastIndex(({ first }) => places.has(first));
  const place = places.get(newest.entries[seam]?.first ?? 0);
  // More than a page is new, and what lies between the two is not known.
  if (place === undefined) return newest;
  return { ...known, entries: [...newest.entries.slice(0, seam + 1), ...known.entries.slice(place + 1)] };
}

/** The versions that are undone now. The entries go from the newest back, and undoing an undo redoes. */
export function undoneIn(entries: Entry[]): Set<number> {
  const undone = new Set<number>();
  for (const { cause, source, last } of entries)
    if (cause === "undo" && source && !undone.has(last)) undone.add(source);
  return undone;
}

/** What happened, for an entry that is more than a run of edits. */
export function headlineOf({ cause, source }: Entry): string | undefined {
  const version = source?.toLocaleString();
  return {
    edit: undefined,
    create: "The project was created",
    upgrade: "History begins here",
    import: "A zip or a folder was imported",
    rename: "A name was changed everywhere",
    restore: version ? `Restored from version ${version}` : "Brought back",
    undo: `Version ${version} was undone`,
    partial_undo: `Part of version ${version} was undone`,
  }[cause];
}

/** Whether it was one press of a button, which one press can take back. */
export const isOneStep = ({ cause }: Entry): boolean => !["edit", "create", "upgrade"].includes(cause);
