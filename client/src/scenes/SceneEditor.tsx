import { useEffect, useState } from "react";
import { Link, useSearchParams } from "wouter";
import { navigate } from "wouter/use-browser-location";
import { useProject } from "../api/project";
import { checkSession, useUser } from "../api/session";
import { baseOf, imagesOf } from "../stage/art/uploads";
import { playPath, scenePath, useStage } from "../stage/paths";
import { Connection } from "../sync/connection";
import { LocalCopy } from "../sync/copy";
import { Empty, Failure, Loading } from "../ui/states";
import { toast } from "../ui/toast";
import { Board } from "./Board";
import { EditingContext } from "./context";
import { type Owner, prefabOwner, SceneDocument, sceneOwner } from "./document";
import { Library } from "./Library";
import { Properties } from "./Properties";
import { askForScene } from "./scenes";
import "./scene.css";

export function SceneEditor() {
  const user = useUser();
  const project = useProject();
  const [document, setDocument] = useState<SceneDocument>();
  const [attempt, setAttempt] = useState(0);
  // biome-ignore lint/correctness/useExhaustiveDependencies: each attempt opens the document anew
  useEffect(() => {
    const opened = new SceneDocument(new Connection(new LocalCopy(user.id, project.id)));
    opened.script.onLoss = (loss) => {
      if (loss.type !== "value") return;
      const { node, field, value } = loss;
      toast("Someone changed the same thing as you, and theirs was kept.", async () =>
        opened.set("put mine back", node.id, { [field]: value }),
      );
    };
    setDocument(opened);
    return () => opened.connection.release();
  }, [user.id, project.id, attempt]);
  return document && <Opened document={document} reopen={() => setAttempt(attempt + 1)} />;
}

function Opened({ document, reopen }: { document: SceneDocument; reopen(): void }) {
  document.version.use();
  const project = useProject();
  const [search] = useSearchParams();
  const uploads = useStage(project.id)?.uploads ?? [];
  const { scenes, prefabs } = project.data;
  const scene = (scenes.find(({ id }) => id === search.get("scene")) ?? scenes[0])?.id;
  const choices = [...document.objects(scene ?? ""), ...prefabs.map(({ id }) => prefabOwner(id))];
  const chosen = choices.find((owner) => owner === search.get("chosen"));
  const { closure, loaded, copy } = document.connection;
  useEffect(() => document.point(chosen), [document, chosen]);
  useEffect(() => {
    if (closure?.cause === "signed-out") void checkSession();
  }, [closure]);

  if (closure) {
    const startAfresh = (): void => {
      if (closure.cause === "refused") copy.setAside();
      copy.dropRefused();
      reopen();
    };
    return (
      <Failure
        message={`${closure.reason} Changes that were not saved are left out.`}
        label="Open the scenes again"
        retry={startAfresh}
      />
    );
  }
  if (!loaded) return <Loading />;
  if (scene === undefined) {
    return (
      <Empty title="No scenes yet">
        <p>
          A scene is a level, a menu or a win screen. Until there is one, each script plays on an object of its own.
        </p>
        {project.canEdit ? (
          <button type="button" className="button primary" onClick={() => askForScene(project, document)}>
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
      <Library />
      <Board key={scene} />
      <Properties key={chosen ?? sceneOwner(scene)} />
    </EditingContext>
  );
}
