import { useEffect, useState } from "react";
import { watch } from "../project/answers";
import type { Wasm } from "../wasm/module";

/** A scene as it starts, with the edits that the server lacks. The last one stays until the next is worked out. */
export function useStill(project: string, scene?: string): Wasm["Still"] | undefined {
  const [still, setStill] = useState<Wasm["Still"]>();
  useEffect(() => watch(project, "still", { scene }, ({ data }) => setStill(data)), [project, scene]);
  return still;
}
