import type { Wasm } from "../wasm/module";
import { useAnswer } from "./answers";

/**
 * The project as it would run now, with the edits that the server lacks. It is a new value after each change, and is
 * worked out only while it is `wanted`.
 */
export function usePlayable(project: string, wanted: boolean): { playable?: Wasm["Playable"]; error?: Error } {
  const { data, error } = useAnswer(project, "playable", {}, wanted);
  return { playable: data, error: data ? undefined : error };
}
