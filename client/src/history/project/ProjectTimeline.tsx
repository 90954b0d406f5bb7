import { Fragment } from "react";
import { Link } from "wouter";
import { useProject } from "../../api/project";
import { ActionButton } from "../../ui/ActionButton";
import { Deleted } from "../../ui/Deleted";
import { Face } from "../../ui/Faces";
import { count, showDate, showTime } from "../../ui/words";
import { Sign } from "../Marked";
import { distinct, showPeriod } from "../words";
import { restoreEarlierFile, undoVersion } from "./actions";
import { historyPath, useAddress } from "./address";
import { headlineOf, isOneStep, undoneIn } from "./entries";
import { ACTIONS, byKind, nounOf, wayOf } from "./items";
import type { Entry, Page } from "./queries";

const MOST_CHANGES = 6;

interface Props {
  page: Page;
  showOlder(before: number): Promise<void>;
}

export function ProjectTimeline({ page: { entries, before, earlier_files }, showOlder }: Props) {
  const { id, canEdit } = useProject();
  const { item, version = Number.POSITIVE_INFINITY, view } = useAddress();
  const tab = view === "deleted" ? undefined : view;
  const chosen = view === "deleted" ? undefined : entries.find(({ first }) => first <= version);
  const undone = undoneIn(entries);

  const draw = (entry: Entry, index: number) => {
    const { first, last, started_at, ended_at, releases } = entry;
    const [day, newer, headline] = [showDate(ended_at), entries[index - 1], headlineOf(entry)];
    return (
      <Fragment key={first}>
        {(!newer || showDate(newer.ended_at) !== day) && <li className="day">{day}</li>}
        <li className="entry">
          <Link href={historyPath(id, { item, version: last, view: tab })} aria-current={entry === chosen || undefined}>
            <span className="when">
              <b>{showPeriod(started_at, ended_at)}</b> <small>Version {last.toLocaleString()}</small>{" "}
              {index === 0 && <span className="badge">Now</span>}{" "}
              {undone.has(last) && <span className="badge">Undone</span>}{" "}
              {releases.map((release) => (
                <span key={release} className="badge accent">
                  Release {release}
                </span>
              ))}
            </span>{" "}
            {headline && <b className="version-name">{headline}</b>} {first > 1 && <Changes entry={entry} />}
          </Link>
          {canEdit && isOneStep(entry) && !undone.has(last) && (
            <ActionButton aria-label={`Undo version ${last.toLocaleString()}`} run={() => undoVersion(id, last, item)}>
              Undo
            </ActionButton>
          )}
        </li>
      </Fragment>
    );
  };

  return (
    <nav className="timeline" aria-label="Timeline">
      <ol>{entries.map(draw)}</ol>
      {before != null && (
        <ActionButton className="button quiet" run={() => showOlder(before)}>
          Show older
        </ActionButton>
      )}
      {canEdit && (
        <Deleted
          title="Files from before History began"
          items={earlier_files.map(({ id, path, replaced_at }) => ({ id, name: path, deleted_at: replaced_at }))}
          restore={(file) => restoreEarlierFile(id, file)}
          when={(time) => `Until ${showTime(time)}`}
        />
      )}
    </nav>
  );
}

/** Who changed what. Everyone is named, though only the first few changes are. */
function Changes({ entry: { changes, more } }: { entry: Entry }) {
  const authors = distinct(changes.map(({ author }) => author));
  const each = Math.ceil(MOST_CHANGES / authors.length);
  const shares = authors.map((person) => ({
    person,
    shown: byKind(changes.filter(({ author }) => author?.id === person?.id)).slice(0, each),
  }));
  const left = changes.length + more - shares.reduce((sum, { shown }) => sum + shown.length, 0);
  return (
    <>
      {shares.map(({ person, shown }) => (
        <Fragment key={person?.id ?? ""}>
          <span className="author">
            {person ? <Face person={person} /> : <span className="face" />} {person?.name ?? "Someone"}
          </span>{" "}
          {shown.map(({ item, name, action }) => (
            <span className="change" key={item + action}>
              <Sign way={wayOf(action)} />
              <span className="visually-hidden">{ACTIONS[action]} </span>
              <span className="change-name">{name}</span> <small>{nounOf(item)}</small>{" "}
            </span>
          ))}
        </Fragment>
      ))}
      {left > 0 && <small className="change">{count(left, "more change")}</small>}
    </>
  );
}
