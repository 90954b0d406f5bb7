import { Link } from "wouter";
import { $api } from "../../api/client";
import { Note } from "../../ui/Form";
import { showBytes } from "../../ui/words";

/** Comes before the storage is full, so that nobody first hears of it from an edit that is not saved. */
export function StorageWarning() {
  const { data } = $api.useQuery("get", "/storage", undefined, { staleTime: 0 });
  if (!data || data.bytes < data.quota * 0.9) return null;
  return (
    <Note tone="hint">
      Your projects use {showBytes(data.bytes)} of your {showBytes(data.quota)}. Changes cannot be saved while your
      storage is full. <Link href="/account">Make room on your account page.</Link>
    </Note>
  );
}
