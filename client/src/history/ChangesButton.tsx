import { useState } from "react";
import { Dialog } from "../ui/Dialog";
import { lazy } from "../ui/states";

const Releases = lazy(() => import("./Releases"));

/** Shows what a release changed, and from there, any two releases. */
export function ChangesButton({ release }: { release: number }) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <button
        type="button"
        className="button"
        aria-label={`Changes in release ${release}`}
        onClick={() => setOpen(true)}
      >
        Changes
      </button>
      {open && (
        <Dialog title="What changed" onClose={() => setOpen(false)}>
          <Releases release={release} />
        </Dialog>
      )}
    </>
  );
}
