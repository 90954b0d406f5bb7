import { type KeyboardEvent, useId } from "react";
import { VERBATIM } from "../../ui/Form";
import { useScope } from "../context";
import { STAND_IN, type Vanished } from "../state/focus";

/** Takes the typing that was going into a text box when someone else removed that, until it is back or the typing ends. */
export function StandIn({ vanished: { stop, text, multiline, isField } }: { vanished: Vanished }) {
  const { session, catalog } = useScope();
  const { focus, typing, tree } = session;
  const reason = useId();
  const [id = "", field = ""] = stop.split("|");
  const node = tree.node(id);
  const endings = multiline ? ["Escape", "Tab"] : ["Escape", "Tab", "Enter", "ArrowUp", "ArrowDown"];
  const onKeyDown = (event: KeyboardEvent): void => {
    if (!endings.includes(event.key) || event.nativeEvent.isComposing) return;
    event.preventDefault();
    focus.leaveStandIn(true);
  };
  return (
    <div className="action-bar stand-in">
      <p id={reason}>
        Someone removed what you were typing in. {isField && "If it comes back, your typing goes with it."}
      </p>
      <textarea
        className="input"
        rows={1}
        data-anchor={STAND_IN}
        aria-label="Your typing"
        aria-describedby={reason}
        defaultValue={text}
        onChange={({ target }) =>
          isField && typing.type(node, field, catalog.slot(node.kind, field)?.type ?? "ANY", target.value)
        }
        onKeyDown={onKeyDown}
        // Switching to another window is not leaving it.
        onBlur={() => document.hasFocus() && focus.leaveStandIn(false)}
        {...VERBATIM}
      />
    </div>
  );
}
