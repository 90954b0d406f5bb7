import { type RefObject, useEffect, useEffectEvent, useLayoutEffect, useRef, useState } from "react";
import { api } from "../api/client";
import { useEditor } from "../editor";
import { Icon } from "../ui/Icon";
import { attempt } from "../ui/toast";
import { Comment } from "./Comment";
import { aboutOf, Subject } from "./Subject";
import { REPLY, ThreadBox } from "./ThreadBox";
import { changeThreads, isDeleted, isOpen, type Thread, wish } from "./threads";

type Path = { script: string; thread: string };

interface Props {
  thread: Thread;
  canComment: boolean;
  isSelected: boolean;
  /** The first of those that are selected, which is brought into view. */
  leads: boolean;
  /** The numbers of its boxes that have drafts. */
  drafted: number[];
  /** Its list is the one that it belongs in. */
  staysListed: boolean;
  /** Keeps the card where it is, whatever happens to the thread. Gives the way to let go. */
  hold(): () => void;
}

export function ThreadCard({ thread, canComment, isSelected, leads, drafted, staysListed, hold }: Props) {
  const { scriptId, announce } = useEditor();
  const path = { script: scriptId, thread: thread.id };
  const card = useRef<HTMLLIElement>(null);
  const [opened, setOpened] = useState<number[]>([]);
  const open = (number: number): void => setOpened((all) => (all.includes(number) ? all : [...all, number]));
  const boxes = new Set(canComment ? [...opened, ...drafted] : []);
  const isWriting = boxes.size > 0;
  const holdPlace = useEffectEvent(hold);
  useLayoutEffect(() => (isWriting ? holdPlace() : undefined), [isWriting]);
  useMarkSeen(card, path, thread.comments.findLast(({ unread }) => unread)?.number);

  const isWanted = wish.use() === "read" && leads;
  useEffect(() => {
    if (leads) card.current?.scrollIntoView({ block: "nearest" });
    if (!isWanted) return;
    card.current?.focus();
    wish.set(undefined);
  }, [leads, isWanted]);

  // A card that moves to the other list is made anew, and would drop the focus.
  const focusList = (): void => card.current?.closest<HTMLElement>(".comments")?.focus({ preventScroll: true });
  const resolve = async (): Promise<void> => {
    const resolved = isOpen(thread);
    focusList();
    await changeThreads(api.PATCH("/scripts/{script}/threads/{thread}", { params: { path }, body: { resolved } }));
    announce(resolved ? "Resolved." : "Opened again.");
  };
  const box = (number: number) =>
    boxes.has(number) && (
      <ThreadBox
        key={`box ${number}`}
        thread={thread}
        number={number}
        autoFocus={opened.includes(number)}
        onOpen={() => open(number)}
        onClose={() => {
          setOpened((all) => all.filter((other) => other !== number));
          if (staysListed) card.current?.focus();
          else focusList();
        }}
      />
    );
  const comments = new Map(thread.comments.map((comment) => [comment.number, comment]));
  const numbers = [...new Set([...comments.keys(), ...boxes])].filter((number) => number !== REPLY);
  const post = (number: number) => {
    const comment = comments.get(number);
    const editing = { isEdited: boxes.has(number), onEdit: () => open(number) };
    return comment && <Comment key={number} comment={comment} path={path} canComment={canComment} {...editing} />;
  };

  return (
    <li className="thread" ref={card} tabIndex={-1} aria-current={isSelected || undefined}>
      {!isDeleted(thread) && <Subject about={aboutOf(thread)} />}
      {numbers.sort((a, b) => a - b).flatMap((number) => [post(number), box(number)])}
      {!isOpen(thread) && <small>Resolved by {thread.resolved_by ?? "a former user"}</small>}
      {box(REPLY)}
      {canComment && !boxes.has(REPLY) && !isDeleted(thread) && (
        <div className="line-up">
          <button type="button" className="button" onClick={() => open(REPLY)}>
            Reply
          </button>
          <button type="button" className="button quiet" onClick={() => attempt(resolve)}>
            <Icon name={isOpen(thread) ? "check" : "undo"} /> {isOpen(thread) ? "Resolve" : "Reopen"}
          </button>
        </div>
      )}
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
