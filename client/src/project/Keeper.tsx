import { type ReactNode, useLayoutEffect, useSyncExternalStore } from "react";
import { Link, useRoute } from "wouter";
import { scenePath, useProject } from "../api/project";
import { type DeletedEntry, type Loss, takeBack } from "../model/losses";
import type { Connection } from "../sync/connection";
import { useDocument } from "../sync/useDocument";
import { Icon } from "../ui/Icon";
import { attempt } from "../ui/toast";
import { ProjectDocument } from "./document";
import { useDocumentHandle } from "./handle";

const MOST_SHOWN = 3;

/** Keeps the project's document open, and says on whichever page is showing what went wrong with my work in it. */
export default function Keeper() {
  const handle = useDocumentHandle();
  const [document, reopen] = useDocument(useProject().id, (connection) => new ProjectDocument(connection, handle));
  useLayoutEffect(() => document && handle.attach(document, reopen), [handle, document, reopen]);
  return (
    document && (
      <>
        <Unsaved connection={document.connection} />
        <Losses document={document} />
      </>
    )
  );
}

function Notice({ text, children }: { text: string; children: ReactNode }) {
  return (
    <div className="toast">
      <Icon name="alert" />
      <p role="alert">{text}</p>
      {children}
    </div>
  );
}

/** The scene editor says why, and offers the work back. The other pages lead there. */
function Unsaved({ connection }: { connection: Connection }) {
  const project = useProject();
  const [isInScenes] = useRoute("/projects/:project/scenes");
  const status = useSyncExternalStore(connection.subscribe, () => connection.status);
  const isRefused = useSyncExternalStore(connection.subscribe, () => connection.refused.length > 0);
  const isStuck = connection.unsent && (status === "stalled" || status === "closed");
  if (isInScenes || !(isStuck || isRefused)) return null;
  return (
    <Notice text="Your last changes to the lists or scenes were not saved.">
      <Link href={scenePath(project.id)} className="button">
        See why
      </Link>
    </Notice>
  );
}

function describe(loss: Loss | DeletedEntry): string {
  if (loss.type === "entry") return `“${loss.entry.name}”, which you worked on, was deleted.`;
  return loss.type === "deleted"
    ? "An object that you worked on was deleted."
    : "Someone changed the same thing as you, and theirs was kept.";
}

function Losses({ document }: { document: ProjectDocument }) {
  const { canEdit } = useProject();
  // One race can cost many fields, which are taken back together.
  const groups = new Map<string, (Loss | DeletedEntry)[]>();
  for (const loss of document.losses.use()) groups.set(describe(loss), [...(groups.get(describe(loss)) ?? []), loss]);
  const dismiss = (losses: (Loss | DeletedEntry)[]): void => {
    for (const loss of losses) document.dismiss(loss);
  };
  const recover = (losses: (Loss | DeletedEntry)[]): void => {
    for (const loss of losses) if (loss.type === "entry") document.restoreEntry(loss.list, loss.entry);
    document.history.perform("take back", (gesture) => {
      for (const loss of losses) if (loss.type !== "entry") takeBack(gesture, loss);
    });
    dismiss(losses);
  };
  return [...groups].slice(0, MOST_SHOWN).map(([text, losses]) => (
    <Notice key={text} text={text}>
      {canEdit && (
        <button type="button" className="button" onClick={() => attempt(() => recover(losses))}>
          {losses[0]?.type === "entry" || losses[0]?.type === "deleted" ? "Bring it back" : "Use mine"}
        </button>
      )}
      <button type="button" className="button quiet square" aria-label="Dismiss" onClick={() => dismiss(losses)}>
        <Icon name="close" />
      </button>
    </Notice>
  ));
}
