import { useQuery } from "@tanstack/react-query";
import type { Schemas } from "../../api/client";
import { useProject } from "../../api/project";
import { Icon } from "../../ui/Icon";
import { checksQuery } from "../queries";
import { Progress } from "../Status";
import "./task.css";

export const Verdict = ({ outcome, brief }: { outcome: Schemas["CheckOutcome"]; brief?: boolean }) => (
  <>
    <span
      className={outcome.passed ? "check-mark passed" : "check-mark"}
      role="img"
      aria-label={outcome.passed ? "Passed" : "Not yet"}
    >
      {outcome.passed && <Icon name="check" />}
    </span>
    <span className="wide">
      <b>{outcome.name}</b>
      {!brief && outcome.message && <small>{outcome.message}</small>}
    </span>
  </>
);

/** How the open project does on its checks. Only the first that fails says why, until another is opened. */
export function Outcomes() {
  const outcomes = useQuery(checksQuery(useProject().id)).data ?? [];
  if (outcomes.length === 0) return null;
  const next = outcomes.find((outcome) => !outcome.passed);
  return (
    <section className="outcomes" aria-label="Checks">
      <header aria-live="polite">
        <h2>{next ? "Checks" : "All checks pass!"}</h2>
        <Progress passed={outcomes.map(({ passed }) => passed)} names={outcomes.map(({ name }) => name)} />
      </header>
      <ul>
        {outcomes.map((outcome, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: two checks in blocks may have one name
          <li key={index}>
            <details open={outcome === next}>
              <summary>
                <Verdict outcome={outcome} brief />
              </summary>
              <small>{outcome.passed ? "This works." : outcome.message || "Not yet."}</small>
            </details>
          </li>
        ))}
      </ul>
    </section>
  );
}
