import type { BlockType, Catalog } from "./catalog";
import { isSlot } from "./registry";
import { SIGNS } from "./speech";

const TYPED_SIGNS = new Map(
  Object.entries({ "*": "times", "/": "divided", "-": "minus", "<=": "≤", ">=": "≥", "==": "=", "!=": "≠" }),
);

/**
 * The blocks that answer to some typing, best first: by name, by the words on them, by those words with what their slots
 * could hold ("key left", "change score"), and last by description.
 */
export function search(catalog: Catalog, query: string): BlockType[] {
  const typed = query.trim().toLowerCase();
  const words = typed.split(/\s+/).map((word) => TYPED_SIGNS.get(word) ?? word);
  const has = (text: string): boolean => words.every((word) => text.includes(word));
  const rank = (type: BlockType): number => {
    const name = type.name.toLowerCase();
    const labels = type.content.flatMap((piece) => (isSlot(piece) ? [] : [piece.text, SIGNS.get(piece.text)]));
    const face = [name, ...labels].join(" ").toLowerCase();
    const choices = type.content.filter(isSlot).flatMap((slot) => catalog.choices(slot) ?? []);
    const filled = `${face} ${choices.map((choice) => choice.name).join(" ")}`.toLowerCase();
    const isFilledIn = typed.startsWith(`${name} `) || (face.includes(words[0] ?? "") && has(filled));
    const about = `${face} ${type.kind} ${type.category.name} ${type.description}`.toLowerCase();
    return [name === typed, name.startsWith(typed), has(face), isFilledIn, has(about)].indexOf(true);
  };
  return catalog.blocks
    .map((type) => ({ type, rank: rank(type) }))
    .filter(({ rank }) => rank >= 0)
    .sort((a, b) => a.rank - b.rank)
    .map(({ type }) => type);
}

/** Before any typing: what the script already uses, then the first of each category, then the rest. */
export function suggest(types: readonly BlockType[], used: ReadonlySet<string | undefined>): BlockType[] {
  const rank = (type: BlockType): number =>
    [used.has(type.kind), types.find(({ category }) => category === type.category) === type, true].indexOf(true);
  return types.toSorted((a, b) => rank(a) - rank(b));
}
