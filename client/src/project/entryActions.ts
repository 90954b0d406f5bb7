import type { ListEntry } from "../model/lists";
import type { ListName } from "../model/registry";
import { askName } from "../ui/Dialog";
import type { Action } from "../ui/Menu";
import { confirmDeletion } from "./deleting";
import type { DocumentHandle } from "./handle";
import { toastDeletion } from "./outcomes";

const USUAL_CONSEQUENCE = "Blocks that use it will show under Problems until you change them or restore it.";
const CONSEQUENCES: Partial<Record<ListName, string>> = {
  prefabs: "Its objects will lose the look and the scripts that it gives them. They will show under Problems.",
  objects: "Blocks will no longer find the objects that have this name. They will show under Problems.",
  scenes: "Blocks that go to this scene will show under Problems. If you restore it, its objects come back too.",
};

/** The menu of an entry in one of the project's lists. */
export function entryActions(handle: DocumentHandle, list: ListName, entry: ListEntry): Action[] {
  const rename = (): void =>
    askName({
      title: `Rename “${entry.name}”`,
      name: entry.name,
      help: "Scripts that use it keep working.",
      submit: "Rename",
      run: async (name) => (await handle.open()).renameEntry(list, entry, name),
    });
  const remove = async (): Promise<void> => {
    const document = await handle.open();
    const step = document.deleteEntry(list, entry);
    if (step) toastDeletion(entry.name, () => document.history.revert("undo", step));
  };
  const consequence = CONSEQUENCES[list] ?? USUAL_CONSEQUENCE;
  const deletion = { item: `${list}/${entry.id}`, name: entry.name, consequence, run: remove };
  return [
    { label: "Rename", run: rename },
    { label: "Delete", danger: true, run: () => confirmDeletion(handle, deletion) },
  ];
}
