import type { Schemas } from "../api/client";
import "./classes.css";

const LOOKS: Record<Schemas["WorkStatus"], [label: string, tone: string]> = {
  not_started: ["Not started", ""],
  working: ["Working", ""],
  handed_in: ["Handed in", "accent"],
  returned: ["Returned", "good"],
};

export function Status({ status }: { status: Schemas["WorkStatus"] }) {
  const [label, tone] = LOOKS[status];
  return <span className={`badge ${tone}`}>{label}</span>;
}

/** A mark for each check, filled when it passes, and the count beside them. */
export function Progress({ passed, names }: { passed: boolean[]; names: string[] }) {
  if (passed.length === 0) return null;
  const done = passed.filter(Boolean).length;
  return (
    <span className="progress" role="img" aria-label={`${done} of ${passed.length} checks passed`}>
      {passed.map((passes, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a check is known by its place
        <i key={index} className={passes ? "passed" : undefined} title={names[index]} />
      ))}
      <b>
        {done}/{passed.length}
      </b>
    </span>
  );
}
