import { useMemo } from "react";
import type { ExternalStep } from "../model/history";
import type { Fix } from "../model/problems";
import { useWatch } from "./context";
import { SELECTION } from "./state/topics";

export interface EditorHandle {
  /** The script that the rest acts on. It follows the editor's `scriptId` one render later. */
  scriptId: string;
  /** The uids of the selected blocks or sentences. */
  selection: string[];
  readOnly: boolean;
  /** Selects a block or sentence and scrolls to it. With `focus` the keyboard goes there too, or into its `slot`. */
  reveal(uid: string, options?: { focus?: boolean; slot?: number | null }): void;
  /** Makes the server's edits as one gesture, which undo takes back. */
  applyFix(fix: Fix): void;
  /** Settles once HTTP reads reflect every edit so far. Fails, with a message for people, while offline. */
  whenSaved(): Promise<void>;
  /** Puts a change that was made elsewhere on the undo stack. */
  pushUndo(step: ExternalStep): void;
  /** Says something to a screen reader. */
  announce(text: string): void;
}

/** The editor, for components in its `panel` and `actions`. They are drawn again when the selection changes. */
export function useEditor(): EditorHandle {
  const { session, readOnly } = useWatch(SELECTION);
  const { selection } = session;
  const methods = useMemo<Omit<EditorHandle, "selection" | "readOnly">>(
    () => ({
      scriptId: session.connection.copy.scriptId,
      reveal: (uid, options) => session.reveal(uid, options),
      applyFix: (fix) => session.applyFix(fix),
      whenSaved: () => session.connection.whenSaved(),
      pushUndo: (step) => session.history.push(step),
      announce: (text) => session.notices.announce(text),
    }),
    [session],
  );
  return useMemo(
    () => ({ ...methods, readOnly, selection: [...selection].map((node) => node.id) }),
    [methods, readOnly, selection],
  );
}
