import { useState } from "react";
import type { Schemas } from "../../api/client";
import type { Scalar } from "../../model/node";
import { DECIMAL_MARK, readTyped, showValue } from "../../model/numbers";
import { Input, options, Select, TextArea, VERBATIM } from "../../ui/Form";
import { type Action, Menu } from "../../ui/Menu";
import { type Piece, SLOT_TYPES, type Write } from "./registryFile";

const HOLDS = { "": "Plain text", key: "A key", message: "A message" };
/** What is not plain to see about some types of slot. */
const ADVICE: Partial<Record<Piece["type"], (mark: string) => string>> = {
  LIST: () => "It takes a block, or items typed with commas between them.",
  NAME: (mark) => `In the Prose it stands for a name, as in “var ${mark} = 0;” or “${mark}(self)”.`,
  ACTIONS: (mark) => `Use it once in the Prose of an action, as a whole statement: “while (true) { ${mark}; }”.`,
  VALUES: (mark) => `Use it once in the Prose, in a call or a list: “[${mark}]”.`,
};
/** The fields that belong to one type of slot. */
const UNTYPED = { default: undefined, options: undefined, kind: undefined, holds: undefined, sets: undefined };

interface Props {
  piece: Piece;
  /** From 1, for labels. */
  number: number;
  write: Write;
  actions: (Action | false)[];
}

/** The fields of one label or slot of a block. */
export function PieceRow({ piece, number, write, actions }: Props) {
  return (
    <li>
      <span className={piece.type === "TEXT" ? "badge" : "badge accent"}>
        {piece.type === "TEXT" ? "Aa" : `$${piece.id}`}
      </span>
      <fieldset className="form-grid wide" aria-label={`Part ${number}`}>
        {piece.type === "TEXT" ? (
          <Input label="Words" value={piece.text} onChange={({ target }) => write({ text: target.value })} />
        ) : (
          <SlotFields slot={piece} write={write} />
        )}
      </fieldset>
      <Menu label={`Actions for part ${number}`} actions={actions} />
    </li>
  );
}

interface SlotProps {
  slot: Schemas["Slot"];
  write: Write;
}

function SlotFields({ slot, write }: SlotProps) {
  const retype = (type: string): void =>
    write({ ...UNTYPED, type, options: type === "ENUM" ? ["first", "second"] : undefined });
  const advice = ADVICE[slot.type]?.(`$${slot.id}`);
  return (
    <>
      <Select label="Slot for" value={slot.type} onChange={({ target }) => retype(target.value)}>
        {options(SLOT_TYPES)}
      </Select>
      <Input label="Called" value={slot.label} onChange={({ target }) => write({ label: target.value })} />
      {typeof slot.default !== "object" && <Default key={slot.type} slot={slot} write={write} />}
      {slot.type === "ASSET" && (
        <Input
          label="Kind of asset"
          value={slot.kind ?? ""}
          onChange={({ target }) => write({ kind: target.value || undefined })}
        />
      )}
      {slot.type === "STRING" && (
        <Select
          label="The text is"
          value={slot.holds ?? ""}
          onChange={({ target }) => write({ holds: target.value || undefined })}
        >
          {options({ ...(slot.holds && { [slot.holds]: `A ${slot.holds}` }), ...HOLDS })}
        </Select>
      )}
      {advice && <small className="whole">{advice}</small>}
      {slot.type === "ENUM" && <Choices slot={slot} write={write} />}
    </>
  );
}

/** While a field has the focus it shows what was typed, which the file may hold more tidily: `0.` as `0`. */
function useTyping(stored: string, store: (typed: string) => void) {
  const [typed, setTyped] = useState<string>();
  return {
    value: typed ?? stored,
    onBlur: () => setTyped(undefined),
    onChange({ target }: { target: { value: string } }): void {
      setTyped(target.value);
      store(target.value);
    },
  };
}

function Default({ slot, write }: SlotProps) {
  const typing = useTyping(showValue((slot.default ?? "") as Scalar, DECIMAL_MARK), (typed) =>
    write({ default: typed === "" ? undefined : readTyped(typed, slot.type, DECIMAL_MARK) }),
  );
  if (["NUMBER", "STRING", "ANY", "LIST", "NAME"].includes(slot.type)) return <Input label="Starts as" {...typing} />;
  if (slot.type !== "BOOLEAN") return null;
  return (
    <Select
      label="Starts as"
      value={String(slot.default === true)}
      onChange={({ target }) => write({ default: target.value === "true" })}
    >
      {options({ false: "False", true: "True" })}
    </Select>
  );
}

function Choices({ slot, write }: SlotProps) {
  const choices = slot.options ?? [];
  const typing = useTyping(choices.map(({ id }) => id).join("\n"), (typed) =>
    write({ options: typed.split("\n").flatMap((line) => line.trim() || []) }),
  );
  // One line for each could not say all that these have, and would drop the rest.
  if (choices.some(({ id, name, output }) => name !== id || output)) {
    return (
      <small className="whole">
        Its {choices.length} choices have names or outputs of their own. Change them under “Source”.
      </small>
    );
  }
  return <TextArea label="Choices, one a line" rows={3} {...typing} {...VERBATIM} />;
}
