import type { Schemas } from "../api/client";
import { Icon } from "./Icon";
import "./problem.css";

interface Props {
  problem: Pick<Schemas["Diagnostic"], "severity" | "message" | "hint" | "fix">;
  place?: string;
  /** It was found in an older text, so its fix must wait for the next check. */
  isStale?: boolean;
  onShow(): void;
  /** Absent when the problem has no fix, or the user may not make it. */
  onFix?(): void;
}

export function ProblemRow({ problem: { severity, message, hint, fix }, place, isStale, onShow, onFix }: Props) {
  return (
    <li className={`finding is-${severity}`}>
      <button type="button" onClick={onShow}>
        <Icon name={severity === "error" ? "alert" : "hint"} />
        <span className="wide">
          <span className="visually-hidden">{severity}: </span>
          {place && <b>{place}: </b>}
          {message} {hint && <small>{hint}</small>}
        </span>
      </button>
      {onFix && (
        <button type="button" className="button" disabled={isStale} onClick={onFix}>
          {fix?.label}
        </button>
      )}
    </li>
  );
}
