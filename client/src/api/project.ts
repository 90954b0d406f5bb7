import { createContext, use } from "react";
import { api, bodyOf, change, refreshAll, type Schemas } from "./client";
import { inProject, type Project } from "./queries";

export interface OpenProject extends Project {
  canEdit: boolean;
}

export const ProjectContext = createContext<OpenProject | null>(null);
export const VisitorsContext = createContext<Schemas["Visitor"][]>([]);

/** The project of the page, kept current. */
export const useProject = (): OpenProject => use(ProjectContext) as OpenProject;

/** Who is in which of the project's scripts. */
export const useVisitors = (): Schemas["Visitor"][] => use(VisitorsContext);

/** Makes a change that shows in the project itself: its name or its scripts. */
export const changeProject = <T>(call: Promise<{ data?: T }>): Promise<T> =>
  change(call, "/projects/{project}", "/projects/{project}/outline");

/** Gives the new script's id. */
export const createScript = async (project: string, name: string): Promise<string> =>
  (await changeProject(api.POST("/projects/{project}/scripts", { ...inProject(project), body: { name } }))).id;

/** Brings back something deleted, such as `scripts/ID`, `text/NAME` or `uploads/images/ID`. */
export const undelete = (project: string, item: string) =>
  bodyOf(api.POST("/projects/{project}/deleted", { ...inProject(project), body: { item } }).finally(refreshAll));

/** Takes back what a version did, wherever nobody has changed anything since. */
export function revertVersion(project: string, version: number) {
  const params = { path: { project, version: String(version) } };
  return bodyOf(api.POST("/projects/{project}/versions/{version}/undo", { params }).finally(refreshAll));
}

/** Whether an item is a script or a hand-written file. */
export const isSource = (item: string): boolean => /^(scripts|text)\//.test(item);

export const scriptName = ({ scripts }: Project, script: string): string =>
  scripts.find(({ id }) => id === script)?.name ?? "Script";

/** A script's address; with `uid`, that of a block or sentence in it. */
export const scriptPath = (project: string, script: string, uid?: string | null): string =>
  `/projects/${project}/scripts/${script}${uid ? `?show=${uid}` : ""}`;

/** A hand-written file's address; with `at`, that of a byte in it. */
export const textPath = (project: string, file: string, at?: number): string =>
  `/projects/${project}/text?file=${encodeURIComponent(file)}${at === undefined ? "" : `&at=${at}`}`;

/** A scene's address; with `chosen`, that of an object (its uid) or a prefab (`prefab|ID`) in its editor. */
export function scenePath(project: string, scene?: string | null, chosen?: string | null): string {
  const query = new URLSearchParams({ ...(scene && { scene }), ...(chosen && { chosen }) }).toString();
  return `/projects/${project}/scenes${query && `?${query}`}`;
}

/** The address of a script, a hand-written file, a scene or a prefab; with `uid`, that of a block or an object in it. */
export function itemPath(project: string, item: string, uid?: string | null): string {
  const [kind, id = ""] = item.split(/\/(.*)/s);
  if (kind === "scripts") return scriptPath(project, id, uid);
  if (kind === "scenes") return scenePath(project, id, uid);
  return kind === "prefabs" ? scenePath(project, undefined, `prefab|${id}`) : textPath(project, id);
}

/** The address of a block, an object, or a place in a hand-written file. */
export const placePath = (
  project: string,
  { item, name }: Schemas["ScriptOrFile"],
  { uid, span }: Pick<Schemas["Found"], "uid" | "span">,
): string => (item.startsWith("text/") ? textPath(project, name, span?.start) : itemPath(project, item, uid));
