import { Fragment, type ReactNode, useState } from "react";
import type { Schemas } from "../api/client";
import { Face } from "../ui/Faces";
import { count, showDate, showTime } from "../ui/words";
import type { Sitting } from "./queries";
import { nameOfAuthor, showPeriod } from "./words";

/** The steps from version `first - 1` to version `last`. */
export type Span = Pick<Sitting, "first" | "last">;

const MOST_AUTHORS = 5;

interface Props {
  sittings: Sitting[];
  named: Schemas["NamedVersion"][];
  /** The version that is shown. */
  position: number;
  onChoose(span: Span): void;
  onMore?(): void;
}

export function Timeline({ sittings, named, position, onChoose, onMore }: Props) {
  const [wantsNamed, setWantsNamed] = useState(false);
  const onlyNamed = wantsNamed && named.length > 0;
  const entry = (span: Span, isCurrent: boolean, content: ReactNode) => (
    <button type="button" aria-current={isCurrent || undefined} onClick={() => onChoose(span)}>
      {content}
    </button>
  );

  const drawSitting = (sitting: Sitting, index: number) => {
    const { first, last, started_at, ended_at, authors } = sitting;
    const [day, newer] = [showDate(ended_at), sittings[index - 1]];
    const name = named.find((version) => version.position === last)?.name;
    return (
      <Fragment key={first}>
        {(!newer || showDate(newer.ended_at) !== day) && <li className="day">{day}</li>}
        <li>
          {entry(
            sitting,
            first <= position && position <= last,
            <>
              {name && <b className="version-name">{name}</b>}
              <b>
                {showPeriod(started_at, ended_at)} {index === 0 && <span className="badge">Now</span>}
              </b>
              {first === 1 && <small>The script was created</small>}
              <Authors authors={authors} />
            </>,
          )}
        </li>
      </Fragment>
    );
  };

  const drawNamed = ({ position: last, name, at, author }: Props["named"][number], index: number) => (
    <li key={last}>
      {entry(
        { first: (named[index + 1]?.position ?? 0) + 1, last },
        position === last,
        <>
          <b className="version-name">{name}</b>
          <small>{showTime(at)}</small>
          <small>Named by {author ?? "a former user"}</small>
        </>,
      )}
    </li>
  );

  return (
    <nav className="timeline" aria-label="Timeline">
      {named.length > 0 && (
        <label>
          <input type="checkbox" checked={onlyNamed} onChange={({ target }) => setWantsNamed(target.checked)} /> Only
          named versions
        </label>
      )}
      <ol>{onlyNamed ? named.map(drawNamed) : sittings.map(drawSitting)}</ol>
      {onMore && !onlyNamed && (
        <button type="button" className="button quiet" onClick={onMore}>
          Show older
        </button>
      )}
    </nav>
  );
}

function Authors({ authors }: Pick<Sitting, "authors">) {
  return (
    <>
      {authors.slice(0, MOST_AUTHORS).map(({ person, edits }, index) => (
        <span className="author" key={person?.id ?? index}>
          {person ? <Face person={person} /> : <span className="face" />}
          <span>{nameOfAuthor(person)}</span> <small>{count(edits, "edit")}</small>
        </span>
      ))}
      {authors.length > MOST_AUTHORS && <small>and {count(authors.length - MOST_AUTHORS, "other")}</small>}
    </>
  );
}
