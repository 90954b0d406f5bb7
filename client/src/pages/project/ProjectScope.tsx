import { replaceEqualDeep, useQuery } from "@tanstack/react-query";
import { type ReactNode, useEffect, useMemo, useRef, useState } from "react";
import { useRoute } from "wouter";
import { statusOf } from "../../api/client";
import { useLiveProject } from "../../api/live";
import { ProjectContext, VisitorsContext } from "../../api/project";
import { type Project, projectQuery } from "../../api/queries";
import { TaskScope } from "../../classes/task/TaskScope";
import { DocumentHandle, HandleContext } from "../../project/handle";
import { Unavailable } from "../../shell/Page";
import { dismissQuestion } from "../../ui/Dialog";
import { Icon } from "../../ui/Icon";
import { Loaded, lazy } from "../../ui/states";
import { mayEdit } from "./roles";

const Keeper = lazy(() => import("../../project/Keeper"));
const GoneProject = lazy(() => import("./GoneProject"), Unavailable);
const Losses = lazy(() => import("../../losses/Losses"));

/** Loads a project and keeps it current, for all the pages within it. */
export function ProjectScope({ id, children }: { id: string; children: ReactNode }) {
  const query = useQuery(projectQuery(id));
  // An open script or scene says so itself, and offers any unsent work for download.
  const [isInDocument] = useRoute(/\/(scripts\/[^/]+|scenes)$/);
  const isGone = statusOf(query.error) === 404;
  useEffect(() => {
    if (isGone) dismissQuestion();
  }, [isGone]);
  if (isGone && !(isInDocument && query.data)) return <GoneProject id={id} />;
  return (
    <Loaded query={query} frame={Unavailable}>
      {(project) => <Live project={project}>{children}</Live>}
    </Loaded>
  );
}

function Live({ project, children }: { project: Project; children: ReactNode }) {
  const { people, blocked } = useLiveProject(project.id);
  const [handle] = useState(() => new DocumentHandle(project.id));
  const data = useStable(handle.lists.use() ?? project.data);
  const open = useMemo(() => ({ ...project, data, canEdit: mayEdit(project.role) }), [project, data]);
  // Every page has the project's document open, but only those in the scene editor are in the scenes.
  const inScenes = handle.inScenes.use();
  const visitors = useStable(people.filter(({ id, script }) => script !== project.id || inScenes.includes(id)));
  return (
    <HandleContext value={handle}>
      <ProjectContext value={open}>
        <VisitorsContext value={visitors}>
          {project.assignment ? <TaskScope>{children}</TaskScope> : children}
        </VisitorsContext>
        <section className="project-notices" aria-label="Notices">
          {blocked && <SocketsBlocked />}
          <Keeper />
          <Losses />
        </section>
      </ProjectContext>
    </HandleContext>
  );
}

/** The same object for as long as the value is equal, so that an open script is not drawn again for nothing. */
function useStable<T>(value: T): T {
  const last = useRef(value);
  last.current = replaceEqualDeep(last.current, value);
  return last.current;
}

function SocketsBlocked() {
  const [dismissed, setDismissed] = useState(false);
  if (dismissed) return null;
  return (
    <div className="toast">
      <Icon name="alert" />
      <p role="alert">
        This network blocks WebSockets, so scripts cannot be opened or saved here. Try another network, or ask IT to
        allow WebSocket connections to <b>{location.host}</b> in the firewall and in any proxy.
      </p>
      <button type="button" className="button quiet square" aria-label="Dismiss" onClick={() => setDismissed(true)}>
        <Icon name="close" />
      </button>
    </div>
  );
}
