import { useState } from "react";
import { api, type Schemas } from "../api/client";
import { useProject } from "../api/project";
import { mayTeach, useUser } from "../api/session";
import { ask } from "../ui/Dialog";
import { Face } from "../ui/Faces";
import { Menu } from "../ui/Menu";
import { showTime } from "../ui/words";
import { Composer } from "./Composer";
import { changeThreads } from "./threads";

interface Props {
  comment: Schemas["Comment"];
  path: { script: string; thread: string };
  canComment: boolean;
  onEdited(): void;
}

export function Comment({ comment, path, canComment, onEdited }: Props) {
  const { number, author, text, created_at, edited_at } = comment;
  const [user, project] = [useUser(), useProject()];
  const isOwn = author.id === user.id;
  const mayDelete = isOwn || project.role === "owner" || (project.assignment !== null && mayTeach(user));
  // It keeps its mark for as long as it is shown, although being shown makes it read.
  const [isNew] = useState(comment.unread);
  const [edited, setEdited] = useState<string>();
  const route = "/scripts/{script}/threads/{thread}/comments/{number}";
  const params = { path: { ...path, number: String(number) } };
  const endEditing = (): void => {
    setEdited(undefined);
    onEdited();
  };
  const askToDelete = (): void =>
    ask({
      title: "Delete this comment?",
      body: <p>It goes for everyone, and cannot be brought back.</p>,
      submit: "Delete",
      danger: true,
      run: () => changeThreads(api.DELETE(route, { params })),
    });
  const actions = [
    isOwn && { label: "Edit", run: () => setEdited(text) },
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
      {edited === undefined ? (
        <p>{text}</p>
      ) : (
        <Composer
          label="Your comment"
          submit="Save"
          text={edited}
          autoFocus
          onChange={setEdited}
          send={() => changeThreads(api.PATCH(route, { params, body: { text: edited } })).then(endEditing)}
          onCancel={endEditing}
        />
      )}
    </div>
  );
}
