import type { ReactNode } from "react";
import { refreshAll } from "../api/client";
import { ask } from "../ui/Dialog";
import { toast } from "../ui/toast";
import type { OpenFile } from "./useFile";

/** Deletes the version that the user is looking at, and offers it back. */
export function askToDelete({ file, stored, text, discard }: OpenFile, name: string, body: ReactNode): void {
  ask({
    title: `Delete “${name}”?`,
    body,
    submit: "Delete",
    danger: true,
    async run() {
      await file.remove(stored);
      discard();
      await refreshAll();
      toast(`Deleted “${name}”.`, () => file.write(stored?.text ?? text, null).then(refreshAll));
    },
  });
}
