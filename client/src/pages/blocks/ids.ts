// Scripts keep a value under the ids of its block and its slot, in deleted sentences and old versions too. So whatever is
// new must have an id that nothing has had before.

import { $api, queryClient, type Schemas } from "../../api/client";
import { LIVE } from "../../api/queries";
import { assign, renameKey } from "./json";
import { type Block, type Category, idFor, readCategory, slotIds } from "./registryFile";

export type TakenIds = Schemas["TakenIds"];

export const takenIdsQuery = (project: string, category: string) =>
  $api.queryOptions(
    "get",
    "/projects/{project}/blocks/{category}/ids",
    { params: { path: { project, category } } },
    LIVE,
  );

export const fetchTakenIds = (project: string, category: string): Promise<TakenIds> =>
  queryClient.fetchQuery({ ...takenIdsQuery(project, category), staleTime: 0 });

/** By slot, the scripts that hold something in it. */
export const takenSlots = ({ blocks }: TakenIds, block: string): Record<string, string[]> | undefined =>
  Object.hasOwn(blocks, block) ? blocks[block] : undefined;

/** It is also the name of the block's call, until someone writes another. */
export function freshBlockId(name: string, { blocks }: Category, taken: TakenIds): string {
  const unsaved = blocks.flatMap(({ id, output }) => [id, ...(output.match(/\w+(?=\s*\()/g) ?? [])]);
  return idFor(name, [...unsaved, ...Object.keys(taken.blocks), ...taken.calls], "block");
}

export function freshSlotId(block: Block, taken: TakenIds): number {
  let id = Math.max(0, ...slotIds(block.content)) + 1;
  while (takenSlots(taken, block.id)?.[id]) id++;
  return id;
}

/** A block that is new in a draft, or one `slot` of an older block. */
export interface Newcomer {
  block: Block;
  slot?: number;
}

/** What `text` adds to `base` under an id that is taken: by hand, or before someone else took it. */
export function reusedIds(text: string, base: string | undefined, taken: TakenIds): Newcomer[] {
  const before = readCategory(base ?? "")?.blocks ?? [];
  return (readCategory(text)?.blocks ?? []).flatMap((block): Newcomer[] => {
    const [old, slots] = [before.find(({ id }) => id === block.id), takenSlots(taken, block.id)];
    if (!slots) return [];
    if (!old) return [{ block }];
    const added = slotIds(block.content).filter((slot) => !slotIds(old.content).includes(slot));
    return added.filter((slot) => slots[slot]).map((slot) => ({ block, slot }));
  });
}

/** Gives each of them an id of its own. */
export function withFreshIds(text: string, newcomers: Newcomer[], taken: TakenIds): string {
  return newcomers.reduce((edited, { block: { id }, slot }) => {
    const category = readCategory(edited) as Category;
    const block = category.blocks.find((block) => block.id === id) as Block;
    if (slot === undefined) return renameKey(edited, ["blocks", id], freshBlockId(id, category, taken));
    const fresh = freshSlotId(block, taken);
    const index = block.content.findIndex((piece) => piece.type !== "TEXT" && piece.id === slot);
    const follow = (word: string): string => (word === `$${slot}` ? `$${fresh}` : word);
    const output = block.output.replace(/"(?:\\.|[^"\\])*"|\$\d+/g, follow);
    return assign(assign(edited, ["blocks", id, "content", index], { id: fresh }), ["blocks", id], { output });
  }, text);
}
