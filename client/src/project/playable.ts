import { $api } from "../api/client";
import { inProject, LIVE } from "../api/queries";
import type { Wasm } from "../wasm/module";

/** The project as it would run now. It is a new value after each change, and is worked out only while it is `wanted`. */
export function usePlayable(project: string, wanted: boolean): { playable?: Wasm["Playable"]; error?: Error } {
  const options = { ...LIVE, enabled: wanted, gcTime: 0 };
  const { data, error } = $api.useQuery("get", "/projects/{project}/playable", inProject(project), options);
  return { playable: wanted ? data : undefined, error: (error as Error | null) ?? undefined };
}
