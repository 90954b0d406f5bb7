import { $api, api, refreshAll } from "../api/client";
import { useProject } from "../api/project";
import { inProject, LIVE } from "../api/queries";
import { Deleted } from "./Deleted";
import { showTime } from "./words";

const LIST = "/projects/{project}/earlier-files";

/** What some of the project's files held before they were replaced or deleted. `under` has the starts of their paths. */
export function EarlierFiles({ under }: { under: string[] }) {
  const { id: project, canEdit } = useProject();
  const files = $api.useQuery("get", LIST, inProject(project), { ...LIVE, enabled: canEdit }).data ?? [];
  const items = files
    .filter(({ path }) => canEdit && under.some((start) => path.startsWith(start)))
    .map(({ id, path, replaced_at }) => ({ id, name: path.replace(/^(text|blocks)\//, ""), deleted_at: replaced_at }));
  const restore = (id: string): Promise<unknown> =>
    api.POST(`${LIST}/{id}/restore`, { params: { path: { project, id } } }).then(refreshAll);
  return <Deleted title="Earlier files" items={items} restore={restore} when={(time) => `Until ${showTime(time)}`} />;
}
