import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "wouter";
import { $api, api, bodyOf, type Schemas, statusOf } from "../../api/client";
import { Playing, RunTools } from "../../stage/play/Player";
import { UnusableNotes } from "../../stage/play/UnusableNotes";
import { useRemoteRun } from "../../stage/play/useRun";
import { Cover } from "../../ui/Cover";
import { Dialog } from "../../ui/Dialog";
import { Empty, Loaded } from "../../ui/states";
import { attempt } from "../../ui/toast";
import { type Assignment, type Class, changeAssignment, inAssignment } from "../queries";

type Exhibit = Schemas["Exhibit"];

export default function Gallery({ assignment: { id, gallery }, group }: { assignment: Assignment; group: Class }) {
  const query = useQuery(
    $api.queryOptions("get", "/assignments/{assignment}/gallery", inAssignment(id), { refetchInterval: 5_000 }),
  );
  const [playing, setPlaying] = useState<Exhibit>();
  const teaches = group.role === "teacher";
  const play = async (exhibit: Exhibit): Promise<void> => {
    // The server lets a student in once they have a copy of their own.
    if (!teaches) await bodyOf(api.POST("/assignments/{assignment}/start", inAssignment(id)));
    setPlaying(exhibit);
  };
  if (statusOf(query.error) === 403)
    return (
      <Empty title="The gallery is closed">
        <Link href={`/classes/${group.id}`} className="button">
          Back to the class
        </Link>
      </Empty>
    );
  return (
    <>
      {teaches && (
        <div className="line-up">
          <p className="wide muted">
            {gallery
              ? "Students can play one another’s games, but not see the scripts."
              : "Only teachers can see the gallery now."}
          </p>
          <button
            type="button"
            className={gallery ? "button" : "button primary"}
            onClick={() => attempt(() => changeAssignment(id, { gallery: !gallery }))}
          >
            {gallery ? "Close the gallery" : "Open the gallery to students"}
          </button>
        </div>
      )}
      <Loaded query={query}>
        {(exhibits) =>
          exhibits.length === 0 ? (
            <Empty title="Nobody has started yet" />
          ) : (
            <ul className="project-cards">
              {exhibits.map((exhibit) => (
                <li key={exhibit.game} className="card">
                  <Cover seed={exhibit.game} />
                  <div className="line-up">
                    <h2 className="wide">{exhibit.makers.join(", ")}</h2>
                    <button
                      type="button"
                      className="button primary"
                      aria-label={`Play the game of ${exhibit.makers.join(", ")}`}
                      onClick={() => attempt(() => play(exhibit))}
                    >
                      Play
                    </button>
                  </div>
                </li>
              ))}
            </ul>
          )
        }
      </Loaded>
      {playing && (
        <Dialog title={`By ${playing.makers.join(", ")}`} onClose={() => setPlaying(undefined)}>
          <Game base={`/api/v1/assignments/${id}/gallery/${playing.game}`} />
        </Dialog>
      )}
    </>
  );
}

function Game({ base }: { base: string }) {
  const run = useRemoteRun({ base });
  return (
    <div className="exhibit">
      {run && <UnusableNotes run={run} />}
      <Playing run={run} />
      <div className="line-up">{run && <RunTools run={run} />}</div>
    </div>
  );
}
