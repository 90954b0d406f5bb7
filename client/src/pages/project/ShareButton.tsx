import { useState } from "react";
import { useProject } from "../../api/project";
import { Dialog } from "../../ui/Dialog";
import { Sharing } from "./Sharing";

export function ShareButton() {
  const { name, role } = useProject();
  const [open, setOpen] = useState(false);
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
