import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { $api } from "../api/client";
import { LIVE } from "../api/queries";

export const playPath = (project: string, together = false): string =>
  `/projects/${project}/play${together ? "?together" : ""}`;

/** A scene as it starts, the uploads, and whether people are playing together. */
export const stageQuery = (project: string, scene?: string) =>
  $api.queryOptions("get", "/projects/{project}/stage", { params: { path: { project }, query: { scene } } }, LIVE);

export const useStage = (project: string, scene?: string) =>
  useQuery({ ...stageQuery(project, scene), placeholderData: keepPreviousData }).data;
