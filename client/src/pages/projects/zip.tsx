// A project as a zipped folder, the same one that `prose pull` and `prose push` move.

import type { ReactNode } from "react";
import { navigate } from "wouter/use-browser-location";
import { ApiError, api, bodyOf, refreshAll, type Schemas, statusOf } from "../../api/client";
import { rawBody } from "../../api/files";
import { inProject } from "../../api/queries";
import type { operations } from "../../api/schema";
import { ask } from "../../ui/Dialog";
import { Note } from "../../ui/Form";
import { chooseFile, download } from "../../ui/files";
import { Some } from "../../ui/Some";
import { toast } from "../../ui/toast";
import { count } from "../../ui/words";

type ImportQuery = NonNullable<operations["import_folder"]["parameters"]["query"]>;

const FOLDER = "/projects/{project}/folder";

const zipBody = (zip: File) => rawBody(zip, "application/zip");

export async function exportZip(project: string, name: string): Promise<void> {
  download(`${name}.zip`, await bodyOf(api.GET(FOLDER, { ...inProject(project), parseAs: "blob" })));
}

export async function importAsNewProject(): Promise<void> {
  const zip = await chooseFile(".zip");
  toast(`Importing ${zip.name}…`);
  const { id, name } = await bodyOf(api.POST("/projects/import", zipBody(zip)));
  navigate(`/projects/${id}`);
  toast(`Imported “${name}”.`);
}

/** Shows what a zip would change in the project, and whose work that would replace, before it does. */
export async function importInto(project: string): Promise<void> {
  await offerImport(project, await chooseFile(".zip"));
}

/** `isSecondLook` is set when the project changed under the last preview. */
async function offerImport(project: string, zip: File, isSecondLook = false): Promise<void> {
  const send = (query: ImportQuery) =>
    bodyOf(api.POST(FOLDER, { params: { path: { project }, query }, ...zipBody(zip) }));
  const offer = async (overwrite: ImportQuery["overwrite"], warning?: ReactNode): Promise<boolean> => {
    const { changes, version: seen } = await send({ overwrite, preview: true });
    if (changes.length === 0 && overwrite !== "conflicts") return false;
    ask({
      title: `Import ${zip.name}?`,
      body: (
        <>
          {isSecondLook && (
            <Note tone="hint">
              Someone changed the project while you were looking, so nothing was imported. This is what the zip would
              change now.
            </Note>
          )}
          <Changes changes={changes} />
          {warning && (
            <Note tone="error">
              {warning}
              <p>To keep both, cancel, and import the zip as a new project from the list of projects.</p>
            </Note>
          )}
        </>
      ),
      submit: warning ? "Use the zip’s versions" : "Import",
      danger: warning !== undefined,
      async run() {
        const done = await send({ overwrite, seen }).catch((error) => {
          if (statusOf(error) !== 412) throw error;
        });
        if (!done) return offerImport(project, zip, true);
        await refreshAll();
        const errors = done.broken_scripts > 0 ? ` There are errors in ${count(done.broken_scripts, "script")}.` : "";
        toast(`Imported ${count(done.changes.length, "change")}.${errors}`);
      },
    });
    return true;
  };
  try {
    const goingBack = <p>Nothing in the zip is new. Going on makes the project exactly as the zip has it.</p>;
    if (!(await offer("nothing")) && !(await offer("everything", goingBack)))
      toast(`The project is the same as ${zip.name}.`);
  } catch (error) {
    if (!(error instanceof ApiError && error.problem.conflicts)) throw error;
    await offer(
      "conflicts",
      <p>
        {error.message} Going on loses one side of: <b>{error.problem.conflicts.join(", ")}</b>
      </p>,
    );
  }
}

function Changes({ changes }: { changes: Schemas["FolderChange"][] }) {
  return (
    <Some items={changes} first={8} className="rows">
      {({ item, action, from }) => (
        <li key={item}>
          <span className="wide">
            {item} {from && <small>was {from}</small>}
          </span>
          <span className={action === "removed" ? "badge error" : "badge"}>{action}</span>
        </li>
      )}
    </Some>
  );
}
