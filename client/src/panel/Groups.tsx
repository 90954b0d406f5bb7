import type { ReactNode } from "react";
import { useEditor } from "../editor";
import { ItemIcon } from "../project/ItemIcon";
import { Some } from "../ui/Some";
import type { Origin } from "./useGoTo";

/** Results under the name of their script, file, scene or prefab, this script's first. */
export function Groups<T extends Origin>({ groups, children }: { groups: T[]; children(group: T): ReactNode }) {
  const { scriptId } = useEditor();
  const sorted = groups.toSorted((a, b) => Number(b.script === scriptId) - Number(a.script === scriptId));
  return (
    <Some items={sorted} first={20} className="groups">
      {(group) => (
        <li key={group.item}>
          <h2>
            <ItemIcon item={group.item} /> {group.name}{" "}
            {group.script === scriptId && <span className="badge">this script</span>}
          </h2>
          {children(group)}
        </li>
      )}
    </Some>
  );
}
