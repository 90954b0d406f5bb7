import { useState } from "react";
import { api } from "../api/client";
import { useEditor } from "../editor";
import { useDraft, useDraftNames } from "../local/drafts";
import { Note } from "../ui/Form";
import { Composer } from "./Composer";
import { type Draft, useStartThread } from "./NewThread";
import { aboutOf } from "./Subject";
import { changeThreads, isDeleted, isOpen, type Thread } from "./threads";

/** A box has the number of the comment that it edits. Comments count from 1, which leaves this for the reply's box. */
export const REPLY = 0;

const draftsIn = (script: string): string => `${script}/thread/`;

/** Where version 0.1.0 kept a reply's text. */
const oldReplyIn = (thread: Thread): string => `${thread.id}/reply`;

/** For each thread of the script, the numbers of its boxes that have drafts. */
export function useDraftedBoxes(threads: readonly Thread[]): Map<string, number[]> {
  const [names, start] = [useDraftNames(""), draftsIn(useEditor().scriptId)];
  const boxes = new Map<string, number[]>();
  const add = (thread: string, number: number) => boxes.set(thread, [...(boxes.get(thread) ?? []), number]);
  for (const name of names.filter((name) => name.startsWith(start))) {
    const [thread = "", number] = name.slice(start.length).split("/");
    add(thread, Number(number));
  }
  for (const thread of threads) if (names.includes(oldReplyIn(thread))) add(thread.id, REPLY);
  return boxes;
}

interface Props {
  thread: Thread;
  number: number;
  autoFocus: boolean;
  /** The box has been typed in, and must stay even if it is emptied. */
  onOpen(): void;
  onClose(): void;
}

/** A reply, or a comment that is being edited. It outlasts both, and then sends its text to the nearest thing left. */
export function ThreadBox({ thread, number, autoFocus, onOpen, onClose }: Props) {
  const { scriptId } = useEditor();
  const [draft, setDraft] = useDraft<Draft>(`${draftsIn(scriptId)}${thread.id}/${number}`);
  const [oldReply, setOldReply] = useDraft<string>(oldReplyIn(thread));
  const comment = thread.comments.find((other) => other.number === number);
  const [initial] = useState<Draft>(draft ?? { ...aboutOf(thread), text: comment?.text ?? oldReply ?? "" });
  const [isChanged, setChanged] = useState(false);
  const text = draft?.text ?? (isChanged ? "" : initial.text);
  const { start, subject } = useStartThread(initial);

  const keep = (typed: string): void => {
    setDraft(typed ? { ...initial, text: typed } : undefined);
    setChanged(true);
    if (number === REPLY && oldReply !== undefined) setOldReply(undefined);
  };
  const close = (): void => {
    keep("");
    onClose();
  };
  const path = { script: scriptId, thread: thread.id };
  const body = { text };
  const send = (): Promise<unknown> => {
    if (isDeleted(thread)) return start(text);
    if (!comment)
      return changeThreads(api.POST("/scripts/{script}/threads/{thread}/comments", { params: { path }, body }));
    const params = { path: { ...path, number: String(number) } };
    return changeThreads(api.PATCH("/scripts/{script}/threads/{thread}/comments/{number}", { params, body }));
  };
  const change = isDeleted(thread)
    ? "This thread has been deleted. You can start a new one with your text."
    : !comment && number !== REPLY
      ? "This comment has been deleted. You can send your text as a reply."
      : !comment && !isOpen(thread) && "This thread is resolved. A reply opens it again.";
  return (
    <>
      {isDeleted(thread) && subject}
      <Composer
        label={number === REPLY ? "Your reply" : "Your comment"}
        submit={isDeleted(thread) ? "Comment" : comment ? "Save" : "Reply"}
        text={text}
        autoFocus={autoFocus}
        onChange={(typed) => {
          onOpen();
          keep(typed);
        }}
        send={() => send().then(close)}
        onCancel={close}
      >
        {change && <Note tone="hint">{change}</Note>}
      </Composer>
    </>
  );
}
