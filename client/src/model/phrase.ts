import { type BlockType, type Catalog, LISTS } from "./catalog";
import type { BlockItem } from "./file";
import { isShortEnough, type Scalar } from "./node";
import { DECIMAL_MARK, readNumber, readTyped } from "./numbers";
import { type Entry, isInputSlot, isSlot, type Slot } from "./registry";
import { SIGNS } from "./speech";

/** Other ways to type what blocks show. */
const SPELLINGS = new Map(
  Object.entries({ "*": "×", "/": "÷", "-": "−", "<=": "≤", ">=": "≥", "==": "=", "!=": "≠", secs: "seconds" }),
);

/** A sign, or a run of anything else. A minus counts as a sign only on its own. */
const WORD = /[<>!=]=|[<>=≤≥≠+*/×÷%]|(?:(?!!=)[^\s<>=≤≥≠+*/×÷%])+/g;

interface Word {
  /** In lower case, with a sign as blocks show it. */
  text: string;
  start: number;
  end: number;
}

export const wordsOf = (text: string): Word[] =>
  [...text.matchAll(WORD)].map(({ 0: word, index }) => ({
    text: SPELLINGS.get(word) ?? word.toLowerCase(),
    start: index,
    end: index + word.length,
  }));

const isNumeric = (word: string): boolean => /^[-−]?[.,]?\d[\d.,]*$/.test(word);
const takesText = ({ type }: Slot): boolean => type === "STRING" || type === "ANY" || type === "CODE";
const takesNumber = (slot: Slot): boolean => slot.type === "NUMBER" || (takesText(slot) && !slot.holds);
/** Words do not replace the block that a list slot comes with, since they would be the list's items and not its name. */
const takesWords = (slot: Slot): boolean =>
  takesText(slot) || slot.type === "NAME" || (slot.type === "LIST" && typeof slot.default !== "object");
const takesName = ({ type, holds }: Slot): boolean => type === "NAME" || Boolean(holds);

const picksEntry = ({ type }: Slot): boolean => type in LISTS && type !== "ENTITY";
const isSign = ({ text }: Word): boolean => SIGNS.has(text);

/** A sentence's own first words, which people type before a block's. */
const OPENERS = ["when", "if", "then"];

/** The blocks that a name stands for beside a sign, as in "lives < 1". */
const GETTERS = ["wb.worldget", "wb.wbget"];

/** In words. */
const LONGEST_CHOICE = 6;

const TRUTHS: Entry[] = ["true", "false"].map((name) => ({ id: name, name }));

/**
 * What each way of accounting for a word costs; the cheapest reading is the likeliest. A word may be a whole label or
 * value, only the start of one, free text, or left over. A jump is to a slot that does not come next on the block.
 */
const COST = { label: -2, value: 0, start: 1, jump: 2, text: 3, stray: 8 };

/** The cost of leaving out some of a block's first label: "set lives" means "Set" sooner than "Set item". */
const HALF_NAMED = 3;

/** What a dropdown could offer besides the entries that it has. For a slot that holds a name, those in use. */
export type MoreChoices = (slot: Slot) => Entry[];

/** Some typing read as one block, such as "key left" or "set lives to 3": each word is a label or fills a slot. */
export class Phrase {
  /** The slots that the typing fills. */
  readonly values = new Map<Slot, Scalar | BlockItem>();
  /** How each word, or run of words, was accounted for. */
  readonly steps: (keyof typeof COST)[] = [];
  /** The typing starts with a word of the block, or has its sign. */
  isAnchored = false;
  hasLabel = false;

  /** The words on the block that are not used yet, each with the index of its piece. The name comes before all pieces. */
  private labels: { text: string; at: number }[];
  /** The rest of a name that the block does not show. It counts only when it is typed from its start. */
  private hiddenName: string[];
  /** The last piece that was typed. */
  private at = -1;
  private words: Word[];
  private isInDoubt = false;

  constructor(
    private catalog: Catalog,
    readonly type: BlockType,
    private typed: string,
    private moreChoices: MoreChoices,
  ) {
    const labelsOf = (text: string, at: number) => wordsOf(text).map((word) => ({ text: word.text, at }));
    this.hiddenName = type.show_name ? [] : wordsOf(type.name).map(({ text }) => text);
    this.labels = [
      ...(type.show_name ? labelsOf(type.name, -1) : []),
      ...type.content.flatMap((piece, at) =>
        isSlot(piece) ? [] : labelsOf(`${piece.text} ${SIGNS.get(piece.text) ?? ""}`, at),
      ),
    ];
    this.words = wordsOf(typed);
    const first = this.words[0]?.text ?? "";
    if (OPENERS.includes(first) && !wordsOf(type.name).some(({ text }) => text === first)) this.words.shift();
    while (this.words.length > 0) this.readNext();
    // In "wait 500 ms" or "set lives += 1", what was not understood may change what the value means.
    if (this.isInDoubt) for (const slot of this.values.keys()) if (takesNumber(slot)) this.values.delete(slot);
  }

  get cost(): number {
    const goesOn = this.values.size > 0 || this.steps.includes("text");
    const isHalfNamed = goesOn && this.labels.some(({ at }) => at === (this.type.show_name ? -1 : 0));
    return this.steps.reduce((sum, step) => sum + COST[step], isHalfNamed ? HALF_NAMED : 0);
  }

  /** If a word names nothing that the project has, no other entry of the list takes its place. */
  get block(): BlockItem {
    const template = this.catalog.template(this.type.kind);
    const inputs = { ...template.inputs };
    for (const slot of this.steps.includes("stray") ? this.open : []) {
      if (picksEntry(slot)) delete inputs[slot.id];
    }
    for (const [slot, value] of this.values) inputs[slot.id] = value;
    return { ...template, inputs };
  }

  /** The slots that the typing leaves as they come. */
  get open(): Slot[] {
    return this.type.content.filter(isInputSlot).filter((slot) => !this.values.has(slot));
  }

  private readNext(): void {
    const { text } = this.words[0] as Word;
    // In the middle of a phrase, a letter or two is more likely a name than the start of a label.
    const mayBeStart = this.steps.length === 0 || this.words.length === 1 || text.length > 2;
    if (this.label((label) => label === text || (text === "=" && label === "to" && this.awaitsAssignment))) {
      this.isAnchored ||= this.steps.length === 0 || SIGNS.has(text);
      this.steps.push("label");
    } else if (this.choice((name, typed) => name === typed) || this.number() || this.getter()) this.steps.push("value");
    else if (mayBeStart && this.label((label) => label.startsWith(text))) this.steps.push("start");
    else if (this.choice((name, typed) => ` ${name}`.includes(` ${typed}`))) this.steps.push("start");
    else if (this.text()) this.steps.push("text");
    else {
      this.isInDoubt ||= this.values.size > 0;
      this.words.shift();
      this.steps.push("stray");
    }
  }

  /** A name has been typed, and its new value is all that is left. */
  private get awaitsAssignment(): boolean {
    return this.values.size > 0 && this.open.length === 1 && this.open[0]?.type === "ANY";
  }

  private label(matches: (label: string) => boolean): boolean {
    const [next] = this.hiddenName;
    const isName = next !== undefined && this.values.size === 0 && matches(next);
    const label = this.labels.find(({ text }) => matches(text));
    if (!isName && !label) return false;
    if (isName) this.hiddenName.shift();
    // A name says nothing of which slot comes next.
    if (label && (!isName || label.at === this.at + 1)) this.at = label.at;
    this.labels = this.labels.filter((other) => other !== label);
    this.words.shift();
    this.hasLabel = true;
    return true;
  }

  /** Takes as many words as name a choice, and of several choices the shortest. */
  private choice(matches: (name: string, typed: string) => boolean): boolean {
    for (const slot of this.inTurn().filter(({ holds }) => !holds)) {
      const choices =
        slot.type === "BOOLEAN" ? TRUTHS : [...(this.catalog.choices(slot) ?? []), ...this.moreChoices(slot)];
      for (let count = Math.min(this.words.length, LONGEST_CHOICE); count > 0; count--) {
        const typed = this.stretch(count).toLowerCase();
        const found = choices.filter(({ name }) => matches(name.toLowerCase(), typed));
        const [chosen] = found.sort((a, b) => a.name.length - b.name.length);
        if (chosen) return this.fill(slot, count, slot.type === "BOOLEAN" ? chosen.id === "true" : chosen.id);
      }
    }
    return false;
  }

  private number(): boolean {
    const slot = isNumeric(this.stretch(1)) && this.inTurn().find(takesNumber);
    if (!slot || slot.type === "STRING" || slot.type === "CODE") return false;
    // "1 500" is one number, unless another slot awaits the 500.
    const isLast = this.open.filter(takesNumber).length === 1;
    const goesOn = (count: number): boolean => {
      const group = this.words[count]?.text ?? "";
      return (
        /^\d{3}/.test(group) && (isLast || group[0] === "0") && !!readNumber(this.stretch(count + 1), DECIMAL_MARK)
      );
    };
    let count = 1;
    while (goesOn(count)) count++;
    return this.fill(slot, count);
  }

  /** Beside a sign, takes a name that the project has, or any name after its block's word, as in "get lives". */
  private getter(): boolean {
    const [slot] = this.inTurn();
    const signs = this.type.content.flatMap((piece) => (isSlot(piece) ? [] : wordsOf(piece.text).filter(isSign)));
    const hasSign = wordsOf(this.typed).some((word) => signs.some(({ text }) => text === word.text));
    const count = this.countUntil(isSign);
    if (!slot || !takesNumber(slot) || !hasSign || count === 0) return false;
    const typed = this.stretch(count);
    for (const type of this.catalog.blocks.filter(({ kind }) => GETTERS.includes(kind))) {
      const named = type.content.find(isSlot);
      if (!named) continue;
      const isSpelled = count > 1 && this.words[0]?.text === type.name.toLowerCase();
      const name = isSpelled ? typed.slice(type.name.length).trim() : typed;
      const known = this.catalog.choices(named) ?? this.moreChoices(named);
      const entry =
        known.find((entry) => entry.name === name) ??
        known.find((entry) => entry.name.toLowerCase() === name.toLowerCase());
      const id = entry?.id ?? (isSpelled && named.holds && isShortEnough(name) ? name : undefined);
      if (id) return this.fill(slot, count, { ...this.catalog.template(type.kind), inputs: { [named.id]: id } });
    }
    return false;
  }

  /** Text runs up to the next label, or to a value that a later slot can take. In a name or a value, a sign ends it too. */
  private text(): boolean {
    const slot = this.inTurn().find(takesWords);
    if (!slot || !this.hasLabel || !isShortEnough(this.typed)) return false;
    const at = this.type.content.indexOf(slot);
    // Where an entry of the project's comes next, a word is more likely one that it lacks.
    if (this.inTurn().slice(0, this.inTurn().indexOf(slot)).some(picksEntry)) return false;
    const hasNumberAfter = this.type.content.slice(at + 1).some((piece) => isSlot(piece) && takesNumber(piece));
    const hasAnyAfter = this.type.content.slice(at + 1).some(({ type }) => type === "ANY");
    const ends = ({ text }: Word): boolean =>
      (hasNumberAfter && isNumeric(text)) ||
      (hasAnyAfter && TRUTHS.some(({ name }) => name === text)) ||
      this.labels.some((label) => label.at > at && label.text === text);
    const endsAtSign = takesName(slot) || slot.type === "ANY";
    const count = this.countUntil((word, index) => (endsAtSign && isSign(word)) || (index > 0 && ends(word)));
    // In "set hero Bob", nothing tells where the name ends and its value begins.
    const isUnsure = takesName(slot) && hasAnyAfter && count > 1 && count === this.words.length;
    if (isUnsure) this.words.splice(0, count);
    return isUnsure || (count > 0 && this.fill(slot, count));
  }

  private countUntil(ends: (word: Word, index: number) => boolean): number {
    const count = this.words.findIndex(ends);
    return count < 0 ? this.words.length : count;
  }

  /** The open slots, starting after the last piece that was typed. */
  private inTurn(): Slot[] {
    const isPassed = (slot: Slot): number => Number(this.type.content.indexOf(slot) < this.at);
    return this.open.sort((a, b) => isPassed(a) - isPassed(b));
  }

  private stretch(count: number): string {
    return this.typed.slice(this.words[0]?.start, this.words[count - 1]?.end);
  }

  private fill(slot: Slot, count: number, value?: Scalar | BlockItem): true {
    this.values.set(slot, value ?? readTyped(this.stretch(count), slot.type, DECIMAL_MARK) ?? "");
    const at = this.type.content.indexOf(slot);
    if (at !== this.at + 1) this.steps.push("jump");
    this.at = at;
    this.words.splice(0, count);
    return true;
  }
}
