import type { Query } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { endOutage } from "./causes";
import { queryClient, refresh, type Schemas } from "./client";
import { projectQuery } from "./queries";
import type { paths } from "./schema";
import { retryDelay, socketUrl } from "./socket";

type Event = Schemas["Event"];
type Path = keyof paths;
/** Whether a query is outdated, by its route and the script in its address. */
type Filter = (path: Path, script?: string) => boolean;

/** The rest after a round of fetching grows with the round's cost, so a big script or a busy class slows nobody down. */
const restAfter = (roundMs: number): number => Math.min(Math.max(100, 3 * roundMs), 1_500);
/** Some proxies neither pass a handshake on nor refuse it. */
const LONGEST_HANDSHAKE_MS = 10_000;
/** A restart of the server can cause one or two. */
const REFUSALS_OF_A_BLOCK = 4;

const EVERYTHING: Filter = () => true;

/** What any script's compile can change. */
const SURVEYS: Path[] = [
  "/projects/{project}/outline",
  "/projects/{project}/find",
  "/projects/{project}/uses",
  "/projects/{project}/checks",
  "/projects/{project}/bundle",
];

const COMMENTS: Path[] = ["/scripts/{script}/threads", "/projects/{project}/comments"];

/** What every new version adds to. The versions themselves never change, and are not among the "get" queries. */
const HISTORY: Path[] = ["/projects/{project}/history", "/projects/{project}/deleted"];

/** How the keys of those queries start. */
const VERSIONS: unknown[] = ["entry", "version", "compare", "diff"];

function outdatedBy(event: Extract<Event, { type: "compiled" | "changed" | "stage" | "unsure" }>): Filter {
  if (event.type === "unsure") return EVERYTHING;
  if (event.type === "stage") return (path) => SURVEYS.includes(path) || path === "/projects/{project}/stage/status";
  if (event.type === "compiled")
    return (path, script) => SURVEYS.includes(path) || (script === event.script && !COMMENTS.includes(path));
  if (event.what === "comments") return (path) => COMMENTS.includes(path);
  if (event.what === "history") return (path) => HISTORY.includes(path);
  return (path) => event.what === "registry" || path !== "/projects/{project}/registry";
}

/** Fetches again what is outdated, one round at a time. */
class Refresher {
  private filters: Filter[] = [];
  private running = false;

  async add(filter: Filter): Promise<void> {
    this.filters.push(filter);
    if (this.running) return;
    this.running = true;
    while (this.filters.length > 0) {
      const filters = this.filters.splice(0);
      const start = performance.now();
      const predicate = ({ queryKey }: Query): boolean => {
        const [method, path, init] = queryKey as [string, Path, { params?: { path?: { script?: string } } }?];
        return method === "get" && filters.some((outdated) => outdated(path, init?.params?.path?.script));
      };
      await refresh({ predicate });
      await new Promise((resume) => setTimeout(resume, restAfter(performance.now() - start)));
    }
    this.running = false;
  }
}

interface Live {
  /** Who is in which script. */
  people: Schemas["Visitor"][];
  /** The server answers, yet no socket gets through to it. */
  blocked: boolean;
}

/** Keeps the project's queries current while the caller is mounted. */
export function useLiveProject(project: string): Live {
  const [people, setPeople] = useState<Live["people"]>([]);
  const [refusals, setRefusals] = useState(0);
  useEffect(() => {
    const refresher = new Refresher();
    let socket: WebSocket;
    let timer: ReturnType<typeof setTimeout>;
    let failures = 0;
    const connect = (): void => {
      socket = new WebSocket(socketUrl(`/api/v1/projects/${project}/live`));
      timer = setTimeout(() => socket.close(), LONGEST_HANDSHAKE_MS);
      socket.onopen = () => {
        clearTimeout(timer);
        if (failures > 0) {
          endOutage();
          // The server may have come back from a backup, where a version's number can mean something else.
          void queryClient.invalidateQueries({ predicate: ({ queryKey }) => VERSIONS.includes(queryKey[0]) });
        }
        failures = 0;
        setRefusals(0);
        refresher.add(EVERYTHING);
      };
      socket.onmessage = ({ data }) => {
        const event: Event = JSON.parse(data);
        if (event.type === "present") setPeople(event.people);
        else if (event.type !== "bundle") refresher.add(outdatedBy(event));
      };
      socket.onclose = async () => {
        clearTimeout(timer);
        timer = setTimeout(connect, retryDelay(failures++));
        setPeople([]);
        // A socket gives no reason. The project's own answer says whether the login, the access or the server has gone.
        const asked = queryClient.fetchQuery({ ...projectQuery(project), staleTime: 0, retry: false });
        const answer = await asked.catch(() => undefined);
        setRefusals((before) => (answer && socket.readyState !== WebSocket.OPEN ? before + 1 : 0));
      };
    };
    connect();
    return () => {
      clearTimeout(timer);
      socket.onclose = null;
      socket.close();
    };
  }, [project]);
  return { people, blocked: refusals >= REFUSALS_OF_A_BLOCK };
}
