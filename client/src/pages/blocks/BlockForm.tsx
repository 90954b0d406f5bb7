import { useRef } from "react";
import { useProject } from "../../api/project";
import { ask } from "../../ui/Dialog";
import { Input, options, Select, TextArea, VERBATIM } from "../../ui/Form";
import { Icon } from "../../ui/Icon";
import { Some } from "../../ui/Some";
import { attempt } from "../../ui/toast";
import { fetchTakenIds, freshSlotId, type TakenIds, takenSlots } from "./ids";
import { assign, set, swap } from "./json";
import { PieceRow } from "./PieceRow";
import {
  type Block,
  type Piece,
  plainOutput,
  SHAPES,
  shapeFields,
  shapeOf,
  VALUE_TYPES,
  type Write,
} from "./registryFile";

interface Props {
  /** Its id. */
  category: string;
  block: Block;
  /** The whole file. */
  text: string;
  edit(text: string): void;
  taken: TakenIds;
}

const askToRemoveSlot = (holders: string[], run: () => void): void =>
  ask({
    title: "Remove a slot that holds values?",
    body: (
      <>
        <p>These scripts have values in this slot:</p>
        <Some items={holders} first={5}>
          {(name) => <li key={name}>{name}</li>}
        </Some>
        <p>Once you save, each value shows as an error until it is removed. No other slot takes it over.</p>
      </>
    ),
    submit: "Remove slot",
    danger: true,
    run,
  });

export function BlockForm({ category, block, text, edit, taken }: Props) {
  const project = useProject().id;
  const { id, content } = block;
  const write: Write = (fields) => edit(assign(text, ["blocks", id], fields));
  const pieceAt = (index: number) => ["blocks", id, "content", index];
  const shape = shapeOf(block);

  /** An output that nobody has written by hand follows the slots. */
  const editPieces = (edited: string, pieces: Piece[]): void => {
    const output = plainOutput(id, pieces);
    edit(block.output === plainOutput(id, content) ? assign(edited, ["blocks", id], { output }) : edited);
  };
  /** Adds or removes a piece. */
  const setPiece = (index: number, piece?: Piece): void =>
    editPieces(set(text, pieceAt(index), piece), content.toSpliced(index, 1, ...(piece ? [piece] : [])));
  const addSlot = (): void =>
    setPiece(content.length, { type: "NUMBER", label: "number", id: freshSlotId(block, taken) } as Piece);
  /** Typing goes on while the server is being asked. */
  const latest = useRef({ content, setPiece });
  latest.current = { content, setPiece };
  const removeSlot = async (slot: number): Promise<void> => {
    const remove = (): void => {
      const index = latest.current.content.findIndex((piece) => piece.type !== "TEXT" && piece.id === slot);
      if (index >= 0) latest.current.setPiece(index);
    };
    const isSaved = takenSlots(taken, id)?.[slot] !== undefined;
    const holders = (isSaved && takenSlots(await fetchTakenIds(project, category), id)?.[slot]) || [];
    if (holders.length === 0) remove();
    else askToRemoveSlot(holders, remove);
  };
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
            {options(VALUE_TYPES)}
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
            write={(fields) =>
              editPieces(assign(text, pieceAt(index), fields), content.with(index, { ...piece, ...fields }))
            }
            actions={[
              index > 0 && { label: "Move up", run: () => move(index, index - 1) },
              index < content.length - 1 && { label: "Move down", run: () => move(index, index + 1) },
              {
                label: "Remove",
                danger: true,
                run: () => (piece.type === "TEXT" ? setPiece(index) : attempt(() => removeSlot(piece.id))),
              },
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
      <label className="line-up">
        <input type="checkbox" checked={block.more} onChange={() => write({ more: !block.more || undefined })} />
        It is rarely needed, so keep it behind “More”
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
