import { useEffect, useEffectEvent, useRef } from "react";
import { api } from "../api/client";
import { inScript } from "../api/queries";
import { useEditor } from "../editor";
import { useDraft } from "../local/drafts";
import { Note } from "../ui/Form";
import { Composer } from "./Composer";
import { type About, Subject, useSubject } from "./Subject";
import { changeThreads, wish } from "./threads";

/** A comment that is not sent yet. */
export interface Draft extends About {
  text: string;
}

/** Gives the way to start a thread, and what to show of its subject meanwhile. */
export function useStartThread(about: About) {
  const { scriptId, whenSaved, announce } = useEditor();
  const { uid, isDeleted } = useSubject(about);
  const start = async (text: string): Promise<void> => {
    await whenSaved();
    const body = { uid: isDeleted ? undefined : uid, text };
    await changeThreads(api.POST("/scripts/{script}/threads", { ...inScript(scriptId), body }));
    announce("Comment added.");
  };
  const subject = (
    <>
      <Subject about={about} />
      {isDeleted && (
        <Note tone="hint">
          What you are writing about has been deleted. Unless it comes back, your comment will be on the whole script.
        </Note>
      )}
    </>
  );
  return { start, subject };
}

/** The box for a new thread. It is about the selection until the first letter is typed, and then keeps to that. */
export function NewThread() {
  const { scriptId, selection } = useEditor();
  const [kept, setDraft] = useDraft<Draft | string>(`${scriptId}/comment`);
  // Version 0.1.0 kept only the text.
  const draft = typeof kept === "string" ? { text: kept } : kept;
  const selected = useSubject({ uid: selection[0] });
  const about = useSubject(draft ?? selected);
  const { start, subject } = useStartThread(about);
  const keep = (text: string, { uid, quote }: About): void => setDraft(text ? { text, uid, quote } : undefined);
  const text = draft?.text ?? "";

  const box = useRef<HTMLTextAreaElement>(null);
  const isWanted = wish.use() === "write";
  const begin = useEffectEvent((): void => {
    if (draft && !draft.uid) keep(text, selected);
    box.current?.focus();
    wish.set(undefined);
  });
  useEffect(() => {
    if (!isWanted) return;
    // After the menu that asked for this has given the focus back to the canvas.
    const frame = requestAnimationFrame(() => begin());
    return () => cancelAnimationFrame(frame);
  }, [isWanted]);

  const repin = (): void => {
    keep(text, selected);
    box.current?.focus();
  };
  return (
    <div className="new-thread">
      <Composer
        label="New comment"
        submit="Comment"
        text={text}
        ref={box}
        onChange={(typed) => keep(typed, about)}
        send={() => start(text).then(() => setDraft(undefined))}
      />
      {about.uid ? subject : <small>On the whole script. Select a block or a sentence to pin it there.</small>}
      {about.uid !== selected.uid && !(about.isDeleted && !selected.uid) && (
        <button type="button" className="button quiet repin" onClick={repin}>
          {selected.uid ? "Pin it to the selection" : "Unpin it"}
        </button>
      )}
    </div>
  );
}
