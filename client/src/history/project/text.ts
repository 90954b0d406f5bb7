import { parse } from "jsonc-parser";
import { diffComm } from "node-diff3";
import type { Remark } from "../words";

export interface Line {
  text: string;
  way?: "added" | "removed";
  /** In the newer text, or for a removed line in the older. */
  number: number;
}

/** How many unchanged lines show on each side of a change. */
const CONTEXT = 3;

const linesOf = (text: string): string[] => (text === "" ? [] : text.replace(/\r?\n$/, "").split(/\r?\n/));

/** The newer text, with what was removed back where it stood. */
export function diffLines(before: string, after: string): Line[] {
  const lines: Line[] = [];
  let [old, now] = [0, 0];
  for (const { common = [], buffer1 = [], buffer2 = [] } of diffComm(linesOf(before), linesOf(after))) {
    for (const text of common) lines.push({ text, number: ++now });
    old += common.length;
    for (const text of buffer1) lines.push({ text, way: "removed", number: ++old });
    for (const text of buffer2) lines.push({ text, way: "added", number: ++now });
  }
  return lines;
}

/** The changed lines and their neighbours. `null` stands for each run that is left out. */
export function nearChanges(lines: Line[]): (Line | null)[] {
  const isNear = (at: number): boolean =>
    lines.slice(Math.max(0, at - CONTEXT), at + CONTEXT + 1).some(({ way }) => way);
  return lines.flatMap((line, at) => (isNear(at) ? [line] : at === 0 || isNear(at - 1) ? [null] : []));
}

function blocksOf(file: string): Map<string, { name?: string }> {
  return new Map(Object.entries(parse(file)?.blocks ?? {}));
}

/** Which blocks differ between two versions of a category's file. */
export function remarksOnBlocks(before: string, after: string): Remark[] {
  const [old, now] = [blocksOf(before), blocksOf(after)];
  return [...new Map([...old, ...now])].flatMap(([id, block]): Remark[] => {
    const name = block.name || id;
    if (!old.has(id)) return [{ way: "added", text: `The block “${name}” was added.` }];
    if (!now.has(id)) return [{ way: "removed", text: `The block “${name}” was removed.` }];
    const isSame = JSON.stringify(old.get(id)) === JSON.stringify(block);
    return isSame ? [] : [{ way: "changed", text: `The block “${name}” was changed.` }];
  });
}
