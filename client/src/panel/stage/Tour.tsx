import { useEffect, useRef } from "react";
import { useEditor } from "../../editor";
import { useGuide } from "../../shell/guiding";
import type { Run } from "../../stage/play/run";
import { usePlaying } from "./playing";
import { touring } from "./touring";
import "./tour.css";

/** The starter's own sentences. The second one moves the hero. */
const GIVEN = ["s1", "s2", "s3"];

const Arrow = ({ sign }: { sign: string }) => (
  <>
    the {sign} <span className="by-mouse">key</span>
    <span className="by-touch">button</span>
  </>
);

const STEPS = [
  { text: "This script belongs to the blue hero. Press the green Play button at the top." },
  {
    text: (
      <>
        Hold <Arrow sign="→" />. Sentence 2 lights up while it moves the hero.
      </>
    ),
  },
  {
    text: "Now make it go left.",
    tasks: (
      <ol>
        <li>Press “Add New Sentence”.</li>
        <li>Drag in “Key Right is held” from Events, and “Move Right” from Movement.</li>
        <li>Change both to Left.</li>
        <li>
          Then <span className="by-mouse">click the stage, and </span>hold <Arrow sign="←" />.
        </li>
      </ol>
    ),
  },
  { text: "That is your own sentence running! Add Up and Down the same way, and collect every coin." },
];

/** Moves on by itself, as the person does each thing. */
export function Tour() {
  const { scriptId } = useEditor();
  const { run } = usePlaying();
  const guide = useGuide();
  const { script, reached = 0 } = touring.use() ?? {};
  const at = Math.max(reached, run ? 1 : 0);
  const step = STEPS[run || at === 3 ? at : 0];
  if (script !== scriptId || !step) return null;
  const end = (): void => touring.set(undefined);
  const goOn = (): void => {
    end();
    guide.open();
  };
  const isDone = step === STEPS.at(-1);
  return (
    <section className="tour" aria-label="Tour">
      <div role="status">
        <b>
          Step {STEPS.indexOf(step) + 1} of {STEPS.length}.
        </b>{" "}
        {step.text}
        {step.tasks}
      </div>
      <div className="line-up">
        <button type="button" className={isDone ? "button primary" : "button"} onClick={end}>
          {isDone ? "Finish" : "Skip the tour"}
        </button>
        {isDone && (
          <button type="button" className="button" onClick={goOn}>
            Make a whole game
          </button>
        )}
      </div>
      {run && <Progress run={run} />}
    </section>
  );
}

/**
 * A half-built sentence has no condition and fires all the time, and the game runs it until the next edit arrives.
 * So one's own sentence counts only when it fires after having been held back.
 */
function Progress({ run }: { run: Run }) {
  const { describe } = useEditor();
  const verdicts = run.insight.use()?.sentences;
  const heldBack = useRef(new Set<string>()).current;
  useEffect(() => {
    const isOwn = (uid: string): boolean =>
      !GIVEN.includes(uid) && heldBack.has(uid) && describe(uid)?.isComplete === true;
    const fired = verdicts?.flatMap(({ sentence, fired }) => (fired ? sentence : [])) ?? [];
    const step = fired.some(isOwn) ? 3 : fired.includes("s2") ? 2 : 0;
    for (const { sentence, fired } of verdicts ?? []) if (!fired) heldBack.add(sentence);
    const tour = touring.get();
    if (tour && step > tour.reached) touring.set({ ...tour, reached: step });
  }, [verdicts, describe, heldBack]);
  return null;
}
