import { useSyncExternalStore } from "react";
import { $api } from "../api/client";
import { useProject } from "../api/project";
import { inProject } from "../api/queries";
import type { Connection } from "./connection";

/**
 * While a full quota keeps the connection's edits from being saved: why, and what to do. It is `null` if they wait for
 * another reason, and `undefined` if they do not wait, or the server has not said yet.
 */
export function useFullStorage(connection: Connection | undefined): string | null | undefined {
  // It may be offline too, since the server hangs up on a document with very much unsaved.
  const isWaiting = useSyncExternalStore(
    connection?.subscribe ?? never,
    () => connection?.unsent === true && (connection.status === "stalled" || connection.status === "offline"),
  );
  const asking = { enabled: isWaiting, retry: false, staleTime: 0, refetchInterval: 5_000 };
  const storage = $api.useQuery("get", "/projects/{project}/storage", inProject(useProject().id), asking);
  if (!isWaiting) return undefined;
  return storage.isError ? null : storage.data?.full;
}

const never = () => () => {};
