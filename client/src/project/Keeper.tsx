import { useEffect, useLayoutEffect, useSyncExternalStore } from "react";
import { Link, useRoute } from "wouter";
import { scenePath, useProject } from "../api/project";
import type { Connection } from "../sync/connection";
import { useDocument } from "../sync/useDocument";
import { Icon } from "../ui/Icon";
import { ProjectDocument } from "./document";
import { useDocumentHandle } from "./handle";
import { Mirror } from "./mirror";
import { Recovery } from "./Recovery";

/** By then the page has what it shows, on most networks. */
const PREFETCH_AFTER_MS = 2000;

/** Keeps the project's document open, and says on whichever page is showing if my work in it was not saved. */
export default function Keeper() {
  const handle = useDocumentHandle();
  const [document, reopen] = useDocument(useProject().id, (connection) => new ProjectDocument(connection, handle));
  useLayoutEffect(() => document && handle.attach(document, reopen), [handle, document, reopen]);
  // A page that has asked the compiler nothing yet must still be able to once the network has gone.
  useEffect(() => {
    let stop = (): void => clearTimeout(timer);
    const timer = setTimeout(() => {
      stop = Mirror.of(handle.project).subscribe(() => {});
    }, PREFETCH_AFTER_MS);
    return () => stop();
  }, [handle]);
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
