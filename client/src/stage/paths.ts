import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { $api } from "../api/client";
import { LIVE } from "../api/queries";

export const playPath = (project: string, together = false): string =>
  `/projects/${project}/play${together ? "?together" : ""}`;

/** A scene's address; with `chosen`, that of an object (its uid) or a prefab (`prefab|ID`) in its editor. */
export function scenePath(project: string, scene?: string | null, chosen?: string | null): string {
  const query = new URLSearchParams({ ...(scene && { scene }), ...(chosen && { chosen }) }).toString();
  return `/projects/${project}/scenes${query && `?${query}`}`;
}

/** A scene as it starts, the uploads, and whether people are playing together. */
export const stageQuery = (project: string, scene?: string) =>
  $api.queryOptions("get", "/projects/{project}/stage", { params: { path: { project }, query: { scene } } }, LIVE);

export const useStage = (project: string, scene?: string) =>
  useQuery({ ...stageQuery(project, scene), placeholderData: keepPreviousData }).data;
