import { queryOptions } from "@tanstack/react-query";
import { api, statusOf } from "./client";
import { inProject, LIVE } from "./queries";

/** A file as the server had it at one time. `null` stands for no file. */
export type Version = { text: string; tag: string } | null;

type Tagged = { tag: string } | null;
type Answer = Promise<{ data?: unknown; response: Response }>;
type Conditions = { headers: Record<string, string> };

/** A project's file that people edit as text. */
export class ProjectFile {
  constructor(
    readonly project: string,
    /** As in a project folder, such as `blocks/wb.json`. */
    readonly path: string,
    private calls: {
      get(): Answer;
      put(body: ReturnType<typeof rawBody> & Conditions): Answer;
      delete(conditions: Conditions): Answer;
    },
  ) {}

  get name(): string {
    return this.path.slice(this.path.indexOf("/") + 1);
  }

  get query() {
    return queryOptions({ ...LIVE, queryKey: ["get", "file", this.project, this.path], queryFn: () => this.read() });
  }

  async read(): Promise<Version> {
    try {
      const { data, response } = await this.calls.get();
      return { text: String(data ?? ""), tag: tagOf(response) };
    } catch (error) {
      if (statusOf(error) === 404) return null;
      throw error;
    }
  }

  /** Stores the file and gives its new tag. Fails with 412 unless the server still has the version `over`. */
  async write(content: string | Blob, over: Tagged): Promise<string> {
    return tagOf((await this.calls.put({ ...rawBody(content), ...expecting(over) })).response);
  }

  async remove(version: Tagged): Promise<void> {
    await this.calls.delete(expecting(version));
  }
}

/** A proxy that compresses may mark a tag as weak, and `If-Match` takes no weak tags. */
const tagOf = (response: Response): string => response.headers.get("ETag")?.replace(/^W\//, "") ?? "";

const expecting = (version: Tagged): Conditions => ({
  headers: { "Content-Type": "text/plain", ...(version ? { "If-Match": version.tag } : { "If-None-Match": "*" }) },
});

/** Request options that send text, or an uploaded file's own bytes, as they are. */
export const rawBody = (content: string | Blob, type = "text/plain") => ({
  body: "",
  bodySerializer: () => content,
  headers: { "Content-Type": type } as Record<string, string>,
});

export function blockFile(project: string, category: string): ProjectFile {
  const route = "/projects/{project}/blocks/{category}";
  const params = { path: { project, category } };
  return new ProjectFile(project, `blocks/${category}.json`, {
    get: () => api.GET(route, { params, parseAs: "text" }),
    put: (options) => api.PUT(route, { params, ...options }),
    delete: (options) => api.DELETE(route, { params, ...options }),
  });
}

export function textFile(project: string, file: string): ProjectFile {
  const route = "/projects/{project}/text/{file}";
  const params = { path: { project, file } };
  return new ProjectFile(project, `text/${file}`, {
    get: () => api.GET(route, { params, parseAs: "text" }),
    put: (options) => api.PUT(route, { params, ...options }),
    delete: (options) => api.DELETE(route, { params, ...options }),
  });
}

export function hostFile(project: string): ProjectFile {
  const route = "/projects/{project}/host";
  return new ProjectFile(project, "host.json", {
    get: () => api.GET(route, { ...inProject(project), parseAs: "text" }),
    put: (options) => api.PUT(route, { ...inProject(project), ...options }),
    delete: (options) => api.DELETE(route, { ...inProject(project), ...options }),
  });
}
