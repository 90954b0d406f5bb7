import { createContext, use } from "react";
import { api, change, type Schemas } from "./client";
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

/** Makes a change that shows in the project itself: its name, its scripts or its lists. */
export const changeProject = <T>(call: Promise<{ data?: T }>): Promise<T> => change(call, "/projects/{project}");

export const addEntry = (project: string, list: string, body: Schemas["EntryForm"]): Promise<Schemas["ListEntry"]> =>
  changeProject(api.POST("/projects/{project}/lists/{list}", { params: { path: { project, list } }, body }));

const ENTRY = "/projects/{project}/lists/{list}/{entry}";

/** Renames an entry, or brings a deleted one back. `first` moves it to the top. */
export const putEntry = (
  project: string,
  list: string,
  { id, ...body }: Schemas["ListEntry"] & { first?: boolean },
): Promise<unknown> => changeProject(api.PUT(ENTRY, { params: { path: { project, list, entry: id } }, body }));

export const deleteEntry = (project: string, list: string, entry: string): Promise<unknown> =>
  changeProject(api.DELETE(ENTRY, { params: { path: { project, list, entry } } }));

/** Gives the new script's id. */
export const createScript = async (project: string, name: string): Promise<string> =>
  (await changeProject(api.POST("/projects/{project}/scripts", { ...inProject(project), body: { name } }))).id;

export const scriptName = ({ scripts }: Project, script: string): string =>
  scripts.find(({ id }) => id === script)?.name ?? "Script";

/** A script's address; with `uid`, that of a block or sentence in it. */
export const scriptPath = (project: string, script: string, uid?: string | null): string =>
  `/projects/${project}/scripts/${script}${uid ? `?show=${uid}` : ""}`;

/** A hand-written file's address; with `at`, that of a byte in it. */
export const textPath = (project: string, file: string, at?: number): string =>
  `/projects/${project}/text?file=${encodeURIComponent(file)}${at === undefined ? "" : `&at=${at}`}`;

/** The address of a place in a script or in a hand-written file. */
export const placePath = (
  project: string,
  { script, name }: Schemas["ScriptOrFile"],
  { uid, span }: Pick<Schemas["Found"], "uid" | "span">,
): string => (script ? scriptPath(project, script, uid) : textPath(project, name, span?.start));
