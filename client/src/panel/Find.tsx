import { useState } from "react";
import { $api, type Schemas } from "../api/client";
import { useProject } from "../api/project";
import { LIVE } from "../api/queries";
import { useEditor } from "../editor";
import { useAnswer } from "../project/answers";
import { Note, VERBATIM } from "../ui/Form";
import { Icon } from "../ui/Icon";
import { Some } from "../ui/Some";
import { Loaded } from "../ui/states";
import { attempt } from "../ui/toast";
import { useSettled } from "../ui/useSettled";
import { count, matches } from "../ui/words";
import type { Wasm } from "../wasm/module";
import { Groups } from "./Groups";
import { useRenaming } from "./rename";
import { useGoTo } from "./useGoTo";

type Name = Wasm["ProjectName"];

/** What a block does to a name when it `sets` it. */
const SETTING = new Map(Object.entries({ key: "sets", message: "tells", page: "starts" }));

/** Finds words, or the uses of a name, across the project. */
export function Find() {
  const { last, takeBack, askToRename } = useRenaming();
  const editor = useEditor();
  const [typed, setTyped] = useState("");
  const [chosen, setChosen] = useState<Name>();
  const [caveat, setCaveat] = useState<string>();
  const words = useSettled(typed.trim());
  const undo = async (renamed: NonNullable<typeof last>): Promise<void> => {
    setCaveat((await takeBack(renamed)).message);
    setChosen(undefined);
  };
  const rename = (name: Name): void => {
    setCaveat(undefined);
    askToRename(name, setChosen);
  };
  return (
    <div className="stack find">
      <input
        className="input"
        type="search"
        aria-label="Find in the project"
        placeholder="Find in the project"
        value={typed}
        onChange={({ target }) => {
          setTyped(target.value);
          setChosen(undefined);
          setCaveat(undefined);
        }}
        {...VERBATIM}
      />
      {last && !editor.readOnly && (
        <div className="line-up">
          <small className="wide">
            You renamed “{last.from}” to “{last.to}”.
          </small>
          <button type="button" className="button" onClick={() => attempt(() => undo(last))}>
            Take it back
          </button>
        </div>
      )}
      {caveat && !last && <Note tone="hint">{caveat}</Note>}
      <Names typed={typed} chosen={chosen} onChoose={setChosen} />
      {chosen && (
        <div className="line-up">
          <b className="wide">
            The {chosen.kind} “{chosen.name}”
          </b>
          {/* A variable is an entry of the project’s list, and is renamed there. */}
          {!editor.readOnly && chosen.kind !== "variable" && (
            <button type="button" className="button" onClick={() => rename(chosen)}>
              <Icon name="edit" /> Rename
            </button>
          )}
        </div>
      )}
      {chosen ? <Results text={chosen.name} kind={chosen.kind} /> : words && <Results text={words} />}
      {!chosen && !typed && <small>Type some words, or press a name to see where it is used.</small>}
    </div>
  );
}

function Names({ typed, chosen, onChoose }: { typed: string; chosen?: Name; onChoose(name?: Name): void }) {
  const names = useAnswer(useProject().id, "names", {}).data?.filter(({ name }) => matches(name, typed)) ?? [];
  const namesOf = (kind: string): string[] => names.flatMap((used) => (used.kind === kind ? used.name : []));
  return [...new Set(names.map(({ kind }) => kind))].map((kind) => (
    <div key={kind}>
      <h2 className="name-kind">{kind}s</h2>
      <Some items={namesOf(kind)} first={20} className="name-chips">
        {(name) => {
          const isChosen = chosen?.kind === kind && chosen.name === name;
          return (
            <li key={name}>
              <button
                type="button"
                aria-pressed={isChosen}
                onClick={() => onChoose(isChosen ? undefined : { kind, name })}
              >
                {name}
              </button>
            </li>
          );
        }}
      </Some>
    </div>
  ));
}

function summary({ scripts, more }: Schemas["Findings"], text: string): string {
  const places = count(scripts.flatMap((script) => script.places).length, "place");
  if (scripts.length === 0) return `No block or text file has “${text}”. Try fewer letters.`;
  return more ? `The first ${places}. Type more to narrow it down.` : places;
}

function Results({ text, kind }: { text: string; kind?: string }) {
  const params = { path: { project: useProject().id }, query: { text, kind } };
  const query = $api.useQuery("get", "/projects/{project}/find", { params }, { ...LIVE, gcTime: 0 });
  const goTo = useGoTo();
  const row = (origin: Schemas["ScriptFindings"], place: Schemas["Found"], index: number) => (
    <li key={index} className="finding">
      <button type="button" onClick={() => goTo(origin, place)}>
        <span className="wide">{place.excerpt}</span>
        {kind && place.sets && <span className="badge accent">{SETTING.get(kind) ?? "defines"}</span>}
      </button>
    </li>
  );
  return (
    <div>
      <small role="status">{query.data && summary(query.data, text)}</small>
      <Loaded query={query}>
        {({ scripts }) => (
          <Groups groups={scripts}>
            {(group) => (
              <Some items={group.places} first={20}>
                {(place, index) => row(group, place, index)}
              </Some>
            )}
          </Groups>
        )}
      </Loaded>
    </div>
  );
}
