import { useRef, useState } from "react";
import { Icon } from "./Icon";

/** Selects an element's text and copies it. `navigator.clipboard` is missing on a classroom's plain HTTP. */
function copyTextOf(element: Element | null): boolean {
  if (element) getSelection()?.selectAllChildren(element);
  return document.execCommand("copy");
}

/** A link, a token or a command, with a button that copies it. */
export function Copyable({ label, text }: { label: string; text: string }) {
  const ref = useRef<HTMLElement>(null);
  const [copied, setCopied] = useState<string>();
  return (
    <figure className="copyable" aria-label={label}>
      <code ref={ref}>{text}</code>
      <button type="button" className="button" onClick={() => copyTextOf(ref.current) && setCopied(text)}>
        <Icon name={copied === text ? "check" : "copy"} />
        <span aria-live="polite">{copied === text ? "Copied" : "Copy"}</span>
        <span className="visually-hidden"> {label}</span>
      </button>
    </figure>
  );
}
