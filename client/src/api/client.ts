import { QueryClient, type QueryFilters } from "@tanstack/react-query";
import createFetchClient from "openapi-fetch";
import createQueryClient from "openapi-react-query";
import { serverIsBack, until } from "./causes";
import { finishEnding, USER_HEADER } from "./ending";
import { patientFetch } from "./patience";
import type { components, paths } from "./schema";

export type Schemas = components["schemas"];

/** A refused or failed request. Its message is written for people; the status is 0 when there was no answer. */
export class ApiError extends Error {
  constructor(readonly problem: Schemas["Problem"]) {
    super(problem.detail);
  }
}

export const statusOf = (error: unknown): number | undefined =>
  error instanceof ApiError ? error.problem.status : undefined;

function unreachable(status: number): ApiError {
  const detail = "The server did not answer. Check your connection, then try again.";
  return until(new ApiError({ status, title: "No answer", detail }), serverIsBack);
}

export const SESSION_KEY = ["session"];

export const queryClient = new QueryClient({
  defaultOptions: {
    queries: {
      // A server on this computer or the school's network answers while the browser believes it is offline.
      networkMode: "always",
      retry: (failures, error) => failures < 2 && statusOf(error) === 0,
      staleTime: 5_000,
    },
    mutations: { networkMode: "always" },
  },
});

/** Every call that does not succeed throws an `ApiError`. */
export const api = createFetchClient<paths>({ baseUrl: "/api/v1", fetch: patientFetch });

/** These find out or decide who is logged in. Every other request is made for the user whom the page shows. */
const isAboutLogin = ({ method }: Request, path: string): boolean =>
  path === "/session" && (method === "GET" || method === "POST");

api.use({
  async onRequest({ request, schemaPath }) {
    const user = queryClient.getQueryData<Schemas["User"] | null>(SESSION_KEY);
    if (user && !isAboutLogin(request, schemaPath)) request.headers.set(USER_HEADER, user.id);
    // Nothing may use a session that was left, and its late end must not take the next login's cookie away.
    if (!(await finishEnding())) throw unreachable(0);
  },
  async onResponse({ request, response, schemaPath }) {
    if (response.ok) return;
    if (response.status === 401 && !isAboutLogin(request, schemaPath))
      queryClient.invalidateQueries({ queryKey: SESSION_KEY });
    const isOurs = response.headers.get("Content-Type") === "application/problem+json";
    throw isOurs ? new ApiError(await response.json()) : unreachable(response.status);
  },
  onError: ({ request }) => (request.signal.aborted ? undefined : unreachable(0)),
});

/** Typed queries, whose keys are `[method, path, init]`. */
export const $api = createQueryClient(api);

/** The body of an answer, which is always there because failures throw. */
export async function bodyOf<T>(call: Promise<{ data?: T }>): Promise<T> {
  try {
    return (await call).data as T;
  } catch (error) {
    // That is how a body fails when it breaks off, in words that differ from browser to browser.
    throw error instanceof TypeError ? unreachable(0) : error;
  }
}

/** Fetches queries again. A first fetch that is under way cannot be replaced, and may be too early, so it ends first. */
export async function refresh(filters: QueryFilters): Promise<void> {
  await queryClient.refetchQueries({ ...filters, fetchStatus: "fetching" }, { cancelRefetch: false });
  await queryClient.invalidateQueries(filters);
}

/** Makes a change, and settles once the queries of these paths show it. */
export async function change<T>(call: Promise<{ data?: T }>, ...outdated: (keyof paths)[]): Promise<T> {
  const body = await bodyOf(call);
  await Promise.all(outdated.map((path) => refresh({ queryKey: ["get", path] })));
  return body;
}

/** Settles once everything on the page shows what the server has now. */
export const refreshAll = (): Promise<void> => refresh({ queryKey: ["get"] });
