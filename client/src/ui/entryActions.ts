import type { Schemas } from "../api/client";
import { deleteEntry, putEntry } from "../api/project";
import { askName } from "./Dialog";
import type { Action } from "./Menu";
import { toast } from "./toast";

/** The menu of an entry in one of the project's lists. */
export function entryActions(project: string, list: string, entry: Schemas["ListEntry"]): Action[] {
  const rename = (): void =>
    askName({
      title: `Rename “${entry.name}”`,
      name: entry.name,
      help: "Scripts that use it keep working.",
      submit: "Rename",
      run: (name) => putEntry(project, list, { ...entry, name }),
    });
  const remove = async (): Promise<void> => {
    await deleteEntry(project, list, entry.id);
    toast(`Deleted “${entry.name}”. Blocks that still use it show under Problems.`, () =>
      putEntry(project, list, entry),
    );
  };
  return [
    { label: "Rename", run: rename },
    { label: "Delete", danger: true, run: remove },
  ];
}
