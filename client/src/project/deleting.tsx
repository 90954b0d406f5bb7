import type { ReactNode } from "react";
import { Link } from "wouter";
import { type Schemas, statusOf } from "../api/client";
import { itemPath, revertVersion, undelete } from "../api/project";
import type { Outcome } from "../model/history";
import { ask, dismissQuestion } from "../ui/Dialog";
import { Note } from "../ui/Form";
import { Some } from "../ui/Some";
import type { DocumentHandle } from "./handle";
import { ItemIcon } from "./ItemIcon";
import { sayBack, sayKept, toastDeletion } from "./outcomes";
import { findUses } from "./uses";

const KINDS = { scripts: "Script", text: "Text file", scenes: "Scene", prefabs: "Prefab" } as Record<string, string>;

interface Deletion {
  /** Such as `scenes/level_1` or `uploads/images/cat`. */
  item: string;
  name: string;
  /** Which of the items that use it would miss it. By default, all. */
  only?(item: string): boolean;
  /** What happens to the things that use it. */
  consequence: string;
  /** With this, the question is asked even if nothing uses it. */
  warning?: ReactNode;
  run(): unknown;
}

/** Deletes what nothing uses at once. Otherwise it says what does, and asks first. */
export async function confirmDeletion(handle: DocumentHandle, deletion: Deletion): Promise<void> {
  const { item, name, only = () => true, consequence, warning, run } = deletion;
  const uses = (await findUses(handle, item))?.filter((use) => only(use.item));
  const isUnused = uses?.length === 0;
  if (isUnused && !warning) return void (await run());
  const body = (
    <>
      {warning}
      {!isUnused && <Uses project={handle.project} uses={uses} />}
      {!isUnused && <p>{consequence}</p>}
    </>
  );
  ask({ title: `Delete “${name}”?`, body, submit: "Delete", danger: true, run });
}

function Uses({ project, uses }: { project: string; uses?: Schemas["ItemUse"][] }) {
  if (!uses) {
    return (
      <Note tone="hint">
        <p>
          The server has not answered, or has not saved your last changes, so we could not check whether any script,
          scene or prefab uses it.
        </p>
      </Note>
    );
  }
  return (
    <div>
      <h3>It is used here:</h3>
      <Some items={uses} first={6} className="choices-list">
        {({ item, name, count, uid }) => (
          <li key={item}>
            <Link href={itemPath(project, item, uid)} onClick={dismissQuestion}>
              <ItemIcon item={item} />
              <span className="wide">{name}</span>
              {count > 1 && <small>{count} times</small>}
              <span className="badge">{KINDS[item.split("/")[0] ?? ""]}</span>
            </Link>
          </li>
        )}
      </Some>
    </div>
  );
}

/** Once the item is back, each redo or undo takes back the version that the last one made, and so spares others' work. */
function deletionStep(project: string, { item, name }: Pick<Deletion, "item" | "name">) {
  let last: number | undefined;
  const revert = async (): Promise<Outcome> => {
    const call = last ? revertVersion(project, last) : undelete(project, item);
    // A step that always failed would block all those beneath it.
    const answer = await call.catch((error) => (statusOf(error) === 404 ? undefined : Promise.reject(error)));
    if (!answer?.version) return { skipped: true };
    last = answer.version;
    if ("name" in answer)
      return { skipped: false, message: answer.name === name ? undefined : sayBack(name, answer.name) };
    return { skipped: false, message: answer.kept.length > 0 ? sayKept(answer.kept) : undefined };
  };
  return { label: `delete “${name}”`, undo: revert, redo: revert };
}

/** Deletes a script or an upload as a step on the project's undo stack, so that Ctrl+Z does not reach past it. */
export function deleteOnServer(
  handle: DocumentHandle,
  { remove, ...deletion }: Omit<Deletion, "run"> & { remove(): Promise<unknown> },
): Promise<void> {
  const run = async (): Promise<void> => {
    await remove();
    const step = deletionStep(handle.project, deletion);
    const history = handle.opened.get()?.document.history;
    history?.push(step);
    toastDeletion(deletion.name, history ? () => history.revert("undo", step) : step.undo);
  };
  return confirmDeletion(handle, { ...deletion, run });
}
