import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { Card } from "../../ui/Card";
import { Icon } from "../../ui/Icon";
import { Empty, Loaded } from "../../ui/states";
import { showTime } from "../../ui/words";
import { assignmentsQuery, type Class } from "../queries";
import { JoinCode } from "./JoinCode";
import { askForAssignment } from "./NewAssignment";

/** A class's assignments, as its teachers see them. */
export function Assignments({ group }: { group: Class }) {
  const add = group.archived_at === null && (
    <button type="button" className="button primary" onClick={() => askForAssignment(group.id)}>
      <Icon name="plus" /> New assignment
    </button>
  );
  return (
    <div className="with-aside">
      <Card title="Assignments" action={add}>
        <Loaded query={useQuery(assignmentsQuery(group.id))}>
          {(entries) =>
            entries.length === 0 ? (
              <Empty title="No assignments yet">
                <p>Set the ready lesson, or start from one of your own projects.</p>
              </Empty>
            ) : (
              <ul className="rows assignments">
                {entries.map(({ id, name, due_at, hidden, started, handed_in, returned }) => (
                  <li key={id}>
                    <span className="wide">
                      <Link href={`/assignments/${id}`}>{name}</Link>
                      {due_at !== null && <small>Due {showTime(due_at)}</small>}
                    </span>
                    {hidden ? (
                      <span className="badge hint">Hidden from students</span>
                    ) : (
                      <>
                        <span className="badge">{started} started</span>
                        <span className="badge accent">{handed_in} handed in</span>
                        <span className="badge good">{returned} returned</span>
                      </>
                    )}
                  </li>
                ))}
              </ul>
            )
          }
        </Loaded>
      </Card>
      <JoinCode group={group} />
    </div>
  );
}
