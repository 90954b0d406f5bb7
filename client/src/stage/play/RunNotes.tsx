import { Link } from "wouter";
import { scriptPath, textPath, useProject } from "../../api/project";
import { Note } from "../../ui/Form";
import { hasUpload, type MissingUpload } from "../art/uploads";
import type { Run } from "./run";
import { SharedNotes } from "./SharedNotes";
import { UnusableNotes } from "./UnusableNotes";

const SHOWN = 3;

/** Who else is playing, which scripts run an older version, and what has gone wrong. */
export function RunNotes({ run }: { run: Run }) {
  const project = useProject();
  const { broken = [], faults = [], missing_uploads } = run.status.use() ?? {};
  const unheard = run.unheard.use().filter(({ shelf, id }) => hasUpload(missing_uploads, shelf, id));
  const nameOf = ({ shelf, id }: MissingUpload) =>
    project.data[shelf === "images" ? "assets" : shelf].find((entry) => entry.id === id)?.name;
  const link = (key: string, name: string, uid?: string | null) => (
    <Link
      href={project.scripts.some(({ id }) => id === key) ? scriptPath(project.id, key, uid) : textPath(project.id, key)}
    >
      {name}
    </Link>
  );
  return (
    <>
      {run.isShared && <SharedNotes run={run} />}
      {broken.slice(0, SHOWN).map(({ key, name, runs }) => (
        <Note tone="hint" key={key}>
          <p>
            {link(key, name)} has errors, so {runs ? "its last good version is running" : "it does nothing yet"}.
          </p>
        </Note>
      ))}
      {broken.length > SHOWN && <small>More scripts have errors. Problems lists them all.</small>}
      {unheard.slice(0, SHOWN).map((upload) => (
        <Note tone="hint" key={`${upload.shelf} ${upload.id}`}>
          <p>“{nameOf(upload) ?? upload.id}” is missing, so it does not play.</p>
        </Note>
      ))}
      <UnusableNotes run={run} nameOf={nameOf} />
      {faults.slice(0, SHOWN).map(({ script, name, uid, line, message }) => (
        <Note tone="error" key={`${script} ${line} ${uid}`}>
          <p>
            {link(script, uid ? name : `${name}, line ${line}`, uid)}: {message}
          </p>
        </Note>
      ))}
    </>
  );
}
