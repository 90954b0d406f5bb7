import type { Ref } from "react";
import { isBlockItem } from "../../model/file";
import { say } from "../../model/speech";
import { useWatch } from "../context";
import { CARRY } from "../state/topics";
import { Preview } from "./Preview";

/** What is being dragged, floating above everything. `Drag` moves it. */
export function Ghost({ ref }: { ref: Ref<HTMLDivElement> }) {
  const { session, catalog } = useWatch(CARRY);
  const [item, ...others] = session.carried?.dragged ? session.carried.items : [];
  return (
    <div className="ghost" ref={ref} aria-hidden="true">
      {item && isBlockItem(item) && <Preview catalog={catalog} block={item} />}
      {item && !isBlockItem(item) && (
        <span className="sentence-chip">
          <span>{say(catalog, item)}</span>
        </span>
      )}
      {others.length > 0 && <span className="badge">+{others.length}</span>}
    </div>
  );
}
