import { useState } from "react";
import { useSearchParams } from "wouter";
import { UndoButtons } from "../project/UndoButtons";
import { Playing, RunTools } from "../stage/play/Player";
import { RunNotes } from "../stage/play/RunNotes";
import { useProjectRun } from "../stage/play/useProjectRun";
import { SaveBadge } from "../sync/SaveBadge";
import { Faces } from "../ui/Faces";
import { Note } from "../ui/Form";
import { Icon } from "../ui/Icon";
import { attempt } from "../ui/toast";
import { nameIn, titleOf, useEditing } from "./context";
import { Ground } from "./Ground";

/** Says why another scene shows than the one in the address. */
function SceneGone() {
  const { document, scene, canEdit } = useEditing();
  const [search] = useSearchParams();
  const gone = document.shared.deleted.scenes.find(({ id }) => id === search.get("scene"));
  if (!gone) return null;
  return (
    <Note tone="hint">
      <div className="line-up">
        <p className="wide">
          “{gone.name}” was deleted, so you see “{nameIn(document.lists.scenes, scene)}” instead.
        </p>
        {canEdit && (
          <button
            type="button"
            className="button"
            onClick={() => attempt(() => document.shared.restoreEntry("scenes", gone))}
          >
            Restore “{gone.name}”
          </button>
        )}
      </div>
    </Note>
  );
}

/** The middle of the scene editor: the scene, or the game that it makes. */
export function Board() {
  const { document, scene, chosen, choose, canEdit, problems } = useEditing();
  const [isPlaying, setPlaying] = useState(false);
  const run = useProjectRun(isPlaying ? "alone" : undefined, scene);
  const objects = document.objects(scene);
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
              {titleOf(document, uid)} ({at + 1}){problems.has(uid) && " ⚠"}
            </option>
          ))}
        </select>
        <span className="wide">
          <SaveBadge connection={document.connection} />
        </span>
        <Faces people={document.peers().map(({ user }) => user)} />
        {canEdit && <UndoButtons document={document.shared} hidden={run !== undefined} />}
        {run && <RunTools run={run} />}
        <button type="button" className="button primary" onClick={() => setPlaying(!isPlaying)}>
          <Icon name={isPlaying ? "stop" : "play"} /> {isPlaying ? "Stop" : "Play"}
        </button>
      </div>
      <SceneGone />
      {run && <RunNotes run={run} />}
      {run ? <Playing run={run} /> : <Ground />}
    </section>
  );
}
