import { $api } from "../../api/client";
import { inProject } from "../../api/queries";
import { baseOf } from "../../stage/art/uploads";
import { Still } from "../../stage/play/GameView";
import { Cover } from "../../ui/Cover";

/** A project's first scene, which is how people know their game. Without one, a pattern stands in. */
export function Snapshot({ project }: { project: string }) {
  // The project is not open here, so no socket follows it, and the worker has no copy to draw from.
  const options = { staleTime: 0, refetchOnWindowFocus: false };
  const stage = $api.useQuery("get", "/projects/{project}/stage", inProject(project), options).data;
  if (!stage?.picture.looks?.length) return <Cover seed={project} />;
  return (
    <div className="snapshot">
      <Still frame={stage.picture} base={baseOf(project)} uploads={stage.uploads} />
    </div>
  );
}
