import { useQuery } from "@tanstack/react-query";
import { useMemo, useState } from "react";
import type { Schemas } from "../../api/client";
import { blockFile } from "../../api/files";
import { useProject } from "../../api/project";
import { CodeEditor } from "../../code";
import { askToDelete } from "../../code/deleting";
import { causeOf, markRefusal } from "../../code/marks";
import { SaveBar, SaveTrouble } from "../../code/SaveBar";
import { useFile } from "../../code/useFile";
import { Note } from "../../ui/Form";
import { download } from "../../ui/files";
import { Menu } from "../../ui/Menu";
import { Boundary, Empty, Loaded } from "../../ui/states";
import { Tabs } from "../../ui/Tabs";
import { attempt } from "../../ui/toast";
import { useSettled } from "../../ui/useSettled";
import { askToTakeStandard, Breaks } from "./changes";
import { Design } from "./Design";
import { takenIdsQuery } from "./ids";
import { preview, useTrial } from "./preview";
import { readCategory } from "./registryFile";
import { useSaving } from "./saving";

const UNREADABLE = (
  <Empty title="The form cannot show this file">
    <p>Open “Source”, and mend the mistake that is marked there.</p>
  </Empty>
);

/** One registry file, edited by form or as text. */
export function CategoryEditor({ id, status }: { id: string; status?: Schemas["BlockFileStatus"] }) {
  const { id: project, canEdit } = useProject();
  const open = useFile(blockFile(project, id));
  const { text, draft } = open;
  const [tab, setTab] = useState("design");
  const category = useMemo(() => readCategory(text), [text]);
  const name = category?.name || id;

  const taken = useQuery(takenIdsQuery(project, id));
  const { save, keepMine, checking, failure } = useSaving(open, id, name);

  const settled = useSettled(draft?.text);
  const trial = useTrial(project, id, canEdit ? settled : undefined);
  const fault = failure ?? (draft && trial?.error);
  const tried = failure ? text : (trial?.text ?? "");
  const marked = useMemo(() => markRefusal(tried, fault), [tried, fault]);

  const remove = async (): Promise<void> => {
    const { breaks } = await preview(project, id);
    askToDelete(
      open,
      name,
      breaks.length > 0 ? <Breaks project={project} breaks={breaks} /> : <p>No script needs its blocks.</p>,
    );
  };
  const takeStandard = (): Promise<void> => attempt(() => askToTakeStandard(project, id));
  const takeButton = (label: string) =>
    canEdit && (
      <button type="button" className="button" onClick={takeStandard}>
        {label}
      </button>
    );

  const design = category ? (
    <Boundary fallback={UNREADABLE}>
      <Loaded query={taken}>{(ids) => <Design category={category} text={text} edit={open.edit} taken={ids} />}</Loaded>
    </Boundary>
  ) : (
    UNREADABLE
  );
  const source = (
    <CodeEditor
      label={open.file.name}
      text={text}
      indent="  "
      marked={marked}
      readOnly={!canEdit}
      onChange={open.edit}
      onSubmit={save}
    />
  );
  const editor = (
    <>
      <div className="line-up">
        <h2 className="wide category-name">{name}</h2>
        {canEdit && <SaveBar open={{ ...open, save, saving: open.saving || checking }} />}
        <Menu
          label={`Actions for ${name}`}
          actions={[
            { label: "Download", run: () => download(open.file.name, text) },
            canEdit && status === "changed" && { label: "Go back to the standard blocks", run: takeStandard },
            canEdit && open.stored !== null && { label: "Delete category", danger: true, run: remove },
          ]}
        />
      </div>
      {status === "newer_on_offer" && canEdit && (
        <Note tone="hint">
          <div className="line-up">
            <p className="wide">There is a newer standard version of these blocks. Yours stay until you take it.</p>
            {takeButton("Take the newer version")}
          </div>
        </Note>
      )}
      <SaveTrouble open={open} keepMine={keepMine} />
      <Tabs
        label="Way to edit"
        tabs={[
          { id: "design", label: "Design", content: design },
          { id: "source", label: "Source", content: source },
        ]}
        chosen={tab}
        onChoose={setTab}
      />
      {fault && !(marked && tab === "source") && <Note tone="error">{causeOf(fault)}</Note>}
      {draft && <Breaks project={project} breaks={trial?.breaks ?? []} />}
    </>
  );
  const absent = (
    <Empty title={`This project has no “${id}” blocks`}>
      {status === "missing" ? takeButton("Add the standard ones") : <p>Choose a category from the list.</p>}
    </Empty>
  );
  return <Loaded query={open.query}>{(stored) => (stored || draft ? editor : absent)}</Loaded>;
}
