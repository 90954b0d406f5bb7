import type { Row } from "./file";
import type { Definition, Slot } from "./registry";

/** The placement test. It must agree with the compiler's: tests/vectors/placement.json holds the two together. */
export function fitsRow(block: Definition, row: Row): boolean {
  const { section, position } = block.placement_restrictions;
  if (position === "INNER" || (block.event && row === "then")) return false;
  return !section || section === (row === "when" ? "CONDITION" : "ACTION");
}

export function fitsSlot(block: Definition, slot: Slot): boolean {
  if (slot.type === "CODE" || !block.argument || block.event || block.placement_restrictions.position === "OUTER")
    return false;
  return block.returns === "ANY" || slot.type === "ANY" || slot.type === "STRING" || block.returns === slot.type;
}
