import { useLayoutEffect, useSyncExternalStore } from "react";
import { Link, useRoute } from "wouter";
import { scenePath, useProject } from "../api/project";
import type { Connection } from "../sync/connection";
import { useDocument } from "../sync/useDocument";
import { Icon } from "../ui/Icon";
import { ProjectDocument } from "./document";
import { useDocumentHandle } from "./handle";
import { Recovery } from "./Recovery";

/** Keeps the project's document open, and says on whichever page is showing if my work in it was not saved. */
export default function Keeper() {
  const handle = useDocumentHandle();
  const [document, reopen] = useDocument(useProject().id, (connection) => new ProjectDocument(connection, handle));
  useLayoutEffect(() => document && handle.attach(document, reopen), [handle, document, reopen]);
  return document && <Notices connection={document.connection} />;
}

function Notices({ connection }: { connection: Connection }) {
  const isClosed = useSyncExternalStore(connection.subscribe, () => connection.closure?.cause === "deleted");
  return (
    <>
      <Unsaved connection={connection} />
      <Recovery isClosed={isClosed} />
    </>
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
    <div className="toast">
      <Icon name="alert" />
      <p role="alert">Your last changes to the lists or scenes were not saved.</p>
      <Link href={scenePath(project.id)} className="button">
        See why
      </Link>
    </div>
  );
}
