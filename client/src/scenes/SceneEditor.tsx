import { useEffect, useMemo } from "react";
import { Link, useSearchParams } from "wouter";
import { navigate } from "wouter/use-browser-location";
import type * as Y from "yjs";
import { scenePath, useProject } from "../api/project";
import { readLists } from "../model/lists";
import { Script } from "../model/script";
import { DeletedEntries } from "../project/DeletedEntries";
import type { ProjectDocument } from "../project/document";
import { useDocumentHandle } from "../project/handle";
import { UndoButtons } from "../project/UndoButtons";
import { baseOf, imagesOf } from "../stage/art/uploads";
import { playPath, useStage } from "../stage/paths";
import { Guard } from "../sync/Guard";
import { SaveBadge } from "../sync/SaveBadge";
import { Empty, Loading } from "../ui/states";
import { attempt } from "../ui/toast";
import { Board } from "./Board";
import { EditingContext } from "./context";
import { SceneDocument } from "./document";
import { Library } from "./Library";
import { Layout, type Owner, prefabOwner, sceneOwner } from "./layout";
import { Properties } from "./Properties";
import { useProblems } from "./problems";
import { createFirstScene } from "./scenes";
import "./scene.css";

export function SceneEditor() {
  const project = useProject();
  const handle = useDocumentHandle();
  const [opened, lists] = [handle.opened.use(), handle.lists.use()];
  if (!opened) return <Loading />;
  const fileOf = (doc: Y.Doc) => {
    const { tree } = new Script(doc);
    return { name: `${project.name} scenes`, content: new Layout(tree, { lists: readLists(tree) }).files(project) };
  };
  return (
    <Guard connection={opened.document.connection} what="the scenes and lists" fileOf={fileOf} reopen={opened.reopen}>
      {lists ? <Opened shared={opened.document} /> : <Loading />}
    </Guard>
  );
}

function Opened({ shared }: { shared: ProjectDocument }) {
  shared.version.use();
  const document = useMemo(() => new SceneDocument(shared), [shared]);
  const [search] = useSearchParams();
  const { scenes, prefabs } = document.lists;
  const scene = (scenes.find(({ id }) => id === search.get("scene")) ?? scenes[0])?.id;
  const choices = [...document.objects(scene ?? ""), ...prefabs.map(({ id }) => prefabOwner(id))];
  const chosen = choices.find((owner) => owner === search.get("chosen"));
  useEffect(() => document.point(chosen), [document, chosen]);
  useEffect(() => () => document.leave(), [document]);
  return scene === undefined ? <NoScenes shared={shared} /> : <Scene {...{ document, scene, chosen }} />;
}

function Scene({ document, scene, chosen }: { document: SceneDocument; scene: string; chosen?: Owner }) {
  const { id, canEdit } = useProject();
  const stage = useStage(id);
  const image = imagesOf(baseOf(id), stage?.uploads, stage?.missing_uploads);
  const problems = useProblems(document, scene);
  const choose = (owner: Owner | undefined): void => navigate(scenePath(id, scene, owner), { replace: true });
  return (
    <EditingContext value={{ document, scene, chosen, choose, canEdit, image, problems }}>
      <div className="scene-editor">
        <Library />
        <Board key={scene} />
        <Properties key={chosen ?? sceneOwner(scene)} />
      </div>
    </EditingContext>
  );
}

function NoScenes({ shared }: { shared: ProjectDocument }) {
  const project = useProject();
  return (
    <Empty title="No scenes yet">
      <p>A scene is a level, a menu or a win screen. Until there is one, each script plays on an object of its own.</p>
      {project.canEdit ? (
        <div className="line-up no-scenes-tools">
          <button
            type="button"
            className="button primary"
            onClick={() => attempt(() => createFirstScene(project, shared))}
          >
            Make a scene
          </button>
          <UndoButtons document={shared} tells />
          <SaveBadge connection={shared.connection} />
        </div>
      ) : (
        <Link href={playPath(project.id)}>Play</Link>
      )}
      <div className="no-scenes-deleted">
        <DeletedEntries list="scenes" title="Deleted scenes" open />
      </div>
    </Empty>
  );
}
