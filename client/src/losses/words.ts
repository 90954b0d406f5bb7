// Each loss in a sentence that names it.

import type { Catalog } from "../model/catalog";
import { type BlockItem, isBlockItem, kindOf, type SentenceItem } from "../model/file";
import type { Cause, Loss } from "../model/losses";
import type { Scalar } from "../model/node";
import { keyOf } from "../model/problems";
import { say, sayInput } from "../model/speech";
import { asEntry, entryAround, parseKey } from "../model/work";
import type { ProjectDocument } from "../project/document";
import { LIST_TITLES } from "../project/titles";
import { nameIn, titleOf } from "../scenes/context";
import { spellStored } from "../scenes/data";
import { SceneDocument } from "../scenes/document";
import { text } from "../stage/art/figures";
import { spriteOf } from "../stage/art/sprites";
import { listed } from "../ui/words";

export interface Description {
  text: string;
  /** The sentence, the scene or the list that it happened in. */
  within?: string;
}

const LONGEST_QUOTE = 90;
const shorten = (words: string): string => (words.length > LONGEST_QUOTE ? `${words.slice(0, LONGEST_QUOTE)}…` : words);

function sayOfWhole(cause: Cause, name: string): string {
  return {
    raced: `Someone moved “${name}” at the same time as you, so your move did not stand.`,
    replaced: `Someone brought in another version, which took back your move of “${name}”.`,
    held: `“${name}” was not put where you wanted it, because things there had been changed meanwhile.`,
    spared: `“${name}” had been worked on meanwhile, so it was not deleted.`,
    displaced: `Someone filled the same slot as you, so your “${name}” is with the loose blocks.`,
    deleted: `“${name}”, which you worked on, was deleted.`,
    cut: `“${name}”, which you worked on, was cut and has not been pasted back.`,
  }[cause];
}

function sayOfValue(cause: Cause, name: string, mine: string): string {
  switch (cause) {
    case "replaced":
      return `Someone brought in another version, which replaced your “${mine}” in “${name}”.`;
    case "held":
      return `“${name}” had been changed meanwhile, so your “${mine}” was not used.`;
    case "displaced":
      return `Someone put a block over your “${mine}” in “${name}”.`;
    default:
      return `Someone changed “${name}” at the same time as you, so your “${mine}” was replaced.`;
  }
}

const isOfValues = ({ edits }: Loss): boolean => edits.some((edit) => "key" in edit);

const FLAGS = new Map([
  ["disabled", ["turned on", "turned off"]],
  ["otherwise", ["not otherwise", "otherwise"]],
  ["solid", ["not solid", "solid"]],
  ["hidden", ["not hidden", "hidden"]],
]);

const sayFlag = (field: string, value: Scalar | undefined): string | undefined => FLAGS.get(field)?.[Number(!!value)];

export function describeInScript(loss: Loss, catalog: Catalog): Description {
  const { cause, item = {}, sentence, edits } = loss;
  const saySentence = (sentence?: SentenceItem): string | undefined => sentence && shorten(say(catalog, sentence));
  const [edit] = edits;
  if (!edit || !isOfValues(loss))
    return { text: sayOfWhole(cause, shorten(say(catalog, item))), within: saySentence(sentence) };
  const field = keyOf(edit).split("|")[1] ?? "";
  const value = edit.op === "set_value" ? (edit.value as Scalar) : undefined;
  const kind = isBlockItem(item) ? kindOf(item) : undefined;
  const slot = catalog.slot(kind, field);
  const name = kind ? (catalog.type(kind)?.name ?? kind) : say(catalog, item);
  const mine = slot ? sayInput(catalog, slot, value) : (sayFlag(field, value) ?? `${field}: ${value ?? ""}`);
  // With my value, since theirs may have been only half typed.
  const withMine = (_: string, part: BlockItem): unknown =>
    part?.uid === item.uid ? { ...part, inputs: { ...part.inputs, [field]: value } } : part;
  const within = saySentence(sentence && JSON.parse(JSON.stringify(sentence), withMine));
  return { text: sayOfValue(cause, shorten(name), shorten(mine)), within };
}

const FIELD_NAMES = new Map(Object.entries({ x: "X", y: "Y", heading: "angle", color: "colour", label: "words" }));

export function describeInProject(
  loss: Loss,
  shared: ProjectDocument,
  scripts: { id: string; name: string }[],
): Description {
  const { cause, subject, edits } = loss;
  const { lists, deleted, script } = shared;
  const nameOf = (list: keyof typeof lists, id: unknown): string | undefined =>
    nameIn([...lists[list], ...deleted[list]], id);
  const entry = asEntry(subject);
  const name = entry ? (nameOf(entry.list, entry.id) ?? entry.id) : titleOf(new SceneDocument(shared), subject);
  const within = entry ? LIST_TITLES[entry.list] : nameOf("scenes", entryAround(script.tree, subject)?.id);
  if (!isOfValues(loss)) return { text: sayOfWhole(cause, shorten(name)), within };

  const sayField = (field: string, value: Scalar | undefined): string | undefined => {
    const [sort = "", key] = field.split(/:(.*)/s);
    if (sort === "former_name") return undefined;
    if (sort === "script") return `script: ${nameIn(scripts, key) ?? key}`;
    const shown =
      (field === "name" && !entry && nameOf("objects", value)) ||
      (field === "prefab" && nameOf("prefabs", value)) ||
      (field === "look" && (nameOf("assets", value) ?? spriteOf(text(value)).name)) ||
      (sort === "wb" && value !== undefined ? spellStored(value) : value);
    return sayFlag(field, value) ?? `${key ?? FIELD_NAMES.get(field) ?? field}: ${shown ?? ""}`;
  };
  const fields = edits.flatMap((edit) => {
    const { field } = parseKey(script.tree, keyOf(edit));
    return sayField(field, edit.op === "set_value" ? (edit.value as Scalar) : undefined) ?? [];
  });
  return { text: sayOfValue(cause, shorten(name), shorten(listed(fields.sort()))), within };
}
