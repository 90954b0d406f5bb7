import { useQuery } from "@tanstack/react-query";
import { useEffect, useRef, useState } from "react";
import { api } from "../api/client";
import { useProject } from "../api/project";
import { inScript } from "../api/queries";
import { useEditor } from "../editor";
import { useDraft } from "../local/drafts";
import { Some } from "../ui/Some";
import { Empty, Loaded } from "../ui/states";
import { Composer } from "./Composer";
import { Subject } from "./Subject";
import { ThreadCard } from "./ThreadCard";
import { changeThreads, isOpen, type Thread, threadsQuery, unreadIn, wish } from "./threads";
import "./comments.css";

const FIRST_THREADS = 20;

/** The panel's tab: a box for a new thread, the open threads from the newest, and the resolved ones. */
export default function Comments() {
  const { scriptId } = useEditor();
  const query = useQuery(threadsQuery(scriptId));
  const canComment = useProject().role !== "viewer";
  return (
    <div className="comments stack" key={scriptId} tabIndex={-1}>
      {canComment && <NewThread />}
      <Loaded query={query}>{(threads) => <Threads threads={threads.toReversed()} canComment={canComment} />}</Loaded>
    </div>
  );
}

function NewThread() {
  const { scriptId, selection, whenSaved, announce } = useEditor();
  const [text = "", setText] = useDraft<string>(`${scriptId}/comment`);
  const [uid] = selection;
  const box = useRef<HTMLTextAreaElement>(null);
  const isWanted = wish.use() === "write";
  useEffect(() => {
    if (!isWanted) return;
    // After the menu that asked for this has given the focus back to the canvas.
    const frame = requestAnimationFrame(() => {
      box.current?.focus();
      wish.set(undefined);
    });
    return () => cancelAnimationFrame(frame);
  }, [isWanted]);

  const send = async (): Promise<void> => {
    await whenSaved();
    await changeThreads(api.POST("/scripts/{script}/threads", { ...inScript(scriptId), body: { uid, text } }));
    setText(undefined);
    announce("Comment added.");
  };
  return (
    <div className="new-thread">
      <Composer
        label="New comment"
        submit="Comment"
        text={text}
        ref={box}
        onChange={(typed) => setText(typed || undefined)}
        send={send}
      />
      {uid ? <Subject uid={uid} /> : <small>On the whole script. Select a block or a sentence to pin it there.</small>}
    </div>
  );
}

function Threads({ threads, canComment }: { threads: Thread[]; canComment: boolean }) {
  const { selection } = useEditor();
  const [showsResolved, setShowsResolved] = useState(false);
  const [open, resolved] = [threads.filter(isOpen), threads.filter((thread) => !isOpen(thread))];
  const isSelected = ({ uid }: Thread): boolean => uid !== null && selection.includes(uid);
  const first = open.find(isSelected);
  const shown = Math.max(FIRST_THREADS, open.findLastIndex(isSelected) + 1);
  const draw = (thread: Thread) => (
    <ThreadCard
      key={thread.id}
      thread={thread}
      canComment={canComment}
      isSelected={isSelected(thread)}
      leads={thread === first}
    />
  );
  if (threads.length === 0) {
    return (
      <Empty title="No comments yet">
        <p>Comments are for the people in this project. They never reach the game.</p>
      </Empty>
    );
  }
  return (
    <>
      <Some key={shown} items={open} first={shown} className="stack">
        {draw}
      </Some>
      {resolved.length > 0 && (
        <details onToggle={({ currentTarget }) => setShowsResolved(currentTarget.open)}>
          <summary>
            Resolved ({resolved.length}){" "}
            {unreadIn(resolved) > 0 && <span className="badge unread">{unreadIn(resolved)} new</span>}
          </summary>
          {showsResolved && (
            <Some items={resolved} first={FIRST_THREADS} className="stack">
              {draw}
            </Some>
          )}
        </details>
      )}
    </>
  );
}
