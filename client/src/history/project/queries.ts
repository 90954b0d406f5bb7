import { keepPreviousData, queryOptions, useQuery } from "@tanstack/react-query";
import { api, bodyOf, queryClient, type Schemas } from "../../api/client";
import { registryQuery } from "../../api/queries";
import { LIST_TITLES } from "../../project/titles";
import { joinPages } from "./entries";

export type Page = Schemas["HistoryPage"];
export type Entry = Schemas["HistoryEntry"];
export type Action = Schemas["ItemAction"];
export type Difference = Schemas["ItemDifference"];
export type NamedItem = Schemas["NamedItem"];
export type Comparison<Type> = Extract<Schemas["Comparison"], { type: Type }>;

/** Two versions of the project. 0 stands for nothing, and the same one twice for how it was then. */
export interface Pair {
  from: number;
  to: number;
}

const HISTORY = "/projects/{project}/history";

/** A version never changes. These keys do not start with "get", so none of the project's events outdates them. */
const IMMUTABLE = { staleTime: Number.POSITIVE_INFINITY, gcTime: 30_000 };

export const inVersion = (project: string, version: number) => ({
  params: { path: { project, version: String(version) } },
});

/** The server names a list or a block category by its id, such as `wb`, and people know it as “Whiteboard”. */
async function nameItems(project: string, items: NamedItem[]): Promise<void> {
  const { categories } = await queryClient.fetchQuery(registryQuery(project));
  const titles = new Map(Object.entries(LIST_TITLES));
  for (const { id, name } of categories) titles.set(`blocks/${id}`, name);
  for (const named of items) named.name = titles.get(named.item) || named.name;
}

async function fetchPage(project: string, item?: string, before?: number): Promise<Page> {
  const page = await bodyOf(api.GET(HISTORY, { params: { path: { project }, query: { item, before } } }));
  await nameItems(
    project,
    page.entries.flatMap(({ changes }) => changes),
  );
  return page;
}

/** All the entries that have been read so far, as one page. */
export function useTimeline(project: string, item: string | undefined) {
  const queryKey = ["get", HISTORY, { project, item }];
  const query = useQuery({
    queryKey,
    queryFn: async (): Promise<Page> => joinPages(await fetchPage(project, item), queryClient.getQueryData(queryKey)),
    gcTime: 0,
  });
  const showOlder = async (before: number): Promise<void> => {
    const older = await fetchPage(project, item, before);
    queryClient.setQueryData<Page>(queryKey, (known) =>
      known?.before === before ? { ...older, entries: [...known.entries, ...older.entries] } : known,
    );
  };
  return { query, showOlder };
}

/** The entry that ends at a version, or else the last one before it. */
export const entryQuery = (project: string, item: string | undefined, version: number) =>
  queryOptions({
    ...IMMUTABLE,
    queryKey: ["entry", project, item, version],
    queryFn: async () => (await fetchPage(project, item, version + 1)).entries[0] ?? null,
  });

export const versionQuery = (project: string, version: number) =>
  queryOptions({
    ...IMMUTABLE,
    queryKey: ["version", project, version],
    async queryFn() {
      const contents = await bodyOf(api.GET("/projects/{project}/versions/{version}", inVersion(project, version)));
      await nameItems(project, contents.items);
      return contents;
    },
  });

/** Which items differ. The answer has its pair, since an older one may stand in while this one loads. */
export const differencesQuery = (project: string, pair: Pair) =>
  queryOptions({
    ...IMMUTABLE,
    queryKey: ["compare", project, pair],
    async queryFn() {
      const differences = await bodyOf(
        api.GET("/projects/{project}/compare", { params: { path: { project }, query: pair } }),
      );
      await nameItems(project, differences);
      return { pair, differences: differences.sort((a, b) => a.name.localeCompare(b.name)) };
    },
  });

/** How one item differs. While people edit, the last answer stays until the next has come. */
export const useComparison = (project: string, item: string, pair: Pair, whole: boolean) =>
  useQuery({
    ...IMMUTABLE,
    queryKey: ["compare", project, pair, item, whole],
    queryFn: async () => {
      const params = { path: { project }, query: { ...pair, item, whole } };
      return { pair, comparison: await bodyOf(api.GET("/projects/{project}/compare/item", { params })) };
    },
    placeholderData: keepPreviousData,
  });
