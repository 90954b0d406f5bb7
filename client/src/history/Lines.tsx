import { useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import type { Schemas } from "../api/client";
import { useProject } from "../api/project";
import { registryQuery } from "../api/queries";
import { indented, shortNumber } from "../editor/view/nesting";
import { Catalog } from "../model/catalog";
import { type Item, isBlockItem, ROWS, type SentenceItem } from "../model/file";
import { say } from "../model/speech";
import { Some } from "../ui/Some";
import { Marked, Sign } from "./Marked";
import { Remarks } from "./Remarks";
import { type Credits, type Marks, remarksOn, waysOf } from "./words";
import "../editor/style/sentence.css";
import "./diff.css";

type Line = Schemas["DiffLine"];

const NO_MARKS: Marks = {};

interface Props {
  lines: Line[];
  marks?: Marks;
  credits?: Credits;
}

/** Sentences drawn as the editor draws them, with their changes marked and told in words. */
export function Lines({ lines, marks = NO_MARKS, credits = {} }: Props) {
  const { id, data } = useProject();
  const registry = useQuery(registryQuery(id)).data;
  const catalog = useMemo(() => registry && new Catalog(registry, data), [registry, data]);
  if (!catalog) return null;

  const draw = ({ item: drawn, number, depth, loose, differs }: Line) => {
    const item = drawn as Item;
    const way = isBlockItem(item) ? undefined : waysOf(marks[item.uid ?? ""])[0];
    const isOff = !isBlockItem(item) && item.disabled;
    return (
      <li
        key={item.uid}
        className={["sentence", way, depth > 0 && "nested", isOff && "off"].filter(Boolean).join(" ")}
        style={indented(depth)}
        data-differs={differs || undefined}
      >
        <div className="gutter">
          <span className="handle">{shortNumber(number)}</span>
          {way && <Sign way={way} />}
        </div>
        <div className="card">
          <div className="heading">
            {loose && depth === 0 && <span className="badge">Loose</span>}
            {!isBlockItem(item) && <Heading sentence={item} />}
          </div>
          <div role="img" aria-label={say(catalog, item)}>
            <Rows catalog={catalog} marks={way === "removed" ? NO_MARKS : marks} item={item} />
          </div>
          {differs && <Remarks remarks={remarksOn(catalog, marks, credits, item)} />}
        </div>
      </li>
    );
  };
  return (
    <Some items={lines} className="diff">
      {draw}
    </Some>
  );
}

function Heading({ sentence }: { sentence: SentenceItem }) {
  const { otherwise, name, page, disabled, note } = sentence;
  return (
    <>
      {otherwise && <span className="badge accent">Otherwise</span>}
      {name && <span className="name">{name}</span>}
      {page && <span className="badge">Page: {page}</span>}
      {disabled && <span className="badge">Turned off</span>}
      {note && <span className="note">{note}</span>}
    </>
  );
}

function Rows({ catalog, marks, item }: { catalog: Catalog; marks: Marks; item: Item }) {
  const rows = isBlockItem(item) ? [["", [item]] as const] : ROWS.map((row) => [row, item[row] ?? []] as const);
  return rows.map(([row, blocks]) => (
    <div className="row" data-row={row} key={row}>
      <span className="row-name">{row.toUpperCase()}</span>
      <div className="strip">
        {blocks.map((block) => (
          <Marked key={block.uid} catalog={catalog} marks={marks} block={block} />
        ))}
        {blocks.length === 0 && <span className="empty-row">{row === "when" ? "always" : "nothing"}</span>}
      </div>
    </div>
  ));
}
