import { queryOptions } from "@tanstack/react-query";
import { until } from "../../api/causes";
import { ApiError } from "../../api/client";
import { patientFetch } from "../../api/patience";
import { LIVE } from "../../api/queries";
import { watch } from "../../project/answers";
import { Mirror } from "../../project/mirror";

/** Whether `live` has a bundle to give. It is asked as a build would ask, so the page and the build cannot disagree. */
export const hasLiveQuery = (project: string) =>
  queryOptions({
    ...LIVE,
    // Nothing keeps it current while it is not in use.
    gcTime: 0,
    queryKey: ["get", "/projects/{project}/bundle", project],
    async queryFn({ signal }) {
      const { ok, status } = await patientFetch(
        new Request(`/api/v1/projects/${project}/bundle`, { method: "HEAD", signal }),
      );
      if (!ok && status !== 409) throw new Error(`The server answered ${status}.`);
      return ok;
    },
  });

/** A refusal that names a broken script stands until that script is mended, deleted or renamed. */
export async function untilMended(project: string, error: unknown): Promise<unknown> {
  const [blamed] = (error instanceof ApiError && error.problem.diagnostics) || [];
  if (!blamed) return error;
  // The page may not have heard of the errors yet.
  await Mirror.of(project).catchUp();
  return until(error as ApiError, (end) =>
    watch(project, "problems", {}, ({ data }) => {
      const script = data?.groups.find(({ name }) => name === blamed.name);
      if (data?.is_complete && !script?.diagnostics.some(({ severity }) => severity === "error")) end();
    }),
  );
}
