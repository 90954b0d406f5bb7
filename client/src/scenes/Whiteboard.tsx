import { DECIMAL_MARK, readTyped, showValue } from "../model/numbers";
import { ask } from "../ui/Dialog";
import { Form, Input, VERBATIM } from "../ui/Form";
import { Icon } from "../ui/Icon";
import { Remove } from "./Behaviour";
import { useEditing } from "./context";
import { type Data, fromStored, spellStored, type Table, toStored } from "./data";
import { Draft } from "./fields";
import type { Owner } from "./layout";
import { SheetEditor } from "./SheetEditor";
import { dataOf, sheetOf } from "./sheet";

const KEY_FIELD = { label: "Key", name: "key", required: true, pattern: ".*\\S.*", maxLength: 100, ...VERBATIM };

const summaryOf = (data: Data[] | Table): string =>
  `${Array.isArray(data) ? "List" : "Table"} of ${Object.keys(data).length}`;

export function Whiteboard({ owner }: { owner: Owner }) {
  const { document, canEdit } = useEditing();
  const rows = Object.entries(document.fields(owner)).filter(([field]) => field.startsWith("wb:"));
  const overrides = document.overrides(owner);
  const stored = (key: string) => document.fields(owner)[`wb:${key}`];
  const write = (key: string, data: Data, isStale?: boolean): void =>
    document.set("change a whiteboard", owner, { [`wb:${key}`]: toStored(data) }, { isStale });
  const writeTyped = (key: string, typed: string, isStale?: boolean): void =>
    write(key, readTyped(typed, "ANY", DECIMAL_MARK) ?? typed, isStale);

  const add = (): void =>
    ask({
      title: "New list or table",
      body: (
        <>
          <Input {...KEY_FIELD} placeholder="waves" />
          <SheetEditor initial={sheetOf([])} />
        </>
      ),
      submit: "Add",
      run(read) {
        const key = read("key").trim();
        if (document.own(owner)[`wb:${key}`] !== undefined)
          throw new Error(`This whiteboard already has “${key}”. Choose another key, or remove that one first.`);
        write(key, dataOf(JSON.parse(read("sheet"))));
      },
    });
  const edit = (key: string, data: Data[] | Table): void => {
    const seen = stored(key);
    ask({
      title: `Edit “${key}”`,
      body: <SheetEditor initial={sheetOf(data)} />,
      submit: "Save",
      run(read) {
        const edited = dataOf(JSON.parse(read("sheet")));
        // Only looking must not part an object from its prefab.
        if (toStored(edited) !== toStored(data)) write(key, edited, stored(key) !== seen);
      },
    });
  };

  return (
    <div className="starting-whiteboard">
      <h3>Starting whiteboard</h3>
      <small>What it remembers when the game starts. The Get and Set blocks use it.</small>
      <ul>
        {rows.sort().map(([field, value = ""]) => {
          const [key, data] = [field.slice("wb:".length), fromStored(value)];
          return (
            <li key={key}>
              <span className={overrides.includes(field) ? "wide overridden" : "wide"}>{key}</span>
              {typeof data !== "object" ? (
                <Draft
                  aria-label={`Value of ${key}`}
                  value={showValue(data, DECIMAL_MARK)}
                  onCommit={(typed, isStale) => writeTyped(key, typed, isStale)}
                />
              ) : canEdit ? (
                <button
                  type="button"
                  className="button"
                  aria-label={`Edit ${key}: ${summaryOf(data)}`}
                  onClick={() => edit(key, data)}
                >
                  {summaryOf(data)}
                </button>
              ) : (
                <details>
                  <summary>{summaryOf(data)}</summary>
                  <code>{spellStored(value)}</code>
                </details>
              )}
              <Remove owner={owner} field={field} name={key} />
            </li>
          );
        })}
      </ul>
      {canEdit && (
        <>
          <Form inline submit="Set" run={(read) => writeTyped(read("key").trim(), read("value") || "0")}>
            <Input {...KEY_FIELD} placeholder="lives" />
            <Input label="Value" name="value" placeholder="0" maxLength={100} />
          </Form>
          <button type="button" className="button quiet" onClick={add}>
            <Icon name="plus" /> Add a list or table
          </button>
        </>
      )}
    </div>
  );
}
