import type { Work } from "../queries";
import "./task.css";

/** What the teacher wrote on returning the work. */
export function Feedback({ work: { mark, feedback, returned_at } }: { work: Work }) {
  if (returned_at === null) return null;
  return (
    <div className="feedback">
      <p className="wide">
        <small>From your teacher</small>
        {feedback || "Your work has been looked at."}
      </p>
      {mark && <b>{mark}</b>}
    </div>
  );
}
