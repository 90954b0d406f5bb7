import { useState } from "react";
import { api, type Schemas } from "../api/client";
import { useProject } from "../api/project";
import { mayTeach, useUser } from "../api/session";
import { ask } from "../ui/Dialog";
import { Face } from "../ui/Faces";
import { Menu } from "../ui/Menu";
import { showTime } from "../ui/words";
import { changeThreads } from "./threads";

interface Props {
  comment: Schemas["Comment"];
  path: { script: string; thread: string };
  canComment: boolean;
  /** A box with its text stands beneath it. */
  isEdited: boolean;
  onEdit(): void;
}

export function Comment({ comment, path, canComment, isEdited, onEdit }: Props) {
  const { number, author, text, created_at, edited_at } = comment;
  const [user, project] = [useUser(), useProject()];
  const isOwn = author.id === user.id;
  const mayDelete = isOwn || project.role === "owner" || (project.assignment !== null && mayTeach(user));
  // It keeps its mark for as long as it is shown, although being shown makes it read.
  const [isNew] = useState(comment.unread);
  const params = { path: { ...path, number: String(number) } };
  const askToDelete = (): void =>
    ask({
      title: "Delete this comment?",
      body: <p>It goes for everyone, and cannot be brought back.</p>,
      submit: "Delete",
      danger: true,
      run: () => changeThreads(api.DELETE("/scripts/{script}/threads/{thread}/comments/{number}", { params })),
    });
  const actions = [
    isOwn && { label: "Edit", run: onEdit },
    mayDelete && { label: "Delete", danger: true, run: askToDelete },
  ];
  return (
    <div className="comment">
      <div className="byline">
        <Face person={author} />
        <span className="wide">
          <b>{author.name}</b> {isNew && <span className="badge unread">New</span>}
          <small>
            {showTime(created_at)}
            {edited_at && " (edited)"}
          </small>
        </span>
        {canComment && <Menu label={`Actions for the comment by ${author.name}`} actions={actions} />}
      </div>
      {!isEdited && <p>{text}</p>}
    </div>
  );
}
