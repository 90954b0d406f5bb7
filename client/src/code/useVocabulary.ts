import { useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { useProject } from "../api/project";
import { registryQuery } from "../api/queries";
import { useAnswer } from "../project/answers";
import type { Vocabulary } from "./setup";

/** The project's names and ids, and the calls that its blocks make. */
export function useVocabulary(): Vocabulary {
  const { id, data } = useProject();
  const names = useAnswer(id, "names", {}).data;
  const registry = useQuery(registryQuery(id)).data;
  return useMemo(() => {
    const ids = Object.values(data).flatMap((entries) => entries.map((entry) => entry.id));
    const outputs = registry?.categories.flatMap(({ blocks }) => blocks.map(({ output }) => output)) ?? [];
    return {
      names: [...new Set([...(names ?? []).map(({ name }) => name), ...ids])],
      calls: [...new Set(outputs.join("\n").match(/\w+(?=\()/g))],
    };
  }, [names, registry, data]);
}
