import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useProject } from "../api/project";
import { useEditor } from "../editor";
import { Some } from "../ui/Some";
import { Empty, Loaded } from "../ui/states";
import { NewThread } from "./NewThread";
import { useDraftedBoxes } from "./ThreadBox";
import { ThreadCard } from "./ThreadCard";
import { deletedThread, isDeleted, isOpen, type Thread, threadsQuery, unreadIn } from "./threads";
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
      <Loaded query={query}>{(threads) => <Threads saved={threads.toReversed()} canComment={canComment} />}</Loaded>
    </div>
  );
}

/** Where a card stood when this person began to write in it. */
interface Place {
  index: number;
  isListedOpen: boolean;
}

function Threads({ saved, canComment }: { saved: Thread[]; canComment: boolean }) {
  const { selection } = useEditor();
  const [showsResolved, setShowsResolved] = useState(false);
  const [held, setHeld] = useState<ReadonlyMap<string, Place>>(new Map());
  const drafted = useDraftedBoxes(saved);
  const written = new Set(canComment ? [...held.keys(), ...drafted.keys()] : []);
  const threads = [...saved];
  for (const id of written) {
    if (!saved.some((thread) => thread.id === id)) threads.splice(held.get(id)?.index ?? 0, 0, deletedThread(id));
  }
  // A draft from an earlier visit is not left hidden among the resolved threads.
  const isListedOpen = (thread: Thread): boolean =>
    held.get(thread.id)?.isListedOpen ?? (isOpen(thread) || written.has(thread.id));
  const [open, resolved] = [threads.filter(isListedOpen), threads.filter((thread) => !isListedOpen(thread))];
  const isSelected = ({ uid }: Thread): boolean => uid !== null && selection.includes(uid);
  const first = open.find(isSelected);
  const needed = (list: Thread[]): number =>
    Math.max(FIRST_THREADS, list.findLastIndex((thread) => isSelected(thread) || written.has(thread.id)) + 1);
  const hold = (thread: Thread): (() => void) => {
    const place = { index: threads.indexOf(thread), isListedOpen: isListedOpen(thread) };
    setHeld((all) => new Map(all).set(thread.id, place));
    return () => setHeld((all) => new Map([...all].filter(([id]) => id !== thread.id)));
  };
  const draw = (thread: Thread) => (
    <ThreadCard
      key={thread.id}
      thread={thread}
      canComment={canComment}
      isSelected={isSelected(thread)}
      leads={thread === first}
      drafted={drafted.get(thread.id) ?? []}
      staysListed={!isDeleted(thread) && isOpen(thread) === isListedOpen(thread)}
      hold={() => hold(thread)}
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
      <Some items={open} first={needed(open)} className="stack">
        {draw}
      </Some>
      {resolved.length > 0 && (
        <details onToggle={({ currentTarget }) => setShowsResolved(currentTarget.open)}>
          <summary>
            Resolved ({resolved.length}){" "}
            {unreadIn(resolved) > 0 && <span className="badge unread">{unreadIn(resolved)} new</span>}
          </summary>
          {showsResolved && (
            <Some items={resolved} first={needed(resolved)} className="stack">
              {draw}
            </Some>
          )}
        </details>
      )}
    </>
  );
}
