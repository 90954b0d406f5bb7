import { $api } from "../api/client";
import { useProject } from "../api/project";
import { inProject, LIVE } from "../api/queries";
import { count } from "../ui/words";

/** A script's unread comments, or with none of those, its open threads. `brief` shows only the number. */
export function CommentCount({ script, brief }: { script: string; brief?: boolean }) {
  const counts = $api.useQuery("get", "/projects/{project}/comments", inProject(useProject().id), LIVE).data;
  const { open = 0, unread = 0 } = counts?.find((counted) => counted.script === script) ?? {};
  if (open + unread === 0) return null;
  const words = unread > 0 ? count(unread, "new comment") : count(open, "open thread");
  return (
    <span className={unread > 0 ? "badge unread" : "badge"} title={words}>
      {brief ? unread || open : words}
      {brief && unread > 0 && <span className="visually-hidden"> new</span>}
    </span>
  );
}
