import { useEffect } from "react";
import { Link, useSearchParams } from "wouter";
import { navigate } from "wouter/use-browser-location";
import type * as Y from "yjs";
import { useProject } from "../api/project";
import type { Loss } from "../model/losses";
import { Script } from "../model/script";
import { baseOf, imagesOf } from "../stage/art/uploads";
import { playPath, scenePath, useStage } from "../stage/paths";
import { Guard } from "../sync/Guard";
import { useDocument } from "../sync/useDocument";
import { Empty } from "../ui/states";
import { attempt, toast } from "../ui/toast";
import { Board } from "./Board";
import { EditingContext } from "./context";
import { SceneDocument } from "./document";
import { Library } from "./Library";
import { Layout, type Owner, prefabOwner, sceneOwner } from "./layout";
import { Properties } from "./Properties";
import { createFirstScene } from "./scenes";
import "./scene.css";

function offerBack({ type }: Loss, takeBack: () => void): void {
  const text =
    type === "deleted"
      ? "Someone deleted an object that you were working on."
      : "Someone changed the same thing as you, and theirs was kept.";
  toast(text, async () => takeBack());
}

export function SceneEditor() {
  const project = useProject();
  const [document, reopen] = useDocument(project.id, (connection) => new SceneDocument(connection, offerBack));
  const fileOf = (doc: Y.Doc) => ({
    name: `${project.name} scenes`,
    content: new Layout(new Script(doc).tree).files(project),
  });
  return (
    document && (
      <Guard connection={document.connection} what="the scenes" fileOf={fileOf} reopen={reopen}>
        <Opened document={document} />
      </Guard>
    )
  );
}

function Opened({ document }: { document: SceneDocument }) {
  document.version.use();
  const project = useProject();
  const [search] = useSearchParams();
  const uploads = useStage(project.id)?.uploads ?? [];
  const { scenes, prefabs } = project.data;
  const scene = (scenes.find(({ id }) => id === search.get("scene")) ?? scenes[0])?.id;
  const choices = [...document.objects(scene ?? ""), ...prefabs.map(({ id }) => prefabOwner(id))];
  const chosen = choices.find((owner) => owner === search.get("chosen"));
  useEffect(() => document.point(chosen), [document, chosen]);

  if (scene === undefined) {
    return (
      <Empty title="No scenes yet">
        <p>
          A scene is a level, a menu or a win screen. Until there is one, each script plays on an object of its own.
        </p>
        {project.canEdit ? (
          <button
            type="button"
            className="button primary"
            onClick={() => attempt(() => createFirstScene(project, document))}
          >
            Make a scene
          </button>
        ) : (
          <Link href={playPath(project.id)}>Play</Link>
        )}
      </Empty>
    );
  }
  const choose = (owner: Owner | undefined): void => navigate(scenePath(project.id, scene, owner), { replace: true });
  const image = imagesOf(baseOf(project.id), uploads);
  return (
    <EditingContext value={{ document, scene, chosen, choose, canEdit: project.canEdit, image }}>
      <div className="scene-editor">
        <Library />
        <Board key={scene} />
        <Properties key={chosen ?? sceneOwner(scene)} />
      </div>
    </EditingContext>
  );
}
