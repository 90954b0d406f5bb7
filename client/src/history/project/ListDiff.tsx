import { Some } from "../../ui/Some";
import { Sign } from "../Marked";
import type { Way } from "../words";
import type { Comparison, Pair } from "./queries";
import { Sides } from "./Sides";

/** The entries of a list, before and after. */
export function ListDiff({ comparison: { before, after }, pair }: { comparison: Comparison<"list">; pair: Pair }) {
  const [old, now] = [before, after].map((list) => new Map(list.map(({ id, name }) => [id, name])));
  const wayOf = (id: string): Way | undefined => {
    if (!old?.has(id)) return "added";
    if (!now?.has(id)) return "removed";
    return old.get(id) === now.get(id) ? undefined : "changed";
  };
  return (
    <Sides pair={pair} before={before.length > 0 ? before : null} after={after.length > 0 ? after : null}>
      {(entries) => (
        <Some items={entries} first={20} className="rows">
          {({ id, name, kind }) => {
            const way = wayOf(id);
            return (
              <li key={id}>
                {way && <Sign way={way} />} <b className="wide">{name}</b>{" "}
                {kind && <span className="badge">{kind}</span>}
              </li>
            );
          }}
        </Some>
      )}
    </Sides>
  );
}
