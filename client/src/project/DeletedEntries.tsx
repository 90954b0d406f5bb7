import { useProject } from "../api/project";
import type { ListEntry } from "../model/lists";
import type { ListName } from "../model/registry";
import { Some } from "../ui/Some";
import { attempt, toast } from "../ui/toast";
import { useDocumentHandle, useProjectDocument } from "./handle";

interface Props {
  list: ListName;
  title: string;
  /** Unfolded from the start. */
  open?: boolean;
}

/** The deleted entries of a list, each with its way back. */
export function DeletedEntries({ list, title, open }: Props) {
  const { canEdit } = useProject();
  const document = useProjectDocument();
  const lists = useDocumentHandle().lists.use();
  if (!canEdit || !document || !lists) return null;
  const entries: ListEntry[] = document.deleted[list];
  if (entries.length === 0) return null;
  const restore = (entry: ListEntry): void => {
    document.restoreEntry(list, entry);
    toast(`Restored “${entry.name}”.`);
  };
  return (
    <details open={open}>
      <summary>
        {title} ({entries.length})
      </summary>
      <Some items={entries} first={10} className="rows">
        {(entry) => (
          <li key={entry.id}>
            <b className="wide">{entry.name}</b>
            <button
              type="button"
              className="button"
              aria-label={`Restore ${entry.name}`}
              onClick={() => attempt(() => restore(entry))}
            >
              Restore
            </button>
          </li>
        )}
      </Some>
    </details>
  );
}
