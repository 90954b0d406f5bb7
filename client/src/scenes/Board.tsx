import { useEffect, useEffectEvent, useState } from "react";
import { useProject } from "../api/project";
import { baseOf } from "../stage/art/uploads";
import { Playing, RunTools } from "../stage/play/Player";
import { RunNotes } from "../stage/play/RunNotes";
import { useRun } from "../stage/play/useRun";
import { SaveBadge } from "../sync/SaveBadge";
import { Faces } from "../ui/Faces";
import { Icon } from "../ui/Icon";
import { Revert } from "../ui/Revert";
import { attempt } from "../ui/toast";
import { titleOf, useEditing } from "./context";
import { Ground } from "./Ground";

/** The middle of the scene editor: the scene, or the game that it makes. */
export function Board() {
  const project = useProject();
  const { document, scene, chosen, choose, canEdit } = useEditing();
  const [isPlaying, setPlaying] = useState(false);
  const run = useRun(isPlaying ? { base: baseOf(project.id), scene } : undefined);
  const { history } = document;
  const objects = document.objects(scene);
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const key = event.key?.toLowerCase();
    const isTyping = (event.target as HTMLElement).closest("input:not([type=checkbox], [type=color]), dialog");
    if (!canEdit || isTyping || !(event.ctrlKey || event.metaKey) || (key !== "z" && key !== "y")) return;
    event.preventDefault();
    void history.revert(key === "y" || event.shiftKey ? "redo" : "undo");
  });
  useEffect(() => {
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
  return (
    <section className="scene-board" aria-label="Scene">
      <div className="line-up">
        <select
          className="input"
          aria-label="Chosen object"
          value={objects.find((uid) => uid === chosen) ?? ""}
          onChange={(event) => choose(event.target.value || undefined)}
        >
          <option value="">The scene itself</option>
          {objects.map((uid, at) => (
            <option key={uid} value={uid}>
              {titleOf(document, project, uid)} ({at + 1})
            </option>
          ))}
        </select>
        <span className="wide">
          <SaveBadge connection={document.connection} />
        </span>
        <Faces people={document.peers().map(({ user }) => user)} />
        {canEdit &&
          !run &&
          (["undo", "redo"] as const).map((direction) => (
            <Revert
              key={direction}
              direction={direction}
              next={history.next(direction)}
              onClick={() => history.revert(direction)}
            />
          ))}
        {run && <RunTools run={run} />}
        <button
          type="button"
          className="button primary"
          onClick={() =>
            attempt(() =>
              isPlaying ? setPlaying(false) : document.connection.whenSaved().then(() => setPlaying(true)),
            )
          }
        >
          <Icon name={isPlaying ? "stop" : "play"} /> {isPlaying ? "Stop" : "Play"}
        </button>
      </div>
      {run && <RunNotes run={run} />}
      {run ? <Playing run={run} /> : <Ground />}
    </section>
  );
}
