import { useEffect } from "react";
import { useEditor } from "../../editor";
import type { Run } from "../../stage/play/run";
import { Icon } from "../../ui/Icon";
import { chosenTab } from "../chosenTab";
import { usePlaying } from "./playing";
import { useTouring } from "./touring";

/** For the editor's header. */
export function PlayButton() {
  const { run, mode, setMode } = usePlaying();
  const { scriptId, showPanel } = useEditor();
  const [tour] = useTouring();
  const isTouring = tour?.script === scriptId;
  // The tour is in the panel, which on a tablet starts closed.
  useEffect(() => {
    if (isTouring) showPanel();
  }, [isTouring, showPanel]);
  const play = (): void => {
    setMode("alone");
    chosenTab.set("stage");
    showPanel();
  };
  return (
    <>
      <button
        type="button"
        className={`button primary play-button${isTouring && !mode ? " pointed-out" : ""}`}
        onClick={mode ? () => setMode(undefined) : play}
      >
        <Icon name={mode ? "stop" : "play"} /> {mode ? "Stop" : "Play"}
      </button>
      {run && <Marks run={run} />}
    </>
  );
}

/** Shows on the blocks what the game is doing with them. */
function Marks({ run }: { run: Run }) {
  const { scriptId, selection, mark, showFaults, describe } = useEditor();
  const { breakpoints } = usePlaying();
  const [insight, status] = [run.insight.use(), run.status.use()];
  const chosen = describe(selection[0])?.sentence;
  useEffect(() => {
    const marks = breakpoints.map((uid): [string, string] => [uid, "pauses"]);
    for (const { sentence, fired, block, is_past } of insight?.sentences ?? []) {
      if (fired) marks.push([sentence, "firing"]);
      else if (block && !is_past && sentence === chosen) marks.push([block, "untrue"]);
    }
    mark(marks);
  }, [mark, insight, breakpoints, chosen]);
  useEffect(() => {
    const own = status?.faults.filter(({ script }) => script === scriptId) ?? [];
    showFaults(
      own.map(({ uid, message }) => ({ severity: "error", code: "fault", uid, message: `While playing: ${message}` })),
    );
  }, [showFaults, status, scriptId]);
  useEffect(
    () => () => {
      mark([]);
      showFaults([]);
    },
    [mark, showFaults],
  );
  return null;
}
