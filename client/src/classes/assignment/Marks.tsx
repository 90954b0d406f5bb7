import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, bodyOf } from "../../api/client";
import { DECIMAL_MARK } from "../../model/numbers";
import { Card } from "../../ui/Card";
import { Dialog } from "../../ui/Dialog";
import { download } from "../../ui/files";
import { Icon } from "../../ui/Icon";
import { Loaded } from "../../ui/states";
import { attempt } from "../../ui/toast";
import { showTime } from "../../ui/words";
import { type Assignment, namesOf, type Tile, wallQuery } from "../queries";
import { Status } from "../Status";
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
        <td title={tile.feedback}>
          <b>{tile.mark}</b>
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
    <Card title="Marks" about="Open someone’s work to mark it there, and press ] for the next." action={action}>
      <Loaded query={useQuery(wallQuery(assignment.id, 5))}>
        {({ tiles }) => (
          <table className="marks">
            <thead>
              <tr>
                <th>Student</th>
                <th>Status</th>
                <th>Handed in</th>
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
          <MarkForm assignment={assignment.id} work={marking} onReturned={() => setMarking(undefined)} />
        </Dialog>
      )}
    </Card>
  );
}
