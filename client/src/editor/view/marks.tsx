import type { CSSProperties } from "react";
import { toItem } from "../../model/file";
import type { Node } from "../../model/node";
import { Icon } from "../../ui/Icon";
import { count } from "../../ui/words";
import { useScope } from "../context";
import type { Session } from "../state/session";
import { Preview } from "./Preview";

export const peerColor = (session: Session, userId: string): CSSProperties =>
  ({ "--peer": session.presence.colorOf(userId) }) as CSSProperties;

/** The classes that say a node is selected, on the move, or marked by a running game. */
export const stateClass = (session: Session, node: Node): string =>
  `${session.selection.has(node) ? " selected" : ""}${session.carried?.nodes?.includes(node) ? " lifted" : ""}${session.marks.classOf(node.id)}`;

/** A ring and a name, in the colour of whoever else has the node selected or is moving it. */
export function peerRing(session: Session, node: Node) {
  const peers = session.presence.on(node);
  const [first] = peers;
  if (!first) return null;
  const moving = peers.some((peer) => peer.moving.includes(node.id));
  return (
    <span className={`peer-ring${moving ? " moving" : ""}`} style={peerColor(session, first.user.id)}>
      <span className="peer-name">
        {peers.map((peer) => peer.user.name).join(", ")}
        {moving && " is moving this"}
      </span>
    </span>
  );
}

/** A button to the comments on the first of some nodes that has any. It counts those on all of them. */
export function commentPin(session: Session, nodes: readonly Node[]) {
  const [first] = nodes.filter((node) => session.pins.has(node.id));
  if (!first) return null;
  const pins = nodes.flatMap((node) => session.pins.get(node.id) ?? []);
  const total = pins.reduce((sum, pin) => sum + pin.count, 0);
  const unread = pins.some((pin) => pin.unread);
  return (
    <button
      type="button"
      className={`pin${unread ? " unread" : ""}`}
      aria-label={`${count(total, "comment")}${unread ? ", unread" : ""}`}
      onClick={() => session.showComments(first, "read")}
    >
      <Icon name="comment" /> {total}
    </button>
  );
}

/** What someone else is holding over a place. */
export function PeerCargo({ over }: { over: string }) {
  const { session, catalog } = useScope();
  const peer = session.presence.over(over);
  if (!peer) return null;
  const node = session.tree.find(peer.moving[0]);
  const block = node?.isBlock ? toItem(node) : peer.kind && catalog.template(peer.kind);
  return (
    <span className="peer-cargo" style={peerColor(session, peer.user.id)} aria-hidden="true">
      <span className="peer-name">{peer.user.name}</span>
      {block && "category" in block && <Preview catalog={catalog} block={block} />}
    </span>
  );
}
