import type { Row } from "./file";
import type { Definition, Slot } from "./registry";

/** The placement test. It must agree with the compiler's: tests/vectors/placement.json holds the two together. */
export function fitsRow(block: Definition, row: Row): boolean {
  const { section, position } = block.placement_restrictions;
  if (position === "INNER" || (block.event && row === "then")) return false;
  return !section || section === (row === "when" ? "CONDITION" : "ACTION");
}

/** For a slot that holds a row: whether the block may be one of that row. */
export function fitsSlot(block: Definition, { type }: Slot): boolean {
  if (type === "ACTIONS") return fitsRow(block, "then");
  if (type === "CODE" || type === "NAME") return false;
  if (!block.argument || block.event || block.placement_restrictions.position === "OUTER") return false;
  return block.returns === "ANY" || ["ANY", "STRING", "VALUES", block.returns].includes(type);
}
