import { type CSSProperties, useState } from "react";
import { useProject } from "../../api/project";
import type { ListEntry } from "../../model/lists";
import type { ListName } from "../../model/registry";
import { DeletedEntries } from "../../project/DeletedEntries";
import { entryActions } from "../../project/entryActions";
import { useDocumentHandle, useProjectDocument } from "../../project/handle";
import { LIST_TITLES } from "../../project/titles";
import { UndoButtons } from "../../project/UndoButtons";
import { useStage } from "../../stage/paths";
import { SaveBadge } from "../../sync/SaveBadge";
import { useFullStorage } from "../../sync/storage";
import { Card } from "../../ui/Card";
import { ask } from "../../ui/Dialog";
import { Input, Note } from "../../ui/Form";
import { Icon } from "../../ui/Icon";
import { Menu } from "../../ui/Menu";
import { Search } from "../../ui/Search";
import { Some } from "../../ui/Some";
import { matches } from "../../ui/words";

const LISTS: Record<ListName, { one: string; about: string; tint: string }> = {
  variables: {
    one: "variable",
    about: "Values that every object shares, like the score.",
    tint: "#7c3aed",
  },
  prefabs: {
    one: "prefab",
    about: "Kinds of object that scripts can make, like a coin.",
    tint: "#0f766e",
  },
  sounds: { one: "sound", about: "Short effects, like a jump or a ding.", tint: "#b91c1c" },
  music: { one: "piece of music", about: "Tunes that play behind the game.", tint: "#be185d" },
  objects: {
    one: "named object",
    about: "Single things to talk to, like the player.",
    tint: "#b45309",
  },
  scenes: { one: "scene", about: "Levels, menus and the win screen.", tint: "#1d4ed8" },
  assets: { one: "asset", about: "Anything else, like images or animations.", tint: "#566180" },
};

/** What the blocks' dropdowns offer. */
export function Lists() {
  const { data, canEdit } = useProject();
  const document = useProjectDocument();
  const [typed, setTyped] = useState("");
  const full = useFullStorage(document?.connection);
  return (
    <>
      <div className="line-up">
        <div className="wide">
          <h2>Things in your game</h2>
          <p className="muted">Whatever is in these lists shows up in the blocks’ dropdowns.</p>
        </div>
        <Search label="Search the lists" among={Object.values(data).flat().length} value={typed} onChange={setTyped} />
        {canEdit && document && (
          <div className="line-up list-tools">
            <SaveBadge connection={document.connection} />
            <UndoButtons document={document} tells />
          </div>
        )}
      </div>
      {full && <Note tone="hint">{full}</Note>}
      <div className="lists">
        {(Object.keys(LISTS) as ListName[]).map((list) => (
          <List key={list} list={list} typed={typed} />
        ))}
      </div>
    </>
  );
}

function List({ list, typed }: { list: ListName; typed: string }) {
  const project = useProject();
  const handle = useDocumentHandle();
  const { one, about, tint } = LISTS[list];
  const title = LIST_TITLES[list];
  const entries: ListEntry[] = project.data[list].filter(({ name }) => matches(name, typed));
  const missing = useStage(project.id)?.missing_uploads;
  const shelf = list === "assets" ? "images" : list;
  const isMissing = ({ id }: ListEntry) => missing?.some((upload) => upload.shelf === shelf && upload.id === id);
  const add = (): void =>
    ask({
      title: `New ${one}`,
      body: (
        <>
          <Input label="Name" name="name" required />
          {list === "assets" && <Input label="Kind" name="kind" help="Such as image or animation." required />}
        </>
      ),
      submit: "Add",
      async run(read) {
        const kind = list === "assets" ? read("kind").trim() : undefined;
        (await handle.open()).addEntry(list, { name: read("name").trim(), kind });
      },
    });
  const addButton = (
    <button type="button" className="button square" aria-label={`New ${one}`} title={`New ${one}`} onClick={add}>
      <Icon name="plus" />
    </button>
  );
  return (
    <Card title={title} about={about} action={project.canEdit && addButton} style={{ "--tint": tint } as CSSProperties}>
      <Some items={entries} first={10} className="rows">
        {(entry) => (
          <li key={entry.id}>
            <span className="wide line-up">
              <b>{entry.name}</b>
              {entry.id !== entry.name && <code title="What the Prose and your game call it">{entry.id}</code>}
            </span>
            {isMissing(entry) && <span className="badge hint">Missing</span>}
            {entry.kind && <span className="badge">{entry.kind}</span>}
            {project.canEdit && (
              <Menu label={`Actions for ${entry.name}`} actions={entryActions(handle, list, entry)} />
            )}
          </li>
        )}
      </Some>
      {entries.length === 0 && (
        <small>
          {typed ? "Nothing here has that name." : `None yet.${project.canEdit ? " Press + to add one." : ""}`}
        </small>
      )}
      <DeletedEntries list={list} title="Deleted" />
    </Card>
  );
}
