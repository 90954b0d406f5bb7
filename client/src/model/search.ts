import type { BlockType, Catalog } from "./catalog";
import type { BlockItem } from "./file";
import { type MoreChoices, Phrase, wordsOf } from "./phrase";
import { isInputSlot, isSlot, type Slot } from "./registry";
import { SIGNS } from "./speech";

/** A block to add. */
export interface Offer extends BlockType {
  block: BlockItem;
  /** The slots that the typing has not filled. */
  open: Slot[];
}

export const plainOffer = (catalog: Catalog, type: BlockType): Offer => ({
  ...type,
  block: catalog.template(type.kind),
  open: type.content.filter(isInputSlot),
});

const byRarity = (a: BlockType, b: BlockType): number => Number(a.more === true) - Number(b.more === true);

/**
 * The blocks that answer to some typing, best first: by name, as a phrase that fills their slots ("key left", "< 1"), by
 * the words on them, by description, and last as a phrase with words left over.
 */
export function search(catalog: Catalog, query: string, moreChoices: MoreChoices = () => []): Offer[] {
  const typed = query.trim().toLowerCase();
  const words = wordsOf(typed);
  const has = (text: string): boolean => words.every((word) => text.includes(word.text));
  const weigh = (type: BlockType) => {
    const name = type.name.toLowerCase();
    const labels = type.content.flatMap((piece) => (isSlot(piece) ? [] : [piece.text, SIGNS.get(piece.text)]));
    const face = [name, ...labels].join(" ").toLowerCase();
    const phrase = new Phrase(catalog, type, query, moreChoices);
    const isWhole = phrase.hasLabel && !phrase.steps.includes("stray");
    const isExact =
      isWhole && phrase.values.size > 0 && !phrase.steps.some((step) => step === "start" || step === "text");
    const isDescribed = has(`${face} ${type.kind} ${type.category.name} ${type.description}`.toLowerCase());
    const ranks = [name === typed, isExact, name.startsWith(typed), isWhole, has(face), isDescribed, phrase.isAnchored];
    return { type, rank: ranks.indexOf(true), phrase: isWhole || !isDescribed ? phrase : undefined };
  };
  return catalog.blocks
    .map(weigh)
    .filter(({ rank }) => rank >= 0)
    .sort((a, b) => a.rank - b.rank || (a.phrase?.cost ?? 0) - (b.phrase?.cost ?? 0) || byRarity(a.type, b.type))
    .map(({ type, phrase }) =>
      phrase ? { ...type, block: phrase.block, open: phrase.open } : plainOffer(catalog, type),
    );
}

/** Before any typing: what the script already uses, then the first of each category, then the rest, rare ones last. */
export function suggest(types: readonly BlockType[], used: ReadonlySet<string | undefined>): BlockType[] {
  const rank = (type: BlockType): number =>
    [used.has(type.kind), types.find(({ category }) => category === type.category) === type, true].indexOf(true);
  return types.toSorted((a, b) => rank(a) - rank(b) || byRarity(a, b));
}
