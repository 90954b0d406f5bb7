import { autocompletion, type CompletionSource, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import {
  bracketMatching,
  HighlightStyle,
  indentOnInput,
  indentUnit,
  StreamLanguage,
  type StringStream,
  syntaxHighlighting,
} from "@codemirror/language";
import { searchKeymap } from "@codemirror/search";
import { EditorState, type Extension, StateEffect, StateField } from "@codemirror/state";
import {
  Decoration,
  type DecorationSet,
  drawSelection,
  EditorView,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { Tag } from "@lezer/highlight";
import { KEYWORDS, OBJECTS } from "../model/constants";
import type { Range } from "./offsets";
import { TOKEN_TYPES, type Token, tokens } from "./tokens";

const TAGS = Object.fromEntries(TOKEN_TYPES.map((type) => [`prose_${type}`, Tag.define()]));

interface Lexing {
  inComment: boolean;
  depth: number;
  /** The tokens of the current line that are still to come. */
  ahead: Token[];
}

function readLine(line: string, state: Lexing): void {
  const opening = state.inComment ? "/*" : "";
  const text = opening + line;
  const found = [...tokens(text)];
  const last = found.at(-1);
  state.inComment =
    last !== undefined && text.startsWith("/*", last.from) && !text.slice(last.from + 2, last.to).endsWith("*/");
  state.ahead = found.map(({ from, to, type }) => ({ from: from - opening.length, to: to - opening.length, type }));
}

function token(stream: StringStream, state: Lexing): string | null {
  if (stream.sol()) readLine(stream.string, state);
  const [next] = state.ahead;
  if (next && next.from <= stream.pos) {
    state.ahead.shift();
    stream.pos = next.to;
    return `prose_${next.type}`;
  }
  const sign = stream.next() as string;
  state.depth += Number("{[".includes(sign)) - Number("}]".includes(sign));
  return null;
}

const language = StreamLanguage.define<Lexing>({
  startState: () => ({ inComment: false, depth: 0, ahead: [] }),
  token,
  tokenTable: TAGS,
  indent: ({ depth }, rest, { unit }) => Math.max(0, depth - Number(/^[}\]]/.test(rest))) * unit,
  languageData: { commentTokens: { line: "//" }, indentOnInput: /^\s*[}\]]$/ },
});

const colors = HighlightStyle.define(
  TOKEN_TYPES.map((type) => ({ tag: TAGS[`prose_${type}`] as Tag, color: `var(--code-${type})` })),
);

const theme = EditorView.theme({
  "&": { height: "100%" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "1.55" },
  ".cm-content": { padding: "0.5rem 0" },
  mark: { background: "var(--code-selected)", color: "inherit" },
  ".cm-cursor": { borderLeft: "2px solid var(--text)" },
  ".cm-gutters": { border: "0", background: "var(--surface)", color: "var(--muted)" },
  ".cm-lineNumbers .cm-gutterElement": { minWidth: "2.2rem" },
  ".cm-selectionBackground, &.cm-focused > .cm-scroller > .cm-selectionLayer .cm-selectionBackground": {
    background: "var(--code-selected)",
  },
  ".cm-tooltip, .cm-panels, .cm-textfield, .cm-button": {
    border: "1px solid var(--line)",
    background: "var(--surface)",
    color: "var(--text)",
  },
  ".cm-tooltip-autocomplete > ul > li[aria-selected]": { background: "var(--accent-soft)", color: "var(--text)" },
});

export const setHighlight = StateEffect.define<Range | undefined>();

const highlight = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(shown, { effects, docChanged }) {
    const effect = effects.find((effect) => effect.is(setHighlight));
    if (!effect && !docChanged) return shown;
    const range: Range | undefined = effect?.value;
    return Decoration.set(range ? Decoration.mark({ tagName: "mark" }).range(range.from, range.to) : []);
  },
  provide: (field) => EditorView.decorations.from(field),
});

/** What completion offers. */
export interface Vocabulary {
  /** Between quotes. */
  names: readonly string[];
  calls: readonly string[];
}

export function completing(vocabulary: () => Vocabulary | undefined): Extension {
  const source: CompletionSource = (context) => {
    const { names, calls } = vocabulary() ?? {};
    const line = context.state.doc.lineAt(context.pos);
    const typed = line.text.slice(0, context.pos - line.from);
    const last = [...tokens(typed)].find(({ to }) => to === typed.length);
    if (!names || !calls || last?.type === "comment") return null;
    if (last?.type === "string") {
      if (last.to - last.from > 1 && typed.endsWith('"')) return null;
      const options = names.map((label) => ({ label, apply: JSON.stringify(label).slice(1, -1) }));
      return { from: line.from + last.from + 1, options };
    }
    const word = context.matchBefore(/\b[a-z_]\w+/i);
    return word && { from: word.from, options: [...KEYWORDS, ...OBJECTS, ...calls].map((label) => ({ label })) };
  };
  return autocompletion({ override: [source], icons: false });
}

/** Tab is left to move the focus, so the keyboard is never trapped; lines indent by themselves. */
export const basics = (indent: string): Extension => [
  language,
  syntaxHighlighting(colors),
  theme,
  highlight,
  lineNumbers(),
  history(),
  drawSelection(),
  highlightSpecialChars(),
  indentOnInput(),
  bracketMatching(),
  closeBrackets(),
  indentUnit.of(indent),
  EditorState.tabSize.of(2),
  EditorView.lineWrapping,
  keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap, ...searchKeymap]),
];
