import { useSearchParams } from "wouter";

/** What the History page shows. All of it is in the page's address, so that a reload or a link leads to the same. */
export interface Address {
  /** The one item that the history is narrowed to. */
  item?: string;
  /** Without one, the page follows the newest. */
  version?: number;
  /** A tab of the version, or `deleted`. */
  view?: string;
}

export function historyPath(project: string, { item, version, view }: Address): string {
  const query = new URLSearchParams({
    ...(item && { item }),
    ...(version && { version: String(version) }),
    ...(view && { view }),
  }).toString();
  return `/projects/${project}/history${query && `?${query}`}`;
}

export function useAddress(): Address {
  const [search] = useSearchParams();
  const version = Number(search.get("version"));
  return {
    item: search.get("item") || undefined,
    version: Number.isSafeInteger(version) && version > 0 ? version : undefined,
    view: search.get("view") || undefined,
  };
}
