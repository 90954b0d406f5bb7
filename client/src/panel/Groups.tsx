import type { ReactNode } from "react";
import { useEditor } from "../editor";
import { Icon } from "../ui/Icon";
import { Some } from "../ui/Some";
import type { Origin } from "./useGoTo";

/** Results under the name of their script or file, this script's first. */
export function Groups<T extends Origin>({ groups, children }: { groups: T[]; children(group: T): ReactNode }) {
  const { scriptId } = useEditor();
  const sorted = groups.toSorted((a, b) => Number(b.script === scriptId) - Number(a.script === scriptId));
  return (
    <Some items={sorted} first={20} className="groups">
      {(group) => (
        <li key={group.script ?? group.name}>
          <h2>
            <Icon name={group.script ? "script" : "text"} /> {group.name}{" "}
            {group.script === scriptId && <span className="badge">this script</span>}
          </h2>
          {children(group)}
        </li>
      )}
    </Some>
  );
}
