import { type ClipboardEvent, type KeyboardEvent, useEffect, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { Note, options, Select, VERBATIM } from "../ui/Form";
import { Icon } from "../ui/Icon";
import { messageOf } from "../ui/words";
import { guessShape, isBlank, overlay, readCell, SHAPES, type Shape, type Sheet, widthOf } from "./sheet";
import "./sheet.css";

/** More fields than this at once would make typing slow. */
const CELLS_ON_A_PAGE = 1000;
const MOST_ROWS_ON_A_PAGE = 100;

const loadReader = () => import("./pasted");

/** The cells of a list or a table, in a form. The form reads them as JSON, under the name `sheet`. */
export function SheetEditor({ initial }: { initial: Sheet }) {
  const [{ shape, cells }, setSheet] = useState(initial);
  const [isShapeChosen, setShapeChosen] = useState(false);
  const [wantedPage, setPage] = useState(0);
  const [trouble, setTrouble] = useState<string>();
  const table = useRef<HTMLTableElement>(null);
  // So that a paste works if the network goes meanwhile. A paste tries again, and tells of a failure.
  useEffect(() => void loadReader().catch(() => {}), []);

  // There is always an empty row to go on in, and an empty column where the shape can have more.
  const width = Math.max(widthOf(cells) + Number(shape === "records" || shape === "grid"), shape === "list" ? 1 : 2);
  const height = Math.max(cells.findLastIndex((row) => row.some((cell) => !isBlank(cell))) + 2, cells.length, 3);
  const perPage = Math.min(Math.ceil(CELLS_ON_A_PAGE / width), MOST_ROWS_ON_A_PAGE);
  const lastPage = Math.ceil(height / perPage) - 1;
  const page = Math.min(wantedPage, lastPage);
  const rows = [...Array(height).keys()].slice(page * perPage, (page + 1) * perPage);
  const columns = [...Array(width).keys()];
  const hasHeader = shape === "records";
  // As a script counts them.
  const numberOf = (y: number): number => (hasHeader ? y : y + 1);
  const labelOf = (y: number, x: number): string =>
    hasHeader && y === 0 ? `Name of column ${x + 1}` : `Row ${numberOf(y)}, column ${x + 1}`;

  const paste = async (event: ClipboardEvent, y: number, x: number): Promise<void> => {
    const text = event.clipboardData.getData("text/plain");
    if (!/[\t\r\n]/.test(text)) return;
    event.preventDefault();
    try {
      const pasted = overlay(cells, y, x, (await loadReader()).readPasted(text));
      setSheet({ shape: isShapeChosen || widthOf(cells) > 0 ? shape : guessShape(pasted), cells: pasted });
      setTrouble(undefined);
    } catch (error) {
      setTrouble(messageOf(error));
    }
  };
  const step = (event: KeyboardEvent, y: number, x: number): void => {
    const by = { ArrowUp: -1, ArrowDown: 1, Enter: event.shiftKey ? -1 : 1 }[event.key];
    if (!by || event.nativeEvent.isComposing) return;
    event.preventDefault();
    if (y + by < 0 || y + by >= height) return;
    flushSync(() => setPage(Math.floor((y + by) / perPage)));
    const next = table.current?.querySelector<HTMLInputElement>(`[data-cell="${y + by} ${x}"]`);
    next?.focus();
    next?.select();
  };

  return (
    <>
      <input type="hidden" name="sheet" value={JSON.stringify({ shape, cells })} />
      <Select
        label="It is"
        value={shape}
        onChange={({ target }) => {
          setShapeChosen(true);
          setSheet({ shape: target.value as Shape, cells });
        }}
      >
        {options(SHAPES)}
      </Select>
      <small>Type in the cells, or copy some in a spreadsheet and paste them here.</small>
      <div className="sheet">
        <table ref={table} aria-label="Cells">
          <tbody>
            {rows.map((y) => (
              <tr key={y} className={numberOf(y) === 0 ? "names" : undefined}>
                <th scope="row">{numberOf(y) || <span className="visually-hidden">Names</span>}</th>
                {columns.map((x) => {
                  const cell = cells[y]?.[x] ?? "";
                  return (
                    <td key={x}>
                      <input
                        aria-label={labelOf(y, x)}
                        data-cell={`${y} ${x}`}
                        className={!isBlank(cell) && typeof readCell(cell) === "number" ? "number" : undefined}
                        placeholder={
                          shape === "table" ? ["key", "value"][x] : numberOf(y) === 0 ? "new column" : undefined
                        }
                        value={cell}
                        autoComplete="off"
                        onChange={({ target }) => setSheet({ shape, cells: overlay(cells, y, x, [[target.value]]) })}
                        onPaste={(event) => paste(event, y, x)}
                        onKeyDown={(event) => step(event, y, x)}
                        {...VERBATIM}
                      />
                    </td>
                  );
                })}
                <td className="row-actions">
                  {numberOf(y) > 0 && (
                    <>
                      <button
                        type="button"
                        className="button quiet square"
                        aria-label={`Insert a row above row ${numberOf(y)}`}
                        onClick={() => setSheet({ shape, cells: cells.toSpliced(y, 0, []) })}
                      >
                        <Icon name="plus" />
                      </button>
                      <button
                        type="button"
                        className="button quiet square"
                        aria-label={`Remove row ${numberOf(y)}`}
                        onClick={() => setSheet({ shape, cells: cells.toSpliced(y, 1) })}
                      >
                        <Icon name="close" />
                      </button>
                    </>
                  )}
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <div className="line-up">
        <button type="button" className="button" onClick={() => setSheet({ shape, cells: [] })}>
          Empty all cells
        </button>
        {lastPage > 0 && (
          <>
            <button
              type="button"
              className="button"
              aria-disabled={page === 0}
              onClick={() => setPage(Math.max(page - 1, 0))}
            >
              Earlier rows
            </button>
            <button
              type="button"
              className="button"
              aria-disabled={page === lastPage}
              onClick={() => setPage(page + 1)}
            >
              Later rows
            </button>
          </>
        )}
      </div>
      {trouble && <Note tone="error">{trouble}</Note>}
    </>
  );
}
