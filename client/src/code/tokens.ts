import { KEYWORDS, OBJECTS } from "../model/constants";

const CONSTANTS = ["true", "false", ...OBJECTS];

const NAME = String.raw`[\p{L}_][\p{L}\p{N}_]*`;
const TEXT = String.raw`"(?:[^"\\\n]|\\.)*"?`;

/** One pattern colours Prose, stuck rules and JSON: they spell text, numbers and comments alike. */
const TOKEN = new RegExp(
  [
    String.raw`(?<comment>//.*|/\*[^]*?(?:\*/|$))`,
    `(?<string>${TEXT})`,
    String.raw`(?<number>\d*\.?\d+(?:[eE][+-]?\d+)?)`,
    NAME,
  ].join("|"),
  "gu",
);

export const TOKEN_TYPES = ["comment", "string", "number", "keyword", "constant", "call"] as const;

export interface Token {
  from: number;
  to: number;
  type: (typeof TOKEN_TYPES)[number];
}

function typeOf({ 0: word, groups = {}, index, input }: RegExpExecArray): Token["type"] | undefined {
  const next = input[index + word.length];
  if (groups.comment) return "comment";
  if (groups.string) return next === ":" ? "call" : "string";
  if (groups.number) return "number";
  if (CONSTANTS.includes(word)) return "constant";
  if (KEYWORDS.includes(word)) return "keyword";
  return next === "(" ? "call" : undefined;
}

/** The stretches of a text that have a colour. */
export function* tokens(text: string): Generator<Token, undefined> {
  for (const match of text.matchAll(TOKEN)) {
    const type = typeOf(match);
    if (type) yield { from: match.index, to: match.index + match[0].length, type };
  }
}
