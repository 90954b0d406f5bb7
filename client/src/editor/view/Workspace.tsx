import { useEffect, useState } from "react";
import { toFile } from "../../model/file";
import { Script } from "../../model/script";
import type { Closure } from "../../sync/connection";
import { download } from "../../ui/files";
import { useScope, useWatch } from "../context";
import type { Session } from "../state/session";
import { STATUS } from "../state/topics";
import { ActionBar } from "./ActionBar";
import { Canvas, Pages } from "./Canvas";
import { NoticeList } from "./Notices";
import { Tray } from "./Tray";

/** The middle of the editor: the script, or why it is not there. */
export function Workspace({ reopen }: { reopen(): void }) {
  const { session } = useWatch(STATUS);
  const { loaded, closure, status } = session.connection;
  return (
    <main className="workspace" data-region>
      <RefusedCopy />
      {closure ? (
        <Closed closure={closure} reopen={reopen} />
      ) : loaded ? (
        SCRIPT
      ) : (
        <div className="welcome" role="status">
          <h2>{status === "offline" ? "Cannot reach the server" : "Opening the script…"}</h2>
          {status === "offline" && (
            <p>Check your connection. The script will open by itself once the server answers.</p>
          )}
        </div>
      )}
    </main>
  );
}

/** One element for good, so that a change of status does not draw the script again. */
const SCRIPT = (
  <>
    <Pages />
    <Canvas />
    <NoticeList />
    <Tray />
    <ActionBar />
  </>
);

function downloadCopy(session: Session, script: Script): void {
  const { project, scriptId } = session.host;
  const name = project.scripts.find(({ id }) => id === scriptId)?.name ?? "script";
  download(`${name} (my copy).json`, JSON.stringify(toFile(script.tree), null, 2));
}

function Closed({ closure, reopen }: { closure: Closure; reopen(): void }) {
  const { session } = useScope();
  const { connection, host } = session;
  // Starting afresh only helps if what was refused may be in the copy, and is only safe if the copy is stored.
  const startAfresh =
    closure.cause === "refused" && (connection.unsent || connection.resumed) && connection.keptLocally;
  // biome-ignore lint/correctness/useExhaustiveDependencies: once for each closure
  useEffect(() => {
    if (closure.cause === "signed-out") host.onSignedOut();
    if (!startAfresh) return;
    connection.copy.setAside();
    reopen();
  }, [closure]);

  const [title, advice] = {
    "signed-out": [
      "You have been logged out",
      "Log in again to carry on. Your work is kept on this computer until then.",
    ],
    deleted: [
      "This script is no longer here",
      "It was deleted, or you are no longer in this project. A deleted script can be restored from the project’s page.",
    ],
    refused: ["The server closed this script", `${closure.reason} If you should be here, ask the project’s owner.`],
  }[closure.cause];
  return (
    <div className="welcome" role="alert">
      <h2>{title}</h2>
      <p>{advice}</p>
      <p className="choices">
        <button type="button" className="button primary" onClick={host.onBack}>
          Back to the project
        </button>
        <button type="button" className="button" onClick={reopen}>
          Try again
        </button>
        {connection.unsent && closure.cause !== "signed-out" && (
          <button type="button" className="button" onClick={() => downloadCopy(session, session.script)}>
            Download my copy
          </button>
        )}
      </p>
    </div>
  );
}

function RefusedCopy() {
  const { session, readOnly } = useScope();
  const { copy } = session.connection;
  const [count, setCount] = useState(() => copy.ledger.refused.length);
  if (count === 0) return null;
  const discard = (): void => {
    copy.dropRefused();
    setCount(count - 1);
  };
  return (
    <div className="banner" role="alert">
      <p>
        The server did not accept your last changes{readOnly && ", as you may no longer edit here"}. Below is the script
        without them. Your own copy is kept on this computer.
      </p>
      <button
        type="button"
        className="button"
        onClick={async () => downloadCopy(session, new Script(await copy.readRefused()))}
      >
        Download my copy
      </button>
      <button type="button" className="button danger" onClick={discard}>
        Throw it away
      </button>
    </div>
  );
}
