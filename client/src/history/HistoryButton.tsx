import { useState } from "react";
import { useSearchParams } from "wouter";
import { scriptName, useProject } from "../api/project";
import { useEditor } from "../editor";
import { Dialog } from "../ui/Dialog";
import { Icon } from "../ui/Icon";
import { Boundary, lazy } from "../ui/states";

const History = lazy(() => import("./History"));

export function HistoryButton() {
  const { scriptId } = useEditor();
  const name = scriptName(useProject(), scriptId);
  const [search, setSearch] = useSearchParams();
  const [open, setOpen] = useState(search.has("history"));
  const close = (): void => {
    setOpen(false);
    // Or a reload would open it again.
    if (search.has("history")) setSearch({}, { replace: true });
  };
  return (
    <>
      <button
        type="button"
        className="button shrinks"
        aria-label="History"
        onPointerEnter={History.preload}
        onClick={() => setOpen(true)}
      >
        <Icon name="history" /> <span>History</span>
      </button>
      {open && (
        <Dialog title={`History of “${name}”`} onClose={close}>
          <Boundary>
            <History key={scriptId} onDone={close} />
          </Boundary>
        </Dialog>
      )}
    </>
  );
}
