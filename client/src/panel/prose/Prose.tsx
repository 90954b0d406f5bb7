import { useMemo, useRef, useState } from "react";
import { scriptName, useProject } from "../../api/project";
import { useEditor } from "../../editor";
import { useDraftNames } from "../../local/drafts";
import { useAnswer } from "../../project/answers";
import { Note } from "../../ui/Form";
import { download } from "../../ui/files";
import { Icon } from "../../ui/Icon";
import { Empty, Loaded, lazy } from "../../ui/states";
import { ProseText } from "./ProseText";
import { rangesOf, uidAt } from "./sourceMap";

export const ProseEditing = lazy(() => import("./ProseEditing"));

/** The script as text, beside its blocks. */
export function Prose() {
  const { scriptId } = useEditor();
  return <Pane key={scriptId} />;
}

function Pane() {
  const { scriptId } = useEditor();
  const hasTyped = useDraftNames(`${scriptId}/text`).length > 0;
  const [editing, setEditing] = useState(hasTyped);
  // Only when the user switches does the focus follow.
  const [switched, setSwitched] = useState(false);
  const toggle = (): void => {
    setEditing(!editing);
    setSwitched(true);
  };
  return editing ? (
    <ProseEditing autoFocus={switched} onEnd={toggle} />
  ) : (
    <Reading autoFocus={switched} onEdit={toggle} />
  );
}

function Reading({ autoFocus, onEdit }: { autoFocus: boolean; onEdit(): void }) {
  const project = useProject();
  const { scriptId, selection, readOnly, reveal } = useEditor();
  const query = useAnswer(project.id, "draft", { key: scriptId, base: false });
  const draft = query.data;
  const selected = useMemo(() => (draft ? rangesOf(draft, selection) : []), [draft, selection]);
  const fileName = `${scriptName(project, scriptId)}.prose`;
  const hasErrors = draft?.diagnostics.some(({ severity }) => severity === "error");
  const picked = useRef<string>(undefined);

  const pick = (index: number): void => {
    picked.current = draft && uidAt(draft, index);
    if (picked.current) reveal(picked.current);
  };

  return (
    <>
      <div className="line-up pane-bar">
        <code className="wide muted">{fileName}</code>
        {draft && !hasErrors && (
          <button
            type="button"
            className="button quiet square"
            aria-label={`Download ${fileName}`}
            title="Download"
            onClick={() => download(fileName, draft.prose)}
          >
            <Icon name="download" />
          </button>
        )}
        {!readOnly && (
          // biome-ignore lint/a11y/noAutofocus: the focus comes back from the text editor that this replaces
          <button type="button" className="button" autoFocus={autoFocus} onClick={onEdit}>
            <Icon name="edit" /> Edit text
          </button>
        )}
      </div>
      <Loaded query={query}>
        {({ prose }) =>
          prose.trim() ? (
            <ProseText
              text={prose}
              selected={selected}
              scrollFor={selection[0] === picked.current ? undefined : selection[0]}
              onPick={pick}
            />
          ) : (
            <Empty title="Nothing written yet">
              <p>Each sentence that is made of blocks shows up here as the text that a game runs.</p>
            </Empty>
          )
        }
      </Loaded>
      {hasErrors && <Note tone="hint">This is a draft. Games keep the last version without errors.</Note>}
    </>
  );
}
