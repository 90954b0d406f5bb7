import { lexer, type MarkedToken, parser } from "marked";
import manual from "../../../docs/first-game.md?raw";
import { Icon } from "../ui/Icon";
import { useGuide } from "./guiding";
import "./guide.css";

/** Each numbered item of the manual's page, with the heading above it. */
const STEPS = (lexer(manual) as MarkedToken[]).flatMap((token, at, all) => {
  const title = all.slice(0, at).findLast((earlier) => earlier.type === "heading")?.text;
  return token.type === "list" ? token.items.map((item) => ({ title, html: parser(item.tokens) })) : [];
});

/** A first game, one step at a time, beneath whichever page is open. */
export default function Guide() {
  const { step, go, close, finish } = useGuide();
  const at = Math.min(step, STEPS.length - 1);
  const { title, html } = STEPS[at] as (typeof STEPS)[number];
  const isLast = at === STEPS.length - 1;
  return (
    <aside className="guide plain" aria-label="Guide">
      <div className="guide-title">
        <h2>{title}</h2>
        <small>
          Step {at + 1} of {STEPS.length}
        </small>
      </div>
      {/* biome-ignore lint/security/noDangerouslySetInnerHtml: the text is the manual's, and never a user's */}
      <div className="guide-step" aria-live="polite" dangerouslySetInnerHTML={{ __html: html }} />
      <div className="line-up">
        <button
          type="button"
          className="button square"
          aria-label="Previous step"
          title="Previous step"
          disabled={at === 0}
          onClick={() => go(at - 1)}
        >
          <Icon name="back" />
        </button>
        <button type="button" className="button primary" onClick={isLast ? finish : () => go(at + 1)}>
          {isLast ? "Finish" : "Next"}
        </button>
        <button
          type="button"
          className="button quiet square"
          aria-label="Close the guide"
          title="Close"
          onClick={close}
        >
          <Icon name="close" />
        </button>
      </div>
    </aside>
  );
}
