import { Input, options, Select, TextArea, VERBATIM } from "../../ui/Form";
import { Icon } from "../../ui/Icon";
import { assign, set, swap } from "./json";
import { PieceRow } from "./PieceRow";
import {
  type Block,
  type Piece,
  plainOutput,
  SHAPES,
  SLOT_TYPES,
  shapeFields,
  shapeOf,
  slotIds,
  type Write,
} from "./registryFile";

interface Props {
  block: Block;
  /** The whole file. */
  text: string;
  edit(text: string): void;
}

export function BlockForm({ block, text, edit }: Props) {
  const { id, content } = block;
  const write: Write = (fields) => edit(assign(text, ["blocks", id], fields));
  const pieceAt = (index: number) => ["blocks", id, "content", index];
  const shape = shapeOf(block);
  const slots = slotIds(content);

  /** Adds or removes a piece. An output that nobody has written by hand follows the slots. */
  const setPiece = (index: number, piece?: Piece): void => {
    const edited = set(text, pieceAt(index), piece);
    const output = plainOutput(id, slotIds(content.toSpliced(index, 1, ...(piece ? [piece] : []))));
    edit(block.output === plainOutput(id, slots) ? assign(edited, ["blocks", id], { output }) : edited);
  };
  const addSlot = (): void =>
    setPiece(content.length, { type: "NUMBER", label: "number", id: Math.max(0, ...slots) + 1 } as Piece);
  const move = (from: number, to: number): void => edit(swap(text, pieceAt(from), pieceAt(to)));

  return (
    <>
      <div className="form-grid">
        <Input label="Block name" value={block.name} onChange={({ target }) => write({ name: target.value })} />
        <Select label="It is" value={shape} onChange={({ target }) => write(shapeFields(target.value))}>
          {options(SHAPES)}
        </Select>
        {shape === "value" && (
          <Select label="It gives" value={block.returns} onChange={({ target }) => write({ returns: target.value })}>
            {options(SLOT_TYPES)}
          </Select>
        )}
      </div>
      <Input
        label="Help"
        placeholder="Say what it does, in words for a beginner"
        value={block.description}
        onChange={({ target }) => write({ description: target.value })}
      />
      <div className="line-up">
        <div className="wide">
          <b>Parts</b> <small>What follows the name, from left to right.</small>
        </div>
        <button type="button" className="button" onClick={addSlot}>
          <Icon name="plus" /> Add a slot
        </button>
        <button
          type="button"
          className="button"
          onClick={() => setPiece(content.length, { type: "TEXT", text: "with" })}
        >
          <Icon name="plus" /> Add words
        </button>
      </div>
      <ul className="parts">
        {content.map((piece, index) => (
          <PieceRow
            // biome-ignore lint/suspicious/noArrayIndexKey: labels have no id
            key={index}
            piece={piece}
            number={index + 1}
            write={(fields) => edit(assign(text, pieceAt(index), fields))}
            actions={[
              index > 0 && { label: "Move up", run: () => move(index, index - 1) },
              index < content.length - 1 && { label: "Move down", run: () => move(index, index + 1) },
              { label: "Remove", danger: true, run: () => setPiece(index) },
            ]}
          />
        ))}
      </ul>
      <TextArea
        label="The Prose that it writes"
        help="$1, $2 and so on stand for what is in the slots. A new call does something once your game has a function of that name."
        className="input prose-output"
        rows={block.output.split("\n").length}
        value={block.output}
        onChange={({ target }) => write({ output: target.value })}
        {...VERBATIM}
      />
      <label className="line-up">
        <input
          type="checkbox"
          checked={block.show_name}
          onChange={() => write({ show_name: block.show_name ? false : undefined })}
        />
        Show the name on the block
      </label>
      {shape === "action" && (
        <label className="line-up">
          <input type="checkbox" checked={block.once} onChange={() => write({ once: !block.once || undefined })} />
          It should happen once, like a sound, and not on every tick
        </label>
      )}
    </>
  );
}
