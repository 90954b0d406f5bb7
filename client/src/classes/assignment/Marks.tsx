import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, bodyOf } from "../../api/client";
import { useDraftNames } from "../../local/drafts";
import { DECIMAL_MARK } from "../../model/numbers";
import { Card } from "../../ui/Card";
import { Dialog } from "../../ui/Dialog";
import { download } from "../../ui/files";
import { Icon } from "../../ui/Icon";
import { Loaded } from "../../ui/states";
import { attempt } from "../../ui/toast";
import { showTime } from "../../ui/words";
import { type Assignment, namesOf, type Tile, wallQuery } from "../queries";
import { Progress, Status } from "../Status";
import { MarkForm } from "../task/MarkForm";
import { visit } from "../task/visiting";

async function downloadResults({ id, name }: Assignment): Promise<void> {
  // Where numbers have a decimal comma, spreadsheets split columns at semicolons.
  const params = { path: { assignment: id }, query: { semicolons: DECIMAL_MARK === "," } };
  download(`${name}.csv`, await bodyOf(api.GET("/assignments/{assignment}/results.csv", { params, parseAs: "blob" })));
}

export function Marks({ assignment }: { assignment: Assignment }) {
  const [marking, setMarking] = useState<Tile>();
  const action = (
    <button type="button" className="button primary" onClick={() => attempt(() => downloadResults(assignment))}>
      <Icon name="download" /> Download results
    </button>
  );
  const query = useQuery(wallQuery(assignment.id, 3));
  const unsent = useDraftNames(`${assignment.id}/mark/`);
  const checks = query.data?.checks ?? [];
  const row = (tile: Tile) => {
    const [last] = tile.hand_ins;
    return (
      <tr key={tile.members[0]?.id}>
        <th scope="row">{namesOf(tile)}</th>
        <td>
          <Status status={tile.status} />
        </td>
        <td>
          {last && showTime(last.at)} {last?.late && <span className="badge hint">Late</span>}
        </td>
        {checks.length > 0 && <td>{tile.project && <Progress passed={tile.assessed} names={checks} />}</td>}
        <td className="mark" title={tile.feedback}>
          <b>{tile.mark}</b>{" "}
          {unsent.includes(tile.members[0]?.id ?? "") && <span className="badge hint">Typed, not returned</span>}
        </td>
        <td className="row-actions">
          {tile.project && (
            <button
              type="button"
              className="button"
              aria-label={`Open the work of ${namesOf(tile)}`}
              onClick={() => attempt(() => visit(tile, "marking"))}
            >
              Open
            </button>
          )}
          <button
            type="button"
            className="button"
            aria-label={`Mark ${namesOf(tile)}`}
            onClick={() => setMarking(tile)}
          >
            Mark
          </button>
        </td>
      </tr>
    );
  };
  return (
    <Card
      title="Marks"
      about="Open someone’s work to mark it there, and press the ] key for the next. Checks are of what was handed in, if anything was."
      action={action}
    >
      <Loaded query={query}>
        {({ tiles }) => (
          <table className="marks">
            <thead>
              <tr>
                <th>Student</th>
                <th>Status</th>
                <th>Handed in</th>
                {checks.length > 0 && <th>Checks</th>}
                <th>Mark</th>
                <td />
              </tr>
            </thead>
            <tbody>{tiles.map(row)}</tbody>
          </table>
        )}
      </Loaded>
      {marking && (
        <Dialog title={namesOf(marking)} onClose={() => setMarking(undefined)}>
          <MarkForm assignment={assignment.id} work={marking} onClose={() => setMarking(undefined)} />
        </Dialog>
      )}
    </Card>
  );
}
