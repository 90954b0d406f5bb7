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

export function SaveBadge({ connection }: { connection: Connection }) {
  const status = useSyncExternalStore(connection.subscribe, () => connection.status);
  const [icon, label] = STATUSES[status];
  const advice = connection.keptLocally
    ? "Your changes are kept on this computer."
    : "Keep this tab open until it says it has saved.";
  return (
    <p className={`save-status ${status}`}>
      <Icon name={icon} /> <b>{label}</b>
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
