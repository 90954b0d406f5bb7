import { useEffect, useRef } from "react";
import { useEditor } from "../../editor";
import { useGuide } from "../../shell/guiding";
import type { Run } from "../../stage/play/run";
import { ARROWS } from "../../stage/play/TouchControls";
import { usePlaying } from "./playing";
import { useTouring } from "./touring";
import "./tour.css";

/** The starter's own sentences. The second one moves the hero. */
const GIVEN = ["s1", "s2", "s3"];

/** The signs as the touch pad draws them: as text, and not as emoji. */
const [LEFT, RIGHT] = [ARROWS.left, ARROWS.right].map((arrow) => `${arrow}\uFE0E`);

const STEPS = [
  { text: "This script belongs to the blue hero. Press the green Play button at the top." },
  {
    text: (
      <>
        <span className="by-mouse">Hold the → key.</span>
        <span className="by-touch">Hold the round {RIGHT} button.</span> Sentence 2 lights up while it moves the hero.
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
          <span className="by-mouse">Then click the stage, and hold the ← key.</span>
          <span className="by-touch">Then hold the round {LEFT} button.</span>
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
  const [tour, keep] = useTouring();
  const step = STEPS[tour?.reached ?? 0];
  if (tour?.script !== scriptId || !step) return null;
  const end = (): void => keep(undefined);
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
        {!run && !isDone && tour.reached > 0 && <p>The game is not running. Press Play to go on.</p>}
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
  const [tour, keep] = useTouring();
  const verdicts = run.insight.use()?.sentences;
  const heldBack = useRef(new Set<string>()).current;
  useEffect(() => {
    const isOwn = (uid: string): boolean =>
      !GIVEN.includes(uid) && heldBack.has(uid) && describe(uid)?.isComplete === true;
    const fired = verdicts?.flatMap(({ sentence, fired }) => (fired ? sentence : [])) ?? [];
    const step = fired.some(isOwn) ? 3 : fired.includes("s2") ? 2 : 1;
    for (const { sentence, fired } of verdicts ?? []) if (!fired) heldBack.add(sentence);
    if (tour && step > tour.reached) keep({ ...tour, reached: step });
  }, [verdicts, describe, heldBack, tour, keep]);
  return null;
}
