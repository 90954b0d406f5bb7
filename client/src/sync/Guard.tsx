import { type ReactNode, useSyncExternalStore } from "react";
import { Link } from "wouter";
import type * as Y from "yjs";
import { useProject } from "../api/project";
import { ask } from "../ui/Dialog";
import { download } from "../ui/files";
import { Empty, Loading } from "../ui/states";
import { attempt } from "../ui/toast";
import type { Connection } from "./connection";
import { LostHere, offerWith, useMissing } from "./MissingWork";
import type { Closure } from "./state";
import { useFullStorage } from "./storage";
import "./guard.css";

const KILOBYTES = new Intl.NumberFormat(undefined, { style: "unit", unit: "kilobyte", maximumFractionDigits: 0 });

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
  useSyncExternalStore(connection.subscribe, () =>
    [
      connection.phase,
      connection.status,
      connection.loaded,
      connection.keptLocally,
      connection.refused,
      connection.obstacle,
    ].join(),
  );
  const { phase, closure, loaded, status, obstacle } = connection;
  if (phase === "settingAside" || phase === "replaced") return <Loading />;
  if (closure) return <Closed {...props} closure={closure} />;
  if (!loaded && status !== "offline") return <Opening connection={connection} />;
  if (!loaded && obstacle) {
    return (
      <Empty title="This cannot be opened yet">
        <p role="status">{obstacle} It will open by itself as soon as it can.</p>
      </Empty>
    );
  }
  if (!loaded) {
    return (
      <Empty title="Cannot reach the server">
        <p role="status">Check your connection. Once the server answers, {what} will open.</p>
      </Empty>
    );
  }
  return (
    <>
      {(status === "stalled" || status === "offline") && <Stalled {...props} />}
      {obstacle && (
        <div className="sync-banner" role="alert">
          <p>
            <b>{obstacle}</b> You can keep working, and saving goes on by itself once it can.
          </p>
        </div>
      )}
      <Refused {...props} />
      {children}
    </>
  );
}

function Opening({ connection }: Pick<Props, "connection">) {
  const progress = useSyncExternalStore(connection.subscribe, () => connection.progress);
  if (!progress) return <Loading />;
  return (
    <label className="loading sync-progress">
      Loading…
      <progress value={progress.done} max={progress.total} />
      <span aria-hidden>
        {KILOBYTES.format(progress.done / 1000)} of {KILOBYTES.format(progress.total / 1000)}
      </span>
    </label>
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
  const full = useFullStorage(connection);
  if (!full && connection.status === "offline") return null;
  return (
    <div className="sync-banner" role="alert">
      <p>
        <b>The server cannot save right now.</b>{" "}
        {full === null ? "Its disk may be full, so tell whoever looks after it." : full} You can keep working, and
        saving goes on by itself once it can.{" "}
        {connection.keptLocally ? "Your changes are kept on this computer for now." : "Leave this tab open until then."}
      </p>
      <Download fileOf={fileOf} read={() => connection.doc} />
    </div>
  );
}

function Refused({ connection, what, fileOf }: Props) {
  const { canEdit } = useProject();
  const generation = connection.refused.at(-1);
  if (generation === undefined) return null;
  const askToDrop = (): void =>
    ask({
      title: "Throw your copy away?",
      body: <p>The changes that the server did not accept are then gone for good.</p>,
      submit: "Throw it away",
      danger: true,
      run: () => connection.dropRefused(generation),
    });
  return (
    <div className="sync-banner" role="alert">
      <p>
        <b>The server did not accept your last changes{!canEdit && ", as you may no longer edit here"}.</b> You see{" "}
        {what} without them. They are kept on this computer for now, but a browser may clear them within days.
        {!canEdit && " You can send them again once you are an editor."}
      </p>
      {canEdit && (
        <button type="button" className="button primary" onClick={() => attempt(() => connection.resend(generation))}>
          Send them again
        </button>
      )}
      <Download fileOf={fileOf} read={() => connection.readRefused(generation)} />
      <button type="button" className="button danger" onClick={askToDrop}>
        Throw it away
      </button>
    </div>
  );
}

function Closed({ connection, closure, what, fileOf, reopen }: Props & { closure: Closure }) {
  const project = useProject();
  const { doc, unsent, keptLocally } = connection;
  const refused = connection.refused.at(-1);
  const { lost, offers, isKnown } = useMissing(project.id, closure.cause === "deleted" ? "closed" : "");
  const offer = offerWith(offers, connection.documentId);
  if (offer) {
    return <LostHere offer={offer}>{connection.loaded && <Download fileOf={fileOf} read={() => doc} />}</LostHere>;
  }
  if (!isKnown) return <Loading />;
  const isLost = closure.cause === "deleted" && lost.some(({ document }) => document === connection.documentId);
  const [title, advice] = {
    lost: [
      "The server has lost this",
      "It was made after the backup that the server now runs on. This computer keeps its copy, and an editor of the project can put it back.",
    ],
    "signed-out": [
      "You have been logged out",
      unsent && !keptLocally
        ? "Your last changes are not saved, and this browser cannot keep them."
        : "Log in again to carry on. Unsaved work is kept on this computer for now.",
    ],
    deleted: [
      "This is no longer here",
      "It was deleted, or you are no longer in this project. A deleted script can be restored from the project’s page.",
    ],
    refused: [`The server closed ${what}`, `${closure.reason} If you should be here, ask the project’s owner.`],
  }[isLost ? "lost" : closure.cause] as [string, string];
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
          {(unsent || isLost || refused !== undefined) && closure.cause !== "signed-out" && (
            <Download
              fileOf={fileOf}
              read={() => (refused !== undefined && !unsent ? connection.readRefused(refused) : doc)}
            />
          )}
        </div>
      </Empty>
    </div>
  );
}
