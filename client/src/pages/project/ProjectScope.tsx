import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useMemo } from "react";
import { statusOf } from "../../api/client";
import { useLiveProject } from "../../api/live";
import { ProjectContext, VisitorsContext } from "../../api/project";
import { type Project, projectQuery } from "../../api/queries";
import { Loaded } from "../../ui/states";
import { Missing } from "../Page";

/** Loads a project and keeps it current, for all the pages within it. */
export function ProjectScope({ id, children }: { id: string; children: ReactNode }) {
  const query = useQuery(projectQuery(id));
  if (statusOf(query.error) === 404) return <Missing what="project" />;
  return <Loaded query={query}>{(project) => <Live project={project}>{children}</Live>}</Loaded>;
}

function Live({ project, children }: { project: Project; children: ReactNode }) {
  const open = useMemo(() => ({ ...project, canEdit: ["owner", "editor"].includes(project.role) }), [project]);
  return (
    <ProjectContext value={open}>
      <VisitorsContext value={useLiveProject(project.id)}>{children}</VisitorsContext>
    </ProjectContext>
  );
}
