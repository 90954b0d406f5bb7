import { useMemo } from "react";
import { ROWS, type ScriptFile, toBareSentence, toFile, toItem } from "../model/file";
import type { ExternalStep } from "../model/history";
import type { Plan, PlanOutcome } from "../model/plan";
import type { Diagnostic, Fix } from "../model/problems";
import { numberOf, say } from "../model/speech";
import { useDocumentHandle } from "../project/handle";
import { useWatch } from "./context";
import type { Session } from "./state/session";
import { PANEL, SELECTION } from "./state/topics";

interface EditorHandle {
  /** The script that the rest acts on. It follows the editor's `scriptId` one render later. */
  scriptId: string;
  /** The uids of the selected blocks or sentences. */
  selection: string[];
  readOnly: boolean;
  /** Selects a block or sentence and scrolls to it. With `focus` the keyboard goes there too, or into its `slot`. */
  reveal(uid: string, options?: { focus?: boolean; slot?: number | null }): void;
  /** Makes a fix's edits as one gesture, which undo takes back. */
  applyFix(fix: Fix): void;
  /** Makes edits that were worked out from an older state, as one gesture. What would take others' work is held back. */
  applyPlan(label: string, plan: Plan): PlanOutcome;
  /** The script as it is now. */
  read(): ScriptFile;
  /** Settles once HTTP reads reflect every edit so far. Fails, with a message for people, while offline. */
  whenSaved(): Promise<void>;
  /** Settles once the script is as current as it can be. Fails, with a message for people, if it cannot be opened. */
  whenOpen(): Promise<void>;
  /** Puts a change that was made elsewhere on the undo stack. */
  pushUndo(step: ExternalStep): void;
  /** Says something to a screen reader. */
  announce(text: string): void;
  /** Opens the side panel, if it is closed. */
  showPanel(): void;
  /** Replaces the classes that a running game has put on nodes. */
  mark(marks: readonly [uid: string, name: string][]): void;
  /** Replaces the faults that a running game shows on them. */
  showFaults(faults: readonly Diagnostic[]): void;
  describe(uid: string | undefined): Description | undefined;
}

/** A block or sentence that stands in the script. */
interface Description {
  words: string;
  /** The uid and the number of the sentence that it is, or is in. */
  sentence: string;
  number: string;
  /** Whether that sentence has both a WHEN and a THEN. */
  isComplete: boolean;
}

function describe({ tree, catalog }: Session, uid: string | undefined): Description | undefined {
  const node = tree.find(uid);
  const sentence = node?.lineage().find((around) => around.isSentence);
  if (!node || !sentence) return undefined;
  const words = say(catalog, node.isSentence ? toBareSentence(node) : toItem(node));
  const isComplete = ROWS.every((row) => sentence.children(row).length > 0);
  return { words, sentence: sentence.id, number: numberOf(sentence), isComplete };
}

/** The editor, for components in its `panel` and `actions`. They are drawn again when the selection changes. */
export function useEditor(): EditorHandle {
  const { session, readOnly } = useWatch(SELECTION);
  const { selection } = session;
  const lists = useDocumentHandle();
  const methods = useMemo<Omit<EditorHandle, "selection" | "readOnly">>(
    () => ({
      scriptId: session.connection.documentId,
      reveal: (uid, options) => session.reveal(uid, options),
      applyFix: (fix) => session.applyFix(fix),
      applyPlan: (label, plan) => session.applyPlan(label, plan),
      read: () => toFile(session.tree),
      whenSaved: () => session.connection.whenSaved().then(() => lists.whenSaved()),
      whenOpen: () =>
        session.connection.whenSaved().catch((error) => (session.canEdit ? undefined : Promise.reject(error))),
      pushUndo: (step) => session.history.push(step),
      announce: (text) => session.notices.announce(text),
      showPanel: () => session.signals.emit([PANEL]),
      mark: (marks) => session.marks.set(marks),
      showFaults: (faults) => session.marks.setFaults(faults),
      describe: (uid) => describe(session, uid),
    }),
    [session, lists],
  );
  return useMemo(
    () => ({ ...methods, readOnly, selection: [...selection].map((node) => node.id) }),
    [methods, readOnly, selection],
  );
}
