import type { Schemas } from "../../api/client";
import { Note } from "../../ui/Form";
import type { Run } from "./run";

function whyPaused(cause: Schemas["PauseCause"], name: string): string {
  if (cause === "teacher") return `${name}’s teacher has paused the games.`;
  if (cause !== "breakpoint") return `${name} paused the game.`;
  return `${name} turned on “Pause when it fires”, and that sentence has fired. If someone else carries on, it is turned off.`;
}

/** Who is in a shared run, and who has paused it or slowed it down. */
export function SharedNotes({ run }: { run: Run }) {
  const { players = [], pause_cause, paused_by, slowed_by } = run.status.use() ?? {};
  const [cleared, hold] = [run.cleared.use(), run.hold.use()];
  return (
    <>
      <small>Playing together: {[...new Set(players)].sort().join(", ")}</small>
      {pause_cause && paused_by && !hold.paused && (
        <Note tone="hint">
          <p>{whyPaused(pause_cause, paused_by)}</p>
        </Note>
      )}
      {slowed_by && (
        <Note tone="hint">
          <p>{slowed_by} slowed the game down.</p>
          <button type="button" className="button" onClick={() => run.send({ type: "slow", times: 1 })}>
            Full speed
          </button>
        </Note>
      )}
      {cleared && (
        <Note tone="hint">
          <p>{cleared.by} carried on, which turned off your “Pause when it fires”.</p>
          <button type="button" className="button" onClick={() => run.cleared.set(undefined)}>
            OK
          </button>
        </Note>
      )}
    </>
  );
}
