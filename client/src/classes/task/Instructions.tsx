import type { ReactNode } from "react";

const withBold = (text: string): ReactNode =>
  // biome-ignore lint/suspicious/noArrayIndexKey: the parts of a line never move
  text.split(/\*\*(.+?)\*\*/).map((part, index) => (index % 2 ? <b key={index}>{part}</b> : part));

function line(text: string, index: number): ReactNode {
  const [, sign = "", rest = text] = /^(#+|[-*]|\d+\.) +(.*)/.exec(text) ?? [];
  if (sign.startsWith("#")) return <h3 key={index}>{withBold(rest)}</h3>;
  return (
    <p key={index} data-sign={sign.length > 1 ? sign : sign ? "•" : undefined}>
      {withBold(rest)}
    </p>
  );
}

/** A teacher's text, with headings, lists and bold words. Nothing in it becomes markup or a link. */
export const Instructions = ({ text }: { text: string }) => (
  <section className="instructions" aria-label="Instructions">
    {text.split(/\n+/).map(line)}
  </section>
);
