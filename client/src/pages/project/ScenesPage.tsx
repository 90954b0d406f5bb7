import { SceneEditor } from "../../scenes/SceneEditor";
import { ProjectPage } from "./ProjectPage";

export default function ScenesPage() {
  return (
    <ProjectPage section="Scenes" layout="scene-page">
      <SceneEditor />
    </ProjectPage>
  );
}
