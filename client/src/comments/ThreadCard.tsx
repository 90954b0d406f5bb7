import { type RefObject, useEffect, useRef, useState } from "react";
import { api } from "../api/client";
import { useEditor } from "../editor";
import { useDraft } from "../local/drafts";
import type { Item } from "../model/file";
import { Icon } from "../ui/Icon";
import { attempt } from "../ui/toast";
import { Comment } from "./Comment";
import { Composer } from "./Composer";
import { Subject } from "./Subject";
import { changeThreads, isOpen, type Thread, wish } from "./threads";

type Path = { script: string; thread: string };

interface Props {
  thread: Thread;
  canComment: boolean;
  isSelected: boolean;
  /** The first of those that are selected, which is brought into view. */
  leads: boolean;
}

export function ThreadCard({ thread, canComment, isSelected, leads }: Props) {
  const { scriptId, announce } = useEditor();
  const path = { script: scriptId, thread: thread.id };
  const card = useRef<HTMLLIElement>(null);
  const [reply, setReply] = useDraft<string>(`${thread.id}/reply`);
  const [isReplying, setIsReplying] = useState(false);
  useMarkSeen(card, path, thread.comments.findLast(({ unread }) => unread)?.number);

  const isWanted = wish.use() === "read" && leads;
  useEffect(() => {
    if (leads) card.current?.scrollIntoView({ block: "nearest" });
    if (!isWanted) return;
    card.current?.focus();
    wish.set(undefined);
  }, [leads, isWanted]);

  const takeFocus = (): void => card.current?.focus();
  const endReply = (): void => {
    setReply(undefined);
    setIsReplying(false);
    takeFocus();
  };
  // The draft goes before the list is read again, when a resolved thread gets a new card that would find it.
  const send = () =>
    changeThreads(
      api
        .POST("/scripts/{script}/threads/{thread}/comments", { params: { path }, body: { text: reply ?? "" } })
        .then((answer) => {
          endReply();
          return answer;
        }),
    );
  const resolve = async (): Promise<void> => {
    const resolved = isOpen(thread);
    // The card is about to move to the other list.
    card.current?.closest<HTMLElement>(".comments")?.focus({ preventScroll: true });
    await changeThreads(api.PATCH("/scripts/{script}/threads/{thread}", { params: { path }, body: { resolved } }));
    announce(resolved ? "Resolved." : "Opened again.");
  };

  return (
    <li className="thread" ref={card} tabIndex={-1} aria-current={isSelected || undefined}>
      <Subject uid={thread.uid} quote={(thread.quote as Item | null) ?? undefined} />
      {thread.comments.map((comment) => (
        <Comment key={comment.number} comment={comment} path={path} canComment={canComment} onEdited={takeFocus} />
      ))}
      {!isOpen(thread) && <small>Resolved by {thread.resolved_by ?? "a former user"}</small>}
      {canComment &&
        (isReplying || reply !== undefined ? (
          <Composer
            label="Your reply"
            submit="Reply"
            text={reply ?? ""}
            autoFocus={isReplying}
            onChange={(typed) => {
              setIsReplying(true);
              setReply(typed || undefined);
            }}
            send={send}
            onCancel={endReply}
          />
        ) : (
          <div className="line-up">
            <button type="button" className="button" onClick={() => setIsReplying(true)}>
              Reply
            </button>
            <button type="button" className="button quiet" onClick={() => attempt(resolve)}>
              <Icon name={isOpen(thread) ? "check" : "undo"} /> {isOpen(thread) ? "Resolve" : "Reopen"}
            </button>
          </div>
        ))}
    </li>
  );
}

/** Tells the server how far this person has read, once the thread has been on their screen. */
function useMarkSeen(card: RefObject<HTMLElement | null>, { script, thread }: Path, number: number | undefined): void {
  useEffect(() => {
    if (number === undefined) return;
    const observer = new IntersectionObserver((entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      observer.disconnect();
      const params = { path: { script, thread } };
      // If it fails, the thread simply stays unread.
      changeThreads(api.PUT("/scripts/{script}/threads/{thread}/seen", { params, body: { number } })).catch(
        console.warn,
      );
    });
    observer.observe(card.current as HTMLElement);
    return () => observer.disconnect();
  }, [card, script, thread, number]);
}
