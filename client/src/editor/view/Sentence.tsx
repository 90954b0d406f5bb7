import { memo, useCallback } from "react";
import { ROWS, toBareSentence } from "../../model/file";
import type { Node } from "../../model/node";
import { cargoOf, TO_TRASH, targetKey } from "../../model/placing";
import { say } from "../../model/speech";
import { Icon } from "../../ui/Icon";
import { useScope, useWatch } from "../context";
import { openMenu } from "../input/commands";
import { Field } from "./Field";
import { commentPin, PeerCargo, peerRing, stateClass } from "./marks";
import { indented, shortNumber } from "./nesting";
import { BlockRow } from "./Row";

export const Sentence = memo(function Sentence({ node, number }: { node: Node; number: string }) {
  const { session, catalog } = useWatch(node.id);
  const { viewport } = session;
  const mount = useCallback((element: HTMLDivElement) => viewport.mount(node, element), [viewport, node]);
  const folded = viewport.folded.has(node.id);
  const words = say(catalog, toBareSentence(node));
  const inside = node.children("sub").length;
  const above = targetKey({ parent: node.parent?.id ?? "", slot: "sub", before: node.id });
  const looks = `${node.depth > 1 ? " nested" : ""}${folded ? " folded" : ""}${node.flag("disabled") ? " off" : ""}`;
  return (
    <div
      ref={mount}
      className={`sentence${looks}${stateClass(session, node)}`}
      style={indented(node.depth - 1)}
      data-uid={node.id}
      data-stop={node.id}
      role="group"
      aria-roledescription="sentence"
      aria-label={`Sentence ${number}. ${words}`}
      tabIndex={0}
    >
      <span className="above" data-target={above} tabIndex={-1}>
        {session.presence.over(above) && <PeerCargo over={above} />}
      </span>
      <Gutter node={node} number={number} folded={folded} />
      <div className="card">
        {folded ? (
          <p className="summary">
            <span>{words}</span>
            {inside > 0 && <span className="badge">{inside} inside</span>}
            {commentPin(session, node.family())}
          </p>
        ) : (
          <>
            <Heading node={node} />
            {ROWS.map((row) => (
              <BlockRow key={row} node={node} row={row} blocks={node.children(row)} />
            ))}
          </>
        )}
        <Problems node={node} folded={folded} />
        <Tools node={node} number={number} folded={folded} />
        <span className="within" data-target={targetKey({ parent: node.id, slot: "sub" })} tabIndex={-1}>
          Put inside {number}
        </span>
        {peerRing(session, node)}
      </div>
    </div>
  );
});

interface PartProps {
  node: Node;
  number: string;
  folded: boolean;
}

const Gutter = memo(function Gutter({ node, number, folded }: PartProps) {
  const { session, readOnly } = useScope();
  return (
    <div className="gutter">
      <span className="handle" title={readOnly ? undefined : "Drag to move this sentence"}>
        {shortNumber(number)}
      </span>
      {!readOnly && !folded && (
        <button
          type="button"
          className="tool"
          aria-label={`Delete sentence ${number}`}
          title="Delete this sentence"
          onClick={() => session.put(cargoOf([node]), TO_TRASH)}
        >
          <Icon name="trash" />
        </button>
      )}
    </div>
  );
});

const Tools = memo(function Tools({ node, number, folded }: PartProps) {
  const { session } = useScope();
  return (
    <div className="tools">
      <button
        type="button"
        className="tool"
        aria-label={`${folded ? "Expand" : "Collapse"} sentence ${number}`}
        title={folded ? "Expand" : "Collapse"}
        onClick={() => session.viewport.fold([node], !folded)}
      >
        <Icon name="fold" />
      </button>
      <button
        type="button"
        className="tool"
        data-anchor={`${node.id}|menu`}
        aria-label={`More for sentence ${number}`}
        aria-haspopup="listbox"
        title="Name it, turn it off, and more"
        onClick={() => openMenu(session, node, `${node.id}|menu`)}
      >
        <Icon name="more" />
      </button>
    </div>
  );
});

function Heading({ node }: { node: Node }) {
  const { session } = useScope();
  const field = (name: "name" | "note", placeholder: string) =>
    (node.text(name) ?? session.typing.textAt(node, name)) !== undefined && (
      <span className={name}>
        <Field
          node={node}
          field={name}
          type="STRING"
          label={`Sentence ${name}`}
          text={node.text(name) ?? ""}
          placeholder={placeholder}
          multiline={name === "note"}
        />
      </span>
    );
  return (
    <div className="heading">
      {node.flag("otherwise") && (
        <span className="badge accent" title="Only tried when the sentence above did not happen">
          Otherwise
        </span>
      )}
      {field("name", "Name this sentence")}
      {node.text("page") && <span className="badge">Page: {node.text("page")}</span>}
      {node.flag("disabled") && <span className="badge">Turned off</span>}
      {commentPin(session, [node])}
      {field("note", "What is this sentence for?")}
    </div>
  );
}

function Problems({ node, folded }: { node: Node; folded: boolean }) {
  const { session, readOnly } = useScope();
  const nodes = folded
    ? node.family()
    : [node, ...ROWS.flatMap((row) => node.children(row).flatMap((block) => block.family()))];
  return nodes.flatMap((about) =>
    session.problemsOn(about).map(({ severity, code, message, hint, slot, fix }) => (
      <p className={`problem ${severity}`} key={`${about.id} ${code} ${slot} ${message}`}>
        <b>{severity === "error" ? "Error:" : "Hint:"}</b> {message} {hint}{" "}
        {fix && fix.edits.length > 0 && !readOnly && (
          <button
            type="button"
            onClick={() => {
              session.focus.go(node.id);
              session.applyFix(fix);
            }}
          >
            {fix.label}
          </button>
        )}
      </p>
    )),
  );
}
