import { $api, type Schemas } from "./client";

export type Project = Schemas["Project"];

/** The parameters of a route under `/projects/{project}`. */
export const inProject = (project: string) => ({ params: { path: { project } } });

/** The parameters of a route under `/scripts/{script}`. */
export const inScript = (script: string) => ({ params: { path: { script } } });

/** The project's socket says when these change. */
export const LIVE = { staleTime: Number.POSITIVE_INFINITY };

export const projectQuery = (project: string) =>
  $api.queryOptions("get", "/projects/{project}", inProject(project), LIVE);

export const registryQuery = (project: string) =>
  $api.queryOptions("get", "/projects/{project}/registry", inProject(project), LIVE);
