import { useState } from "react";
import { useProject } from "../../api/project";
import { TaskActions } from "../../classes/task/TaskActions";
import { Dialog } from "../../ui/Dialog";
import { Sharing } from "./Sharing";

/** A class's project cannot be shared, and has its class's buttons in this place. */
export function ShareButton() {
  const { name, role, assignment } = useProject();
  const [open, setOpen] = useState(false);
  if (assignment) return <TaskActions />;
  return (
    <>
      <button type="button" className="button" onClick={() => setOpen(true)}>
        {role === "owner" ? "Share" : "Members"}
      </button>
      {open && (
        <Dialog title={role === "owner" ? `Share “${name}”` : `Members of “${name}”`} onClose={() => setOpen(false)}>
          <Sharing />
        </Dialog>
      )}
    </>
  );
}
