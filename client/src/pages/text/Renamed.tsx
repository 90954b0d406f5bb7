import { Redirect } from "wouter";
import { navigate } from "wouter/use-browser-location";
import { $api } from "../../api/client";
import { textFile } from "../../api/files";
import { textPath } from "../../api/project";
import { askToDiscard } from "../../code/SaveBar";
import type { OpenFile } from "../../code/useFile";
import { useDraft } from "../../local/drafts";
import { Note } from "../../ui/Form";

/** What the file is called now: `null` if it was not renamed, and `undefined` while it is gone and that is not known. */
export function useNewName({ file, query, draft }: OpenFile): string | null | undefined {
  const params = { path: { project: file.project, file: file.name } };
  // Asked for a file that is there too, since the server finds a name in any letter case.
  const present = $api.useQuery("get", "/projects/{project}/text/{file}/name", { params }, { gcTime: 0 });
  const name = present.data?.name;
  if (draft?.base === null) return null;
  if (name && name !== file.name) return name;
  return query.data === null && present.isFetching ? undefined : null;
}

/** Leads to a file's new name, and takes along what was typed under the old one. */
export function Renamed({ open: { file, draft, discard }, name }: { open: OpenFile; name: string }) {
  const path = textPath(file.project, name);
  const [draftThere, setDraftThere] = useDraft<typeof draft>(`${file.project}/${textFile(file.project, name).path}`);
  if (!draft) return <Redirect to={path} replace />;
  const move = (): void => {
    setDraftThere(draft);
    discard();
    navigate(path, { replace: true });
  };
  return (
    <Note tone="hint">
      <p>
        <b>This file was renamed to “{name}” while you were editing it.</b>{" "}
        {draftThere && "You have unsaved changes there too. Save or discard those first."}
      </p>
      <div className="line-up">
        {!draftThere && (
          <button type="button" className="button primary" onClick={move}>
            Take my changes there
          </button>
        )}
        <button type="button" className="button" onClick={() => askToDiscard(discard)}>
          Discard mine
        </button>
      </div>
    </Note>
  );
}
