import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useMemo, useState } from "react";
import { useRoute } from "wouter";
import { statusOf } from "../../api/client";
import { useLiveProject } from "../../api/live";
import { ProjectContext, VisitorsContext } from "../../api/project";
import { type Project, projectQuery } from "../../api/queries";
import { TaskScope } from "../../classes/task/TaskScope";
import { Missing } from "../../shell/Page";
import { Icon } from "../../ui/Icon";
import { Loaded } from "../../ui/states";
import { mayEdit } from "./roles";

/** Loads a project and keeps it current, for all the pages within it. */
export function ProjectScope({ id, children }: { id: string; children: ReactNode }) {
  const query = useQuery(projectQuery(id));
  // An open script or scene says so itself, and offers any unsent work for download.
  const [isInDocument] = useRoute(/\/(scripts\/[^/]+|scenes)$/);
  if (statusOf(query.error) === 404 && !(isInDocument && query.data)) return <Missing what="project" />;
  return <Loaded query={query}>{(project) => <Live project={project}>{children}</Live>}</Loaded>;
}

function Live({ project, children }: { project: Project; children: ReactNode }) {
  const { people, blocked } = useLiveProject(project.id);
  const open = useMemo(() => ({ ...project, canEdit: mayEdit(project.role) }), [project]);
  return (
    <ProjectContext value={open}>
      <VisitorsContext value={people}>
        {project.assignment ? <TaskScope>{children}</TaskScope> : children}
      </VisitorsContext>
      {blocked && <SocketsBlocked />}
    </ProjectContext>
  );
}

function SocketsBlocked() {
  const [dismissed, setDismissed] = useState(false);
  if (dismissed) return null;
  return (
    <section className="toasts high" aria-label="Network">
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
    </section>
  );
}
