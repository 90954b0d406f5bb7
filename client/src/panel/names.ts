import type { Schemas } from "../api/client";

/** `{ key: ["lives"], message: ["die"] }`. A project may make up kinds of its own, `constructor` among them. */
export function namesByKind(names: readonly Schemas["ProjectName"][]): Record<string, string[]> {
  const byKind: Record<string, string[]> = Object.create(null);
  for (const { kind, name } of names) {
    byKind[kind] ??= [];
    byKind[kind].push(name);
  }
  return byKind;
}
