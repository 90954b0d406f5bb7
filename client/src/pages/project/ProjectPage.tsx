import type { ReactNode } from "react";
import { Link } from "wouter";
import { $api } from "../../api/client";
import { useProject } from "../../api/project";
import { inProject, LIVE } from "../../api/queries";
import { useUser } from "../../api/session";
import { ClassCrumb } from "../../classes/task/TaskActions";
import { Page } from "../../shell/Page";
import { Menu } from "../../ui/Menu";
import { projectActions } from "../projects/actions";
import { ShareButton } from "./ShareButton";

/** A project's pages, and where each is under the project's address. */
const SECTIONS = {
  Project: "",
  Scenes: "/scenes",
  Blocks: "/blocks",
  Text: "/text",
  History: "/history",
  Releases: "/releases",
};

interface Props {
  section: keyof typeof SECTIONS;
  layout?: string;
  children: ReactNode;
}

/** In a class, the page is for teachers, and for a student whose work has a play link. */
function useOffersReleases(): boolean {
  const { id, assignment } = useProject();
  const options = { ...LIVE, enabled: assignment !== null };
  const { data } = $api.useQuery("get", "/projects/{project}/play-links", inProject(id), options);
  return assignment === null || (data !== undefined && (data.refusal === null || data.links.length > 0));
}

/** The frame of a project's pages. */
export function ProjectPage({ section, layout, children }: Props) {
  const project = useProject();
  const user = useUser();
  const hidden = [...(useOffersReleases() ? [] : ["Releases"]), ...(project.fixed_blocks ? ["Blocks", "Text"] : [])];
  const bar = (
    <>
      {project.assignment ? (
        <ClassCrumb />
      ) : (
        <Link href="/projects" className="crumb">
          Projects
        </Link>
      )}
      <h1>{project.name}</h1>
      {!project.assignment && <Menu label="Project actions" actions={projectActions(project, user)} />}
      <nav className="tabs" aria-label="Project">
        {Object.entries(SECTIONS)
          .filter(([name]) => !hidden.includes(name))
          .map(([name, path]) => (
            <Link
              key={name}
              href={`/projects/${project.id}${path}`}
              aria-current={name === section ? "page" : undefined}
            >
              {name}
            </Link>
          ))}
      </nav>
      {!project.canEdit && <span className="badge">View only</span>}
      <ShareButton />
    </>
  );
  return (
    <Page title={section === "Project" ? project.name : `${section} · ${project.name}`} bar={bar} layout={layout}>
      {children}
    </Page>
  );
}
