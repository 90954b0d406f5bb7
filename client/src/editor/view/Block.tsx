import { memo } from "react";
import { toItem } from "../../model/file";
import type { Node } from "../../model/node";
import { targetKey } from "../../model/placing";
import { holdsRow, type Slot, slotName } from "../../model/registry";
import { say } from "../../model/speech";
import { useScope, useWatch } from "../context";
import { openChoices } from "../state/menus";
import { colorsOf } from "./colors";
import { Field } from "./Field";
import { commentPin, PeerCargo, peerRing, stateClass } from "./marks";
import { appearance, blockClass, face } from "./Preview";
import { InnerRow } from "./Row";

/** Past this depth blocks have no margins, or their edges alone would fill the row. */
const ROOMY_DEPTH = 12;

export const Block = memo(function Block({ node }: { node: Node }) {
  const { session, catalog } = useWatch(node.id);
  const type = catalog.type(node.kind);
  const problems = session.problemsOn(node);
  const worst = problems.find((problem) => problem.severity === "error") ?? problems[0];

  const drawSlot = (slot: Slot) => {
    if (holdsRow(slot)) return <InnerRow key={slotName(slot)} node={node} slot={slot} />;
    const inner = node.inner(String(slot.id));
    const key = targetKey({ parent: node.id, slot: String(slot.id) });
    const severity = problems.find((problem) => problem.slot === slot.id)?.severity;
    return (
      <span className="slot" key={slot.id} data-target={key} data-problem={severity} tabIndex={-1}>
        {inner ? (
          <Block node={inner} key={inner.id} />
        ) : (
          <Widget node={node} slot={slot} invalid={severity === "error"} />
        )}
        {session.presence.over(key) && <PeerCargo over={key} />}
      </span>
    );
  };

  const remarks = [say(catalog, toItem(node)), worst && `${worst.severity}: ${worst.message}`];
  return (
    <div
      className={`${blockClass(type)}${node.depth > ROOMY_DEPTH ? " deep" : ""}${stateClass(session, node)}`}
      style={colorsOf(type?.category)}
      data-uid={node.id}
      data-stop={node.id}
      data-problem={worst?.severity}
      role="group"
      aria-roledescription="block"
      aria-label={remarks.filter(Boolean).join(". ")}
      tabIndex={0}
    >
      {face(catalog, node.kind ?? "", node.held(), drawSlot, commentPin(session, [node]))}
      {peerRing(session, node)}
    </div>
  );
});

function Widget({ node, slot, invalid }: { node: Node; slot: Slot; invalid: boolean }) {
  const { session, catalog, readOnly } = useScope();
  const field = String(slot.id);
  const stored = node.values.get(field);
  const { widget, text, placeholder, missing } = appearance(catalog, slot, stored);
  if (widget === "field") {
    const shown = { label: slot.label, text, placeholder, invalid, multiline: slot.type === "CODE" };
    return <Field node={node} field={field} type={slot.type} {...shown} />;
  }

  const stop = `${node.id}|${field}`;
  const shown = text === "" ? `${placeholder}?` : missing ? `${text} (missing)` : text;
  const common = { className: `${widget}${missing ? " missing" : ""}`, "data-stop": stop, "aria-disabled": readOnly };
  if (widget === "toggle") {
    const on = text === "true";
    const flip = (): void => session.edit(`change ${slot.label}`, (gesture) => gesture.setValue(node, field, !on));
    return (
      <button type="button" {...common} role="switch" aria-checked={on} aria-label={slot.label} onClick={flip}>
        {text || placeholder}
      </button>
    );
  }
  const open = session.popup?.anchor === stop;
  return (
    <button
      type="button"
      {...common}
      aria-haspopup="listbox"
      aria-expanded={open}
      aria-label={`${slot.label}: ${shown}`}
      onClick={() => (open ? session.open(undefined) : openChoices(session, node, slot))}
    >
      {shown}
    </button>
  );
}
