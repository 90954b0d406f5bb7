import { setDiagnostics } from "@codemirror/lint";
import { Compartment, EditorState, type Text, Transaction } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import { useEffect, useLayoutEffect, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { Note } from "../ui/Form";
import { ProblemRow } from "../ui/ProblemRow";
import type { Mark, Marked } from "./marks";
import { difference, type Range } from "./offsets";
import { basics, completing, setHighlight, type Vocabulary } from "./setup";

interface CodeEditorProps {
  label: string;
  text: string;
  onChange(text: string): void;
  /** Ctrl+S or Ctrl+Enter. */
  onSubmit(): void;
  /** The user moved the caret without typing. */
  onCaret?(index: number): void;
  readOnly?: boolean;
  autoFocus?: boolean;
  indent?: string;
  marked?: Marked;
  vocabulary?: Vocabulary;
  /** A stretch to highlight and put the caret before, whenever it changes. Selected, one key would wipe it. */
  show?: Range;
}

const access = new Compartment();

const texts = new WeakMap<Text, string>();

/** Joining a long text's lines is slow, and each keystroke asks twice. */
function textOf({ doc }: EditorState): string {
  if (!texts.has(doc)) texts.set(doc, doc.toString());
  return texts.get(doc) as string;
}

function createView(host: HTMLElement, props: { current: CodeEditorProps }): EditorView {
  const { label, text, indent = "\t" } = props.current;
  const submit = (): boolean => {
    props.current.onSubmit();
    return true;
  };
  const listener = EditorView.updateListener.of(({ docChanged, transactions, state }) => {
    if (transactions.some((made) => made.annotation(Transaction.remote))) return;
    // At once, or Ctrl+S straight after a key would save the text without that key.
    if (docChanged) flushSync(() => props.current.onChange(textOf(state)));
    else if (transactions.some((made) => made.isUserEvent("select")))
      props.current.onCaret?.(state.selection.main.head);
  });
  // In a shadow root CodeMirror adopts its style sheets, where on the page it would add an inline style element,
  // which the content security policy forbids.
  const root = host.attachShadow({ mode: "open" });
  const extensions = [
    keymap.of(["Mod-s", "Mod-Enter"].map((key) => ({ key, run: submit }))),
    basics(indent),
    completing(() => props.current.vocabulary),
    access.of([]),
    listener,
    EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
  ];
  return new EditorView({ doc: text, extensions, parent: root, root });
}

function select(view: EditorView, { from, to }: Range): void {
  const [anchor, head] = [from, to].map((index) => Math.min(index, view.state.doc.length)) as [number, number];
  view.dispatch({ selection: { anchor, head }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
}

/** A text editor with colours and completion, and its errors and hints listed beneath it. */
export default function CodeEditor(props: CodeEditorProps) {
  const { text, readOnly = false, marked, show } = props;
  const latest = useRef(props);
  latest.current = props;
  const host = useRef<HTMLDivElement>(null);
  const [view, setView] = useState<EditorView>();

  useLayoutEffect(() => {
    const created = createView(host.current as HTMLElement, latest);
    if (latest.current.autoFocus) created.focus();
    setView(created);
    return () => created.destroy();
  }, []);

  useLayoutEffect(() => {
    if (!view || textOf(view.state) === text) return;
    const annotations = [Transaction.remote.of(true), Transaction.addToHistory.of(false)];
    view.dispatch({ changes: difference(textOf(view.state), text.replace(/\r\n?/g, "\n")), annotations });
  }, [view, text]);

  useEffect(() => view?.dispatch({ effects: access.reconfigure(EditorState.readOnly.of(readOnly)) }), [view, readOnly]);

  // Marks for older text are not set anew: the editor has moved them along with the typing.
  const isCurrent = !marked || marked.text === text;
  useEffect(() => {
    if (view && isCurrent) view.dispatch(setDiagnostics(view.state, marked?.marks ?? []));
  }, [view, marked, isCurrent]);

  const { from, to } = show ?? {};
  useEffect(() => {
    if (!view) return;
    const end = Math.min(to ?? 0, view.state.doc.length);
    view.dispatch({ effects: setHighlight.of(from !== undefined && from < end ? { from, to: end } : undefined) });
    if (from !== undefined) select(view, { from, to: from });
  }, [view, from, to]);

  const row = (mark: Mark) => {
    if (!view) return null;
    const insert = mark.fix?.replacement;
    const goThere = (): void => {
      select(view, mark);
      view.focus();
    };
    const fix = (): void => {
      view.dispatch({ changes: { from: mark.from, to: mark.to, insert: insert ?? "" } });
      view.focus();
    };
    return (
      <ProblemRow
        key={`${mark.from} ${mark.message}`}
        problem={mark}
        place={`Line ${view.state.doc.lineAt(Math.min(mark.from, view.state.doc.length)).number}`}
        isStale={!isCurrent}
        onShow={goThere}
        onFix={typeof insert === "string" && !readOnly ? fix : undefined}
      />
    );
  };

  return (
    <div className="code-editor">
      <div className="code-host" ref={host} />
      <div className="code-marks" aria-live="polite">
        {marked?.failure && <Note tone="error">{marked.failure}</Note>}
        {marked && marked.marks.length > 0 && <ul aria-label="Problems in the text">{marked.marks.map(row)}</ul>}
      </div>
    </div>
  );
}
