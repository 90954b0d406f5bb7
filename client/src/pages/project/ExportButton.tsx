import { useState } from "react";
import { Link } from "wouter";
import { ApiError, api, bodyOf, type Schemas } from "../../api/client";
import { scriptPath, textPath, useProject } from "../../api/project";
import { useDocumentHandle } from "../../project/handle";
import { Dialog } from "../../ui/Dialog";
import { Form, Note, options, type Read, Select } from "../../ui/Form";
import { download } from "../../ui/files";
import { Some } from "../../ui/Some";

const FORMATS = { html: "A page to open in a browser (.html)", zip: "A zip to upload to itch.io (.zip)" };

/** Saves the game as one file: a release, or else the project as it is now. */
export function ExportButton({ release }: { release?: number }) {
  const [open, setOpen] = useState(false);
  const title = release ? `Export release ${release}` : "Export the game";
  return (
    <>
      <button type="button" className="button" aria-label={title} onClick={() => setOpen(true)}>
        Export
      </button>
      {open && (
        <Dialog title={title} onClose={() => setOpen(false)}>
          <Exporting release={release} close={() => setOpen(false)} />
        </Dialog>
      )}
    </>
  );
}

function Exporting({ release, close }: { release?: number; close(): void }) {
  const [{ id, name }, handle] = [useProject(), useDocumentHandle()];
  const [refusal, setRefusal] = useState<{ format: string; errors: Schemas["LocatedDiagnostic"][] }>();
  const run = async (read: Read): Promise<void> => {
    const format = read("format") as keyof typeof FORMATS;
    const params = { path: { project: id }, query: { format, release } };
    if (!release) await handle.whenSaved();
    try {
      const file = await bodyOf(api.GET("/projects/{project}/export", { params, parseAs: "blob" }));
      download(release ? `${name} (release ${release}).${format}` : `${name}.${format}`, file);
      close();
    } catch (error) {
      const errors = error instanceof ApiError && error.problem.diagnostics;
      setRefusal(errors ? { format, errors } : undefined);
      if (!errors) throw error;
    }
  };
  return (
    <Form submit="Download" run={run} onCancel={close}>
      <p>
        You get one file that plays with no account and no network. Whoever has it can read the scripts, pictures and
        sounds in it, even those that the game never uses, but not the comments or who made it.
      </p>
      {/* The form is reset after a refusal, which must not change the choice. */}
      <Select label="Kind of file" name="format" key={refusal?.format} defaultValue={refusal?.format}>
        {options(FORMATS)}
      </Select>
      {refusal && (
        <Note tone="error">
          <b>The game was not exported. Mend these errors first:</b>
          <Some items={refusal.errors} first={5}>
            {({ script, name, uid, span, message }, at) => (
              <li key={at}>
                <Link href={script ? scriptPath(id, script, uid) : textPath(id, name ?? "", span?.start)}>{name}</Link>:{" "}
                {message}
              </li>
            )}
          </Some>
        </Note>
      )}
    </Form>
  );
}
