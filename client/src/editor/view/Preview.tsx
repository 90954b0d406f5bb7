import { Fragment, type ReactNode } from "react";
import type { BlockType, Catalog } from "../../model/catalog";
import { type BlockItem, heldBy, kindOf } from "../../model/file";
import type { Scalar } from "../../model/node";
import { DECIMAL_MARK, showValue } from "../../model/numbers";
import { holdsRow, isSlot, type Piece, type Slot, slotName } from "../../model/registry";
import { sayInput } from "../../model/speech";
import { colorsOf } from "./colors";
import "../style/block.css";
import "../style/mouth.css";

/** A block's shape tells what it is, as well as its colour: values are round, and events carry a bolt. */
export function blockClass(type: BlockType | undefined): string {
  if (!type) return "block unknown";
  return `block${type.event ? " event" : ""}${type.argument && type.returns !== "BOOLEAN" ? " round" : ""}`;
}

/** A mouth is a row of actions, which its block wraps around. */
const isMouth = (piece: Piece): boolean => piece.type === "ACTIONS";

export const hasMouth = (catalog: Catalog, kind: string, held: string[]): boolean =>
  catalog.pieces(kind, held).some(isMouth);

export const rowClass = (slot: Slot): string => (isMouth(slot) ? "mouth" : "values");

/** A block's labels, with each slot and row drawn by the caller. Mouths divide the rest into lines. */
export function face(
  catalog: Catalog,
  kind: string,
  held: string[],
  drawSlot: (slot: Slot) => ReactNode,
  pin?: ReactNode,
): ReactNode {
  const pieces = catalog.pieces(kind, held);
  const draw = (piece: Piece): ReactNode =>
    isSlot(piece) ? (
      drawSlot(piece)
    ) : (
      <span className="label" key={`label${pieces.indexOf(piece)}`}>
        {piece.text}
      </span>
    );
  const mouths = pieces.filter(isMouth).map((mouth) => pieces.indexOf(mouth));
  if (mouths.length === 0) {
    return (
      <>
        {pieces.map(draw)}
        {pin}
      </>
    );
  }
  return [-1, ...mouths].map((above, line) => (
    <Fragment key={above}>
      {pieces[above] && draw(pieces[above])}
      <span className="line">
        {pieces.slice(above + 1, mouths[line]).map(draw)}
        {line === 0 && pin}
      </span>
    </Fragment>
  ));
}

interface Appearance {
  widget: "field" | "choice" | "toggle";
  text: string;
  /** Shown faintly in an empty field. */
  placeholder: string;
  /** The project has no such entry, or none is chosen. */
  missing?: boolean;
}

/** How a slot shows a value. A value that makes no sense there is shown as it is, and never swapped. */
export function appearance(catalog: Catalog, slot: Slot, stored: Scalar | undefined): Appearance {
  const value = stored ?? catalog.fallback(slot);
  const choices = catalog.choices(slot);
  const widget = choices ? "choice" : slot.type === "BOOLEAN" ? "toggle" : "field";
  if (typeof value === "object") return { widget, text: "", placeholder: sayInput(catalog, slot, value) };
  const chosen = choices?.find((choice) => choice.id === value);
  return {
    widget,
    text: chosen?.name ?? showValue(value ?? "", DECIMAL_MARK),
    placeholder: slot.label,
    missing: choices ? !chosen : widget === "toggle" && typeof value !== "boolean",
  };
}

/** A picture of a slot's value. */
export function Still({ catalog, slot, value }: { catalog: Catalog; slot: Slot; value: Scalar | undefined }) {
  const { widget, text, placeholder } = appearance(catalog, slot, value);
  return (
    <span className={`${widget} still${text ? "" : " blank"}${text === "true" ? " on" : ""}`}>
      {text || placeholder}
    </span>
  );
}

/** A picture of one of a block's rows. */
export function StillRow({ slot, block, draw }: { slot: Slot; block: BlockItem; draw(block: BlockItem): ReactNode }) {
  const blocks = block.rows?.[slot.id]?.map((inner, index) => (
    <Fragment key={inner.uid ?? index}>{draw(inner)}</Fragment>
  ));
  return <span className={`${rowClass(slot)} pictured`}>{blocks}</span>;
}

/** A picture of a block, which does nothing. */
export function Preview({ catalog, block }: { catalog: Catalog; block: BlockItem }) {
  const kind = kindOf(block);
  const type = catalog.type(kind);
  const drawSlot = (slot: Slot): ReactNode => {
    if (holdsRow(slot)) {
      const draw = (inner: BlockItem): ReactNode => <Preview catalog={catalog} block={inner} />;
      return <StillRow key={slotName(slot)} slot={slot} block={block} draw={draw} />;
    }
    const input = block.inputs?.[slot.id];
    if (typeof input === "object") {
      return (
        <span className="slot" key={slot.id}>
          <Preview catalog={catalog} block={input} />
        </span>
      );
    }
    return <Still catalog={catalog} slot={slot} value={input} key={slot.id} />;
  };
  return (
    <span className={blockClass(type)} style={colorsOf(type?.category)}>
      {face(catalog, kind, heldBy(block), drawSlot)}
    </span>
  );
}
