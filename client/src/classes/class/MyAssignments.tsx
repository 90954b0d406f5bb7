import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { navigate } from "wouter/use-browser-location";
import { $api, api, bodyOf, type Schemas } from "../../api/client";
import { scriptPath } from "../../api/project";
import { Empty, Loaded } from "../../ui/states";
import { attempt } from "../../ui/toast";
import { showTime } from "../../ui/words";
import { assignmentsQuery, inAssignment } from "../queries";
import { Status } from "../Status";
import { Feedback } from "../task/Feedback";

type Entry = Schemas["AssignmentEntry"];

async function openOwnCopy(assignment: string): Promise<void> {
  const { project, script } = await bodyOf(api.POST("/assignments/{assignment}/start", inAssignment(assignment)));
  navigate(script ? scriptPath(project, script) : `/projects/${project}`);
}

const statusOf = ({ returned, handed_in, started }: Entry): Schemas["WorkStatus"] =>
  returned ? "returned" : handed_in ? "handed_in" : started ? "working" : "not_started";

/** A class's assignments, as one of its students sees them. */
export const MyAssignments = ({ id }: { id: string }) => (
  <Loaded query={useQuery(assignmentsQuery(id))}>
    {(entries) =>
      entries.length === 0 ? (
        <Empty title="Nothing to do yet">
          <p>Your teacher’s first assignment will appear here.</p>
        </Empty>
      ) : (
        <ul className="rows assignments">
          {entries.map((entry) => (
            <Row key={entry.id} entry={entry} />
          ))}
        </ul>
      )
    }
  </Loaded>
);

function Row({ entry }: { entry: Entry }) {
  const { id, name, due_at, started, returned, gallery } = entry;
  const work = $api.useQuery("get", "/assignments/{assignment}/work", inAssignment(id), { enabled: returned > 0 });
  return (
    <li>
      <span className="wide">
        <b>{name}</b>
        {due_at !== null && <small>Due {showTime(due_at)}</small>}
      </span>
      <Status status={statusOf(entry)} />
      {gallery && (
        <Link href={`/assignments/${id}/gallery`} className="button" aria-label={`Gallery of ${name}`}>
          Gallery
        </Link>
      )}
      <button
        type="button"
        className={started ? "button" : "button primary"}
        aria-label={`${started ? "Open" : "Start"} ${name}`}
        onClick={() => attempt(() => openOwnCopy(id))}
      >
        {started ? "Open" : "Start"}
      </button>
      {work.data && <Feedback work={work.data} />}
    </li>
  );
}
