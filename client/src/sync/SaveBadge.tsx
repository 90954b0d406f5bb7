import { useSyncExternalStore } from "react";
import { Icon, type IconName } from "../ui/Icon";
import type { Connection, Status } from "./connection";
import "./badge.css";

const STATUSES: Record<Status, [IconName, string]> = {
  connecting: ["wait", "Connecting…"],
  saving: ["wait", "Saving…"],
  saved: ["check", "Saved"],
  stalled: ["alert", "Not saved"],
  offline: ["offline", "Offline"],
  closed: ["offline", "Not connected"],
};

interface Props {
  connection: Connection;
  /** Another document that this page edits. The badge does not say "Saved" while that has unsent work. */
  also?: Connection;
}

export function SaveBadge({ connection, also = connection }: Props) {
  const own = useSyncExternalStore(connection.subscribe, () => connection.status);
  const other = useSyncExternalStore(also.subscribe, () => (also.unsent ? also.status : "saved"));
  const status = own === "saved" ? other : own;
  const [icon, label] = STATUSES[status];
  const isKept = useSyncExternalStore(connection.subscribe, () => connection.keptLocally);
  const progress = useSyncExternalStore(connection.subscribe, () => connection.progress);
  const advice = isKept
    ? "Your changes are kept on this computer for now."
    : "Keep this tab open until it says it has saved.";
  return (
    <p className={`save-status ${status}`}>
      <Icon name={icon} /> <b>{label}</b>
      {progress && connection.loaded && <progress value={progress.done} max={progress.total} aria-label="Syncing" />}
      {/* Only going offline is announced: "Saving, Saved" after every key would drown everything else. */}
      <span role="status">
        {status === "offline" && (
          <>
            <span className="visually-hidden">No connection. </span>
            {advice}
          </>
        )}
      </span>
    </p>
  );
}
