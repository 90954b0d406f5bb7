import { useProject } from "../api/project";
import { HistoryLink } from "../history/HistoryLink";
import { entryActions } from "../project/entryActions";
import { useDocumentHandle } from "../project/handle";
import { Swatch } from "../stage/art/Canvas";
import { BACKGROUND, colorOf, fillOf } from "../stage/art/sprites";
import { askName } from "../ui/Dialog";
import { Note, Select } from "../ui/Form";
import { Menu } from "../ui/Menu";
import { attempt } from "../ui/toast";
import { Scripts } from "./Behaviour";
import { nameIn, titleOf, useEditing } from "./context";
import { deleteObject } from "./deleting";
import { ColorField, NumberField, TextField } from "./fields";
import { useLooks } from "./Library";
import { type Fields, type Owner, prefabOf, prefabOwner, sceneOwner } from "./layout";
import { Overridable, Overrides } from "./Overrides";
import { Whiteboard } from "./Whiteboard";

const BACKGROUNDS = {
  night: BACKGROUND,
  space: "#0b0e24",
  forest: "#16351f",
  sea: "#0c4a6e",
  plum: "#3b1552",
  sand: "#e7cf9b",
  sky: "#bae6fd",
};

/** Of the chosen object or prefab, or else of the scene. */
export function Properties() {
  const { chosen } = useEditing();
  return (
    <section className="scene-side scene-properties stack" aria-label="Properties">
      {chosen ? <ObjectFields owner={chosen} /> : <Scene />}
    </section>
  );
}

function Scene() {
  const { data } = useProject();
  const { document, scene, canEdit } = useEditing();
  const { width, height, background } = document.scenery(scene);
  const set = (fields: Fields, isStale?: boolean): void =>
    document.set("change the scene", sceneOwner(scene), fields, { isStale });
  return (
    <>
      <h2>{nameIn(data.scenes, scene)}</h2>
      <fieldset className="stack" disabled={!canEdit}>
        <div className="field-row">
          <NumberField label="Width" value={width} onCommit={(width, isStale) => set({ width }, isStale)} />
          <NumberField label="Height" value={height} onCommit={(height, isStale) => set({ height }, isStale)} />
        </div>
        <ColorField
          label="Background"
          value={colorOf(background, BACKGROUND)}
          choices={BACKGROUNDS}
          onCommit={(background, isStale) => set({ background }, isStale)}
        />
      </fieldset>
      <small>
        Choose an object in the scene to {canEdit ? "change it, or to give it a script" : "see its scripts"}.
      </small>
      <HistoryLink item={`scenes/${scene}`}>History of this scene</HistoryLink>
    </>
  );
}

function ObjectFields({ owner }: { owner: Owner }) {
  const project = useProject();
  const { document, canEdit, image } = useEditing();
  const handle = useDocumentHandle();
  const choices = useLooks();
  const prefab = project.data.prefabs.find(({ id }) => id === prefabOf(owner));
  const title = prefab?.name ?? titleOf(document, owner);
  const { x, y, heading, looks } = document.figure(owner);
  const set = (fields: Fields, isStale?: boolean): void =>
    document.set(prefab ? "change a prefab" : "change an object", owner, fields, { isStale });
  // Only empty text hides the words that the prefab has.
  const setLabel = (label: string, isStale: boolean): void =>
    set({ label: label || (document.inherited(owner)?.label ? "" : undefined) }, isStale);
  const numbers = (fields: Record<string, [label: string, value: number]>) => (
    <div className="field-row">
      {Object.entries(fields).map(([field, [label, value]]) => (
        <Overridable key={field} owner={owner} field={field}>
          <NumberField label={label} value={value} onCommit={(typed, isStale) => set({ [field]: typed }, isStale)} />
        </Overridable>
      ))}
    </div>
  );
  const flag = (field: "solid" | "hidden", label: string) => (
    <Overridable owner={owner} field={field}>
      <label>
        <input type="checkbox" checked={looks[field]} onChange={(event) => set({ [field]: event.target.checked })} />{" "}
        {label}
      </label>
    </Overridable>
  );
  return (
    <>
      <div className="line-up">
        <Swatch look={looks.look} color={looks.color} image={image} />
        <h2 className="wide">
          {title}
          {prefab && <small>Prefab: changes reach every one</small>}
        </h2>
        {canEdit &&
          (prefab ? (
            <Menu label="Prefab actions" actions={entryActions(handle, "prefabs", prefab)} />
          ) : (
            <ObjectMenu uid={owner} />
          ))}
      </div>
      <Problems owner={owner} />
      <Scripts owner={owner} title={title} />
      <fieldset className="stack" disabled={!canEdit}>
        {!prefab && <Identity uid={owner} />}
        {!prefab && <Overrides uid={owner} />}
        {!prefab && numbers({ x: ["X", x], y: ["Y", y] })}
        {numbers({ width: ["Width", looks.width], height: ["Height", looks.height], heading: ["Angle", heading] })}
        <div className="field-row">
          <Overridable owner={owner} field="look">
            <Select label="Look" value={looks.look} onChange={(event) => set({ look: event.target.value })}>
              {nameIn(choices, looks.look) === undefined && <option>{looks.look}</option>}
              {choices.map(({ id, name }) => (
                <option key={id} value={id}>
                  {name}
                </option>
              ))}
            </Select>
          </Overridable>
          <Overridable owner={owner} field="label">
            <TextField label="Words on it" value={looks.label} onCommit={setLabel} />
          </Overridable>
        </div>
        {!image?.(looks.look) && (
          <Overridable owner={owner} field="color">
            <ColorField label="Colour" value={fillOf(looks)} onCommit={(color, isStale) => set({ color }, isStale)} />
          </Overridable>
        )}
        <div className="line-up">
          {flag("solid", "Solid, like a wall")}
          {flag("hidden", "Hidden")}
        </div>
        <Whiteboard owner={owner} />
      </fieldset>
      {prefab && <HistoryLink item={`prefabs/${prefab.id}`}>History of this prefab</HistoryLink>}
    </>
  );
}

function Problems({ owner }: { owner: Owner }) {
  const { problems, canEdit } = useEditing();
  return problems.get(owner)?.map(({ text, fixes }) => (
    <Note tone="hint" key={text}>
      <p>{text}</p>
      {canEdit &&
        fixes.map(({ label, run }) => (
          <button type="button" className="button" key={label} onClick={() => attempt(run)}>
            {label}
          </button>
        ))}
    </Note>
  ));
}

function ObjectMenu({ uid }: { uid: string }) {
  const { document, choose } = useEditing();
  const handle = useDocumentHandle();
  return (
    <Menu
      label="Object actions"
      actions={[
        { label: "Duplicate", run: () => choose(document.duplicate(uid)) },
        { label: "Bring to the front", run: () => document.restack(uid, "front") },
        { label: "Send to the back", run: () => document.restack(uid, "back") },
        { label: "Delete", danger: true, run: () => deleteObject(handle, document, uid) },
      ]}
    />
  );
}

/** What blocks find an object by: its name and its prefab. */
function Identity({ uid }: { uid: string }) {
  const { document, choose } = useEditing();
  const { objects, prefabs } = document.lists;
  const own = document.own(uid);
  const prefab = prefabs.find(({ id }) => id === own.prefab);
  const makePrefab = (): void =>
    askName({
      title: "Make a prefab",
      name: titleOf(document, uid),
      help: "Blocks can then create, count and bump into objects of this kind.",
      submit: "Make prefab",
      run: (name) => document.turnIntoPrefab(uid, name),
    });
  return (
    <>
      <TextField
        label="Name"
        placeholder="So that blocks can find it"
        value={nameIn(objects, own.name) ?? ""}
        onCommit={(typed, isStale) => document.name(uid, typed.trim(), isStale)}
      />
      <div className="field-row">
        <Select
          label="Prefab"
          value={prefab?.id ?? ""}
          onChange={(event) =>
            document.set("change an object’s prefab", uid, { prefab: event.target.value || undefined })
          }
        >
          <option value="">None</option>
          {prefabs.map(({ id, name }) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
        </Select>
        <button type="button" className="button" onClick={prefab ? () => choose(prefabOwner(prefab.id)) : makePrefab}>
          {prefab ? "Edit prefab" : "Make a prefab"}
        </button>
      </div>
    </>
  );
}
