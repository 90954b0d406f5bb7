import { type ReactNode, useState, useSyncExternalStore } from "react";
import { Link } from "wouter";
import type * as Y from "yjs";
import { useProject } from "../api/project";
import { ask } from "../ui/Dialog";
import { download } from "../ui/files";
import { Empty, Loading } from "../ui/states";
import { attempt } from "../ui/toast";
import type { Closure, Connection } from "./connection";
import "./guard.css";

interface Props {
  connection: Connection;
  /** "the script" or "the scenes". */
  what: string;
  /** A copy of the document, as a file to download. */
  fileOf(doc: Y.Doc): { name: string; content: unknown };
  reopen(): void;
  children: ReactNode;
}

/** Stands round a shared document. It says why that is not there or not being saved, and offers refused work back. */
export function Guard(props: Props) {
  const { connection, what, children } = props;
  useSyncExternalStore(connection.subscribe, () => `${connection.status} ${connection.loaded}`);
  const { closure, loaded, status } = connection;
  if (closure) return <Closed {...props} closure={closure} />;
  if (!loaded && status !== "offline") return <Loading />;
  if (!loaded) {
    return (
      <Empty title="Cannot reach the server">
        <p role="status">Check your connection. Once the server answers, {what} will open.</p>
      </Empty>
    );
  }
  return (
    <>
      {status === "stalled" && <Stalled {...props} />}
      <Refused key={connection.doc.clientID} {...props} />
      {children}
    </>
  );
}

function Download({ fileOf, read }: Pick<Props, "fileOf"> & { read(): Y.Doc | Promise<Y.Doc> }) {
  const run = async (): Promise<void> => {
    const { name, content } = fileOf(await read());
    download(`${name} (my copy).json`, JSON.stringify(content, null, 2));
  };
  return (
    <button type="button" className="button" onClick={() => attempt(run)}>
      Download my copy
    </button>
  );
}

function Stalled({ connection, fileOf }: Props) {
  return (
    <div className="sync-banner" role="alert">
      <p>
        <b>The server cannot save right now.</b> Its disk may be full, so tell whoever looks after it. You can keep
        working: {connection.keptLocally ? "your changes are kept on this computer" : "leave this tab open"}, and saving
        goes on by itself once it can.
      </p>
      <Download fileOf={fileOf} read={() => connection.doc} />
    </div>
  );
}

function Refused({ connection, what, fileOf }: Props) {
  const { canEdit } = useProject();
  const { copy } = connection;
  const [database, setDatabase] = useState(() => copy.ledger.refused.at(-1));
  if (!database) return null;
  const showNext = (): void => setDatabase(copy.ledger.refused.at(-1));
  const askToDrop = (): void =>
    ask({
      title: "Throw your copy away?",
      body: <p>The changes that the server did not accept are then gone for good.</p>,
      submit: "Throw it away",
      danger: true,
      run() {
        copy.dropRefused(database);
        showNext();
      },
    });
  return (
    <div className="sync-banner" role="alert">
      <p>
        <b>The server did not accept your last changes{!canEdit && ", as you may no longer edit here"}.</b> You see{" "}
        {what} without them. They are kept on this computer{!canEdit && ", to send again once you are an editor"}.
      </p>
      {canEdit && (
        <button
          type="button"
          className="button primary"
          onClick={() => attempt(() => connection.resend(database).then(showNext))}
        >
          Send them again
        </button>
      )}
      <Download fileOf={fileOf} read={() => copy.readRefused(database)} />
      <button type="button" className="button danger" onClick={askToDrop}>
        Throw it away
      </button>
    </div>
  );
}

function Closed({ connection, closure, what, fileOf, reopen }: Props & { closure: Closure }) {
  const project = useProject();
  const { copy, doc, unsent } = connection;
  const refused = copy.ledger.refused.at(-1);
  const [title, advice] = {
    "signed-out": [
      "You have been logged out",
      "Log in again to carry on. Your work is kept on this computer until then.",
    ],
    deleted: [
      "This is no longer here",
      "It was deleted, or you are no longer in this project. A deleted script can be restored from the project’s page.",
    ],
    refused: [`The server closed ${what}`, `${closure.reason} If you should be here, ask the project’s owner.`],
  }[closure.cause] as [string, string];
  return (
    <div role="alert">
      <Empty title={title}>
        <p>{advice}</p>
        <div className="line-up">
          <Link href={`/projects/${project.id}`} className="button primary">
            Back to the project
          </Link>
          <button type="button" className="button" onClick={reopen}>
            Try again
          </button>
          {(unsent || refused) && closure.cause !== "signed-out" && (
            <Download fileOf={fileOf} read={() => (refused && !unsent ? copy.readRefused(refused) : doc)} />
          )}
        </div>
      </Empty>
    </div>
  );
}
