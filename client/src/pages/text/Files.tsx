import { type ReactNode, useMemo } from "react";
import { navigate } from "wouter/use-browser-location";
import { api, refreshAll } from "../../api/client";
import { hostFile, textFile } from "../../api/files";
import { textPath, useProject } from "../../api/project";
import { CodeEditor } from "../../code";
import { askToDelete, askToDeleteText } from "../../code/deleting";
import { markRefusal, useCheckedText } from "../../code/marks";
import { Offsets } from "../../code/offsets";
import { SaveBar, SaveTrouble } from "../../code/SaveBar";
import { type OpenFile, useFile } from "../../code/useFile";
import { useVocabulary } from "../../code/useVocabulary";
import { useDocumentHandle } from "../../project/handle";
import { askName } from "../../ui/Dialog";
import { download } from "../../ui/files";
import { type Action, Menu } from "../../ui/Menu";
import { Empty, Loaded, Loading } from "../../ui/states";
import { withExtension } from "./creating";
import { HOST, HOST_EXAMPLE } from "./kinds";
import { Renamed, useNewName } from "./Renamed";

interface FileLayoutProps {
  open: OpenFile;
  onDelete(): unknown;
  more?: Action | false;
  /** Shown when there is no such file. */
  absent: ReactNode;
  /** Shown in place of why the file cannot be saved. */
  trouble?: ReactNode;
  children: ReactNode;
}

function FileLayout({ open, onDelete, more = false, absent, trouble, children }: FileLayoutProps) {
  const { canEdit } = useProject();
  const { name } = open.file;
  const actions = [
    { label: "Download", run: () => download(name, open.text) },
    more,
    canEdit && open.stored !== null && { label: "Delete", danger: true, run: onDelete },
  ];
  return (
    <Loaded query={open.query}>
      {(stored) =>
        stored || open.draft ? (
          <>
            <div className="line-up">
              <h2 className="wide">{name}</h2>
              {canEdit && <SaveBar open={open} />}
              <Menu label={`Actions for ${name}`} actions={actions} />
            </div>
            {trouble ?? <SaveTrouble open={open} />}
            {children}
          </>
        ) : (
          absent
        )
      }
    </Loaded>
  );
}

interface TextProps {
  name: string;
  /** The byte that a link pointed to. */
  at: string | null;
}

export function TextFile({ name, at }: TextProps) {
  const { id, canEdit } = useProject();
  const handle = useDocumentHandle();
  const open = useFile(textFile(id, name));
  const { text, draft, stored } = open;
  const vocabulary = useVocabulary();
  const marked = useCheckedText(id, name, text, stored !== null || draft !== undefined);
  // biome-ignore lint/correctness/useExhaustiveDependencies: the caret goes there once, when the text has come
  const caret = useMemo(() => (at ? new Offsets(text).indexOf(Number(at)) : undefined), [at, stored === null]);

  const newName = useNewName(open);
  const renamed =
    newName === null ? undefined : newName ? <Renamed key={newName} open={open} name={newName} /> : <Loading />;

  const rename = async (typed: string): Promise<void> => {
    const wanted = withExtension(typed, name.slice(name.lastIndexOf(".")));
    if (wanted === name) return;
    // Only the objects that the server knows of can follow the file.
    await handle.whenSaved();
    const params = { path: { project: id, file: name } };
    await api.PATCH("/projects/{project}/text/{file}", { params, body: { name: wanted } });
    await refreshAll();
    navigate(textPath(id, wanted), { replace: true });
  };
  const askToRename = (): void => askName({ title: "Rename file", name, submit: "Rename", run: rename });

  return (
    <FileLayout
      open={open}
      onDelete={() => askToDeleteText(handle, open, <p>Games stop getting it with their next fetch.</p>)}
      more={canEdit && !draft && { label: "Rename", run: askToRename }}
      absent={renamed ?? <Empty title={`There is no file called “${name}”`}>Choose one from the list.</Empty>}
      trouble={renamed}
    >
      <CodeEditor
        label={name}
        text={text}
        marked={marked}
        show={caret === undefined ? undefined : { from: caret, to: caret }}
        autoFocus={caret !== undefined}
        vocabulary={vocabulary}
        readOnly={!canEdit}
        onChange={open.edit}
        onSubmit={open.save}
      />
    </FileLayout>
  );
}

export function HostFile() {
  const { id, canEdit } = useProject();
  const open = useFile(hostFile(id));
  const { text, refusal } = open;
  const marked = useMemo(() => markRefusal(text, refusal), [text, refusal]);
  const absent = (
    <Empty title={`This project has no ${HOST}`}>
      <p>
        It is for teams with an engine of their own. It lists the functions and events that the engine has, so that
        anything else shows as an error before it reaches the game.
      </p>
      {canEdit && (
        <button type="button" className="button" onClick={() => open.edit(HOST_EXAMPLE)}>
          Write one
        </button>
      )}
    </Empty>
  );
  return (
    <FileLayout
      open={open}
      onDelete={() =>
        askToDelete(open, HOST, <p>Scripts may then call anything, and every block is back in the sidebar.</p>)
      }
      absent={absent}
    >
      <CodeEditor
        label={HOST}
        text={text}
        indent="  "
        marked={marked}
        readOnly={!canEdit}
        onChange={open.edit}
        onSubmit={open.save}
      />
    </FileLayout>
  );
}
