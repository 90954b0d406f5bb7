import type { ReactNode } from "react";
import { itemOf, type Origin } from "../api/project";
import { useEditor } from "../editor";
import { ItemIcon } from "../project/ItemIcon";
import { Some } from "../ui/Some";

/** Results under the name of their script, file, scene or prefab, this script's first. */
export function Groups<T extends Origin>({ groups, children }: { groups: T[]; children(group: T): ReactNode }) {
  const { scriptId } = useEditor();
  const sorted = groups.toSorted((a, b) => Number(b.script === scriptId) - Number(a.script === scriptId));
  return (
    <Some items={sorted} first={20} className="groups">
      {(group) => (
        <li key={itemOf(group)}>
          <h2>
            <ItemIcon item={itemOf(group)} /> {group.name}{" "}
            {group.script === scriptId && <span className="badge">this script</span>}
          </h2>
          {children(group)}
        </li>
      )}
    </Some>
  );
}
