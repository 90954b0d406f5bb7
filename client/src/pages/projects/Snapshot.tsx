import { useQuery } from "@tanstack/react-query";
import { baseOf } from "../../stage/art/uploads";
import { stageQuery } from "../../stage/paths";
import { Still } from "../../stage/play/GameView";
import { Cover } from "../../ui/Cover";

/** A project's first scene, which is how people know their game. Without one, a pattern stands in. */
export function Snapshot({ project }: { project: string }) {
  // No socket follows the project from here.
  const stage = useQuery({ ...stageQuery(project), staleTime: 0, refetchOnWindowFocus: false }).data;
  if (!stage?.picture.looks?.length) return <Cover seed={project} />;
  return (
    <div className="snapshot">
      <Still frame={stage.picture} base={baseOf(project)} uploads={stage.uploads} />
    </div>
  );
}
