import type { ChangeEvent } from "react";
import type { Node } from "../../model/node";
import { useScope } from "../context";

interface Props {
  node: Node;
  field: string;
  /** The slot's type, which says how the typing is read. */
  type: string;
  label: string;
  text: string;
  placeholder: string;
  multiline?: boolean;
  invalid?: boolean;
}

/** A text box that grows with its text. */
export function Field({ node, field, type, label, text, placeholder, multiline, invalid }: Props) {
  const { session, readOnly } = useScope();
  const { typing } = session;
  const value = typing.textAt(node, field) ?? text;
  const props = {
    "data-stop": `${node.id}|${field}`,
    "aria-label": label,
    "aria-invalid": invalid,
    value,
    placeholder,
    readOnly,
    autoComplete: "off",
    autoCapitalize: node.isSentence ? undefined : "off",
    spellCheck: false,
    onChange: (event: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>) =>
      typing.type(node, field, type, event.target.value),
    // Switching to another window is not leaving the field.
    onBlur: () => document.hasFocus() && typing.textAt(node, field) !== undefined && typing.end(),
  };
  // An <input> would drop the line breaks of text that came from a file.
  const lines = multiline || value.includes("\n");
  return (
    <span className={`field${lines ? " lines" : ""}${type === "CODE" ? " code" : ""}`} data-text={value || placeholder}>
      {lines ? <textarea {...props} rows={1} cols={1} /> : <input {...props} size={1} />}
    </span>
  );
}
