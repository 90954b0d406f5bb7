import type { ReactNode } from "react";
import type { BlockType, Catalog } from "../../model/catalog";
import { type BlockItem, kindOf } from "../../model/file";
import type { Scalar } from "../../model/node";
import { DECIMAL_MARK, showValue } from "../../model/numbers";
import { isSlot, type Slot } from "../../model/registry";
import { sayInput } from "../../model/speech";
import { colorsOf } from "./colors";
import "../style/block.css";

/** A block's shape tells what it is, as well as its colour: values are round, and events carry a bolt. */
export function blockClass(type: BlockType | undefined): string {
  if (!type) return "block unknown";
  return `block${type.event ? " event" : ""}${type.argument && type.returns !== "BOOLEAN" ? " round" : ""}`;
}

/** A block's labels, with each slot drawn by the caller. */
export function face(catalog: Catalog, kind: string, inputs: string[], drawSlot: (slot: Slot) => ReactNode): ReactNode {
  return catalog.pieces(kind, inputs).map((piece, index) =>
    isSlot(piece) ? (
      drawSlot(piece)
    ) : (
      // biome-ignore lint/suspicious/noArrayIndexKey: labels have no id, and never move
      <span className="label" key={`label${index}`}>
        {piece.text}
      </span>
    ),
  );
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

/** A picture of a block, which does nothing. */
export function Preview({ catalog, block }: { catalog: Catalog; block: BlockItem }) {
  const kind = kindOf(block);
  const type = catalog.type(kind);
  const drawSlot = (slot: Slot): ReactNode => {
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
      {face(catalog, kind, Object.keys(block.inputs ?? {}), drawSlot)}
    </span>
  );
}
