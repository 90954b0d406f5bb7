import { type Node, slotId } from "./node";
import type { Tree } from "./tree";

/** A sentence as one line of the canvas. */
export interface Line {
  node: Node;
  number: string;
  /** Changes only when the sentence, or one around it, is moved. */
  path: string;
}

/** The sentences to show, from the top, without what is folded away. */
export function outline(tree: Tree, shows: (sentence: Node) => boolean, folded: ReadonlySet<string>): Line[] {
  const lines: Line[] = [];
  const visit = (parent: Node, prefix: string, above: string): void => {
    for (const [index, node] of parent.children("sub").entries()) {
      if (!shows(node)) continue;
      const line = { node, number: `${prefix}${index + 1}`, path: `${above}/${node.order}` };
      lines.push(line);
      if (!folded.has(node.id)) visit(node, `${line.number}.`, line.path);
    }
  };
  visit(tree.root, "", "");
  return lines;
}

export const pagesOf = (tree: Tree): string[] => [
  ...new Set(tree.root.children().flatMap((node) => node.text("page") ?? [])),
];

/** Sorts nodes as they stand on the page, and drops those that are inside another of them. */
export function outermost(nodes: readonly Node[]): Node[] {
  const all = new Set(nodes);
  const slotRank = (node: Node): string =>
    ({ when: "a", then: "b", sub: "c" })[node.slot] ?? `${String(slotId(node.slot)).padStart(4, "0")}${node.slot}`;
  const address = (node: Node): string =>
    node
      .lineage()
      .map((step) => `${step.parent?.id === "loose" ? "z" : slotRank(step)} ${step.order} ${step.id}`)
      .reverse()
      .join(" ");
  return nodes
    .filter((node) => !node.parent?.lineage().some((around) => all.has(around)))
    .map((node) => ({ node, address: address(node) }))
    .sort((a, b) => (a.address < b.address ? -1 : 1))
    .map(({ node }) => node);
}
