import { $api } from "../api/client";
import { inProject, LIVE } from "../api/queries";

export const playPath = (project: string, together = false): string =>
  `/projects/${project}/play${together ? "?together" : ""}`;

/** The uploads, and whether people are playing together. */
export const useStage = (project: string) =>
  $api.useQuery("get", "/projects/{project}/stage/status", inProject(project), LIVE).data;
