import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useMemo } from "react";
import { ProjectContext, useProject } from "../../api/project";
import { Icon } from "../../ui/Icon";
import { taskQuery } from "../queries";
import { watching } from "./visiting";
import "./task.css";

/** Stands round the pages of a class's project. It tells of a pause, also while no game runs. */
export function TaskScope({ children }: { children: ReactNode }) {
  const project = useProject();
  const task = useQuery(taskQuery(project.id)).data;
  const isStudent = task?.class.role === "student";
  const onlyLooks = watching.use() && project.canEdit && !isStudent && task?.work !== null;
  const seen = useMemo(
    () => (onlyLooks ? { ...project, role: "commenter" as const, canEdit: false } : project),
    [project, onlyLooks],
  );
  const paused = isStudent && task.class.paused;
  return (
    <ProjectContext value={seen}>
      {children}
      <aside className="eyes-up" aria-label="From your teacher" aria-live="assertive">
        {paused && (
          <p>
            <Icon name="pause" /> Your teacher has paused the games.
          </p>
        )}
      </aside>
    </ProjectContext>
  );
}
