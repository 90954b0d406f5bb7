import { QueryObserver, queryOptions } from "@tanstack/react-query";
import { until } from "../../api/causes";
import { ApiError, queryClient, refresh } from "../../api/client";
import { patientFetch } from "../../api/patience";
import { LIVE, problemsQuery } from "../../api/queries";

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
  const query = problemsQuery(project);
  // The page may not have heard of the errors yet.
  await refresh({ queryKey: query.queryKey });
  return until(error as ApiError, (end) => {
    const observer = new QueryObserver(queryClient, query);
    const check = (): void => {
      const script = observer.getCurrentResult().data?.find(({ name }) => name === blamed.name);
      if (!script?.diagnostics.some(({ severity }) => severity === "error")) end();
    };
    check();
    return observer.subscribe(check);
  });
}
