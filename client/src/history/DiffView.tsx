import type { Schemas } from "../api/client";
import { Empty } from "../ui/states";
import { count } from "../ui/words";
import { Lines } from "./Lines";
import { Sign } from "./Marked";
import { type Credits, WAYS, type Way, waysOf } from "./words";

type Diff = Schemas["Diff"];

/** "2 added, 1 moved", which is also the key to the signs. */
export function Totals({ diff }: { diff: Diff }) {
  const ways = Object.values(diff.marks).flatMap(waysOf);
  return (
    <p className="totals">
      {(Object.keys(WAYS) as Way[]).map((way) => {
        const total = ways.filter((other) => other === way).length;
        return (
          total > 0 && (
            <span key={way}>
              <Sign way={way} /> {total.toLocaleString()} {way}{" "}
            </span>
          )
        );
      })}
      {ways.length === 0 && "No difference in the blocks"}
    </p>
  );
}

interface Props {
  diff: Diff;
  credits?: Credits;
  onShowWhole(): void;
}

export function DiffView({ diff: { lines, marks, hidden }, credits, onShowWhole }: Props) {
  return (
    <>
      <Lines lines={lines} marks={marks} credits={credits} />
      {hidden > 0 && (
        <button type="button" className="button quiet show-more" onClick={onShowWhole}>
          Show {count(hidden, "unchanged sentence")} too
        </button>
      )}
      {lines.length + hidden === 0 && <Empty title="The script is empty here" />}
    </>
  );
}
