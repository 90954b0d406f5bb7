import { Some } from "../ui/Some";
import { listed } from "../ui/words";
import { Sign } from "./Marked";
import { nameOfAuthor, type Remark } from "./words";
import "./diff.css";

/** Changes told in words, each with its sign and its authors. */
export function Remarks({ remarks, first = 6 }: { remarks: Remark[]; first?: number }) {
  if (remarks.length === 0) return null;
  return (
    <Some items={remarks} first={first} className="remarks">
      {({ way, text, authors = [], number }, index) => (
        <li key={index}>
          <Sign way={way} number={number} />
          <span>
            {text}
            {authors.length > 0 && <b> · {listed(authors.map(nameOfAuthor))}</b>}
          </span>
        </li>
      )}
    </Some>
  );
}
