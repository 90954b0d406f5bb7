import { nameOf, numberOf } from "../../model/speech";
import { Icon, type IconName } from "../../ui/Icon";
import { useWatch } from "../context";
import { putDown } from "../input/carrying";
import { commandsFor, openMenu, showKeys } from "../input/commands";
import { CARRY, FOCUS, SELECTION } from "../state/topics";
import { StandIn } from "./StandIn";

const ICONS: Partial<Record<string, IconName>> = {
  Move: "move",
  Duplicate: "copy",
  Delete: "trash",
  Comment: "comment",
};

/** What the selection is and what can be done with it, for fingers and for those who do not know the keys. */
export function ActionBar() {
  useWatch(CARRY);
  useWatch(FOCUS);
  const { session, catalog } = useWatch(SELECTION);
  const { carried, selection } = session;
  const [node] = selection;
  if (session.focus.vanished) return <StandIn vanished={session.focus.vanished} />;
  if (carried && !carried.dragged) {
    return (
      <div className="action-bar">
        <p>
          <b>Where should {nameOf(catalog, carried.items)} go?</b> Tap a lit place
          <span className="by-mouse">, or use the arrow keys and Enter</span>.
        </p>
        <button type="button" className="button" onClick={() => putDown(session, undefined)}>
          Cancel
        </button>
      </div>
    );
  }
  if (carried || !node) return null;

  const single = selection.size === 1 && !session.selectingMore;
  const help = node.isSentence
    ? node.parent === session.tree.tray
      ? "A loose sentence"
      : `Sentence ${numberOf(node)}`
    : (catalog.type(node.kind)?.description ?? "This project has no such block now.");
  const anchor = `${node.id}|bar`;
  return (
    <div className="action-bar" role="group" aria-label="Selection">
      <p>{single ? help : `${selection.size} selected${session.selectingMore ? ". Tap others to add them." : ""}`}</p>
      {commandsFor(session).map(({ label, keys = "", run }) => {
        const icon = ICONS[label];
        return (
          icon && (
            <button type="button" className="button quiet" key={label} title={showKeys(keys)} onClick={run}>
              <Icon name={icon} /> <span>{label}</span>
            </button>
          )
        );
      })}
      <button
        type="button"
        className="button quiet"
        data-anchor={anchor}
        aria-haspopup="listbox"
        onClick={() => openMenu(session, node, anchor)}
      >
        <Icon name="more" /> <span>More</span>
      </button>
    </div>
  );
}
