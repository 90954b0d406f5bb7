// The names in NAME slots. They are the script's own, so the project's index of names does not have them.

import type { Catalog } from "../../model/catalog";
import type { Node } from "../../model/node";
import type { Session } from "./session";

type Role = "function" | "call" | "inputs" | "declaration" | "variable";

/** What a NAME slot is for, by where the block's Prose has it. */
function roleOf(catalog: Catalog, node: Node, field: string): Role | undefined {
  if (catalog.slot(node.kind, field)?.type !== "NAME") return undefined;
  const has = (before: string, after: string): boolean =>
    new RegExp(`${before}\\$${field}${after}`).test(catalog.type(node.kind)?.output ?? "");
  if (has("^function\\s+", "\\b")) return "function";
  if (has("^function\\s[^(]*\\(\\s*", "\\b")) return "inputs";
  if (has("\\bvar\\s+", "\\b")) return "declaration";
  return has("", "\\s*\\(") ? "call" : "variable";
}

function namesIn(catalog: Catalog, nodes: readonly Node[], roles: Role[]): string[] {
  return nodes.flatMap((node) =>
    (catalog.type(node.kind)?.content ?? []).flatMap((slot) => {
      if (slot.type !== "NAME" || !roles.includes(roleOf(catalog, node, String(slot.id)) as Role)) return [];
      const names = String(node.values.get(String(slot.id)) ?? slot.default ?? "").split(",");
      return names.map((name) => name.trim().replace(/\s+/g, "_"));
    }),
  );
}

/** For a call, the script's functions and what else it calls. For a variable, those made before it or around it. */
export function localNames({ catalog, tree }: Session, node: Node, field: string): string[] {
  const role = roleOf(catalog, node, field);
  if (role === "call") {
    const others = tree.root.family().filter((other) => other !== node);
    return namesIn(catalog, others, ["function", "call"]);
  }
  if (role !== "variable") return [];
  const inReach = node.lineage().flatMap((around) => {
    const row = around.parent?.children(around.slot) ?? [];
    // A loop's variable ends with the loop.
    const earlier = row
      .slice(0, row.indexOf(around))
      .filter((it) => /^var\s/.test(catalog.type(it.kind)?.output ?? ""));
    return [around, ...earlier.reverse()];
  });
  return namesIn(catalog, inReach, ["declaration", "inputs"]);
}
