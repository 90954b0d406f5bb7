import type { ReactNode } from "react";
import { refreshAll } from "../api/client";
import { confirmDeletion } from "../project/deleting";
import type { DocumentHandle } from "../project/handle";
import { ask } from "../ui/Dialog";
import { toast } from "../ui/toast";
import type { OpenFile } from "./useFile";

/** Deletes the version that the user is looking at, and offers it back, with any unsaved changes. */
async function remove({ file, stored, text, edit, discard }: OpenFile, name: string): Promise<void> {
  await file.remove(stored);
  discard();
  await refreshAll();
  toast(`Deleted “${name}”.`, async () => {
    await file.write(stored?.text ?? text, null);
    edit(text);
    await refreshAll();
  });
}

/** For a file that no object can have as its script. */
export const askToDelete = (open: OpenFile, name: string, body: ReactNode): void =>
  ask({ title: `Delete “${name}”?`, body, submit: "Delete", danger: true, run: () => remove(open, name) });

/** For a hand-written file. The question says what uses it. */
export const askToDeleteText = (handle: DocumentHandle, open: OpenFile, warning: ReactNode): Promise<void> =>
  confirmDeletion(handle, {
    item: open.file.path,
    name: open.file.name,
    warning,
    consequence: "Objects that have this script will stop running it until you restore it.",
    run: () => remove(open, open.file.name),
  });
