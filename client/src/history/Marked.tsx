import type { ReactNode } from "react";
import { colorsOf } from "../editor/view/colors";
import { blockClass, face, Preview, Still, StillRow } from "../editor/view/Preview";
import type { Catalog } from "../model/catalog";
import { type BlockItem, heldBy, kindOf } from "../model/file";
import { isInput, SHORT } from "../model/node";
import { holdsRow, type Slot, slotName } from "../model/registry";
import { heldBefore, type Marks, WAYS, type Way, waysOf } from "./words";

/** `number` ties a mark on a picture to the words about it. */
export const Sign = ({ way, number }: { way: Way; number?: number }) => (
  <span className={`sign ${way}`} data-sign={`${WAYS[way].sign} ${number ?? ""}`} aria-hidden="true" />
);

/** A picture of a block, with what happened to it and to all that it holds. */
export function Marked({ catalog, marks, block }: { catalog: Catalog; marks: Marks; block: BlockItem }) {
  const kind = kindOf(block);
  const type = catalog.type(kind);
  const mark = marks[block.uid ?? ""];
  const drawSlot = (slot: Slot): ReactNode => {
    if (holdsRow(slot)) {
      const draw = (inner: BlockItem): ReactNode => <Marked catalog={catalog} marks={marks} block={inner} />;
      return <StillRow key={slotName(slot)} slot={slot} block={block} draw={draw} />;
    }
    const [was, now] = [heldBefore(mark, String(slot.id)), block.inputs?.[slot.id]];
    const draw = (input: typeof now): ReactNode =>
      typeof input === "object" ? (
        <Marked catalog={catalog} marks={marks} block={input} />
      ) : (
        <Still catalog={catalog} slot={slot} value={input} />
      );
    return (
      <span className="slot" key={slot.id}>
        {was !== undefined && <del>{draw(was ?? undefined)}</del>}
        {draw(now)}
      </span>
    );
  };
  const wasShown = (field: string): boolean =>
    isInput(field) && ![mark?.was[field], block.inputs?.[field]].includes(SHORT);
  const held = [...new Set([...heldBy(block), ...Object.keys(mark?.was ?? {}).filter(wasShown)])];
  const picture =
    mark?.fate === "removed" ? (
      <Preview catalog={catalog} block={block} />
    ) : (
      <span className={blockClass(type)} style={colorsOf(type?.category)}>
        {face(catalog, kind, held, drawSlot)}
      </span>
    );
  const ways = waysOf(mark);
  if (ways.length === 0) return picture;
  return (
    <span className={`marked ${ways[0]}`}>
      {ways.map((way) => (
        <Sign key={way} way={way} />
      ))}
      {picture}
    </span>
  );
}
