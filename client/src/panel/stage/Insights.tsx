import type { Schemas } from "../../api/client";
import { useEditor } from "../../editor";
import type { Run } from "../../stage/play/run";
import { usePlaying } from "./playing";

const MOST_BREAKPOINTS = 20;

/** The whiteboards, the chosen sentence, and the log. */
export function Insights({ run }: { run: Run }) {
  const insight = run.insight.use();
  const { setObject } = usePlaying();
  const { scriptId } = useEditor();
  const broken = run.status.use()?.broken.find(({ key }) => key === scriptId);
  if (!insight) return null;
  const [shown] = insight.objects;
  const page = insight.page ? [{ key: "(page)", value: insight.page }] : [];
  return (
    <>
      <Why run={run} insight={insight} broken={broken} />
      {insight.objects.length > 1 && (
        <select
          className="input"
          aria-label="Object to watch"
          value={shown?.id}
          onChange={(event) => setObject(Number(event.target.value))}
        >
          {insight.objects
            .toSorted((a, b) => a.id - b.id)
            .map(({ id, title }) => (
              <option key={id} value={id}>
                Watch {title} #{id}
              </option>
            ))}
        </select>
      )}
      {shown ? (
        <Board title={`${shown.title}’s whiteboard`} rows={[...page, ...insight.whiteboard]} />
      ) : (
        broken?.runs !== false && <small>Nothing on the stage has this script right now.</small>
      )}
      <Board title="World" rows={insight.world} />
      <Log run={run} />
    </>
  );
}

function Board({ title, rows }: { title: string; rows: Schemas["WhiteboardRow"][] }) {
  return (
    <section className="whiteboard" aria-label={title}>
      <h2>{title}</h2>
      {rows.length === 0 ? (
        <small>Nothing is written here yet.</small>
      ) : (
        <dl>
          {rows.map(({ key, value }) => (
            <div key={key}>
              <dt>{key}</dt>
              <dd>{value}</dd>
            </div>
          ))}
        </dl>
      )}
    </section>
  );
}

interface WhyProps {
  run: Run;
  insight: Schemas["Insight"];
  /** The open script, if it has errors. */
  broken?: Schemas["BrokenScript"];
}

/** For a sentence of which the game has nothing to say. */
function whyUntried({ insight, broken }: Omit<WhyProps, "run">, game: { paused: boolean; hasEnded: boolean }): string {
  if (broken && !broken.runs) return "This script has errors, so it cannot run. Mend them first.";
  if (!insight.objects[0]?.has_script) return "No object is running it.";
  if (game.hasEnded) return "The game has ended. Play again to try it.";
  if (game.paused) return "It has not been tried yet. Carry on, or go one tick.";
  if (broken) return "This script has errors, and its last good version does not have this sentence.";
  return "It is not part of the running game.";
}

function Falsehood({ words, verdict }: { words: string; verdict: Schemas["SentenceVerdict"] }) {
  // One text alone is what a block such as “Key held” was given, which the block already shows.
  const isGiven = verdict.values.length === 1 && verdict.values[0]?.startsWith("“");
  const ending = isGiven || verdict.values.length === 0 ? "." : `, with ${verdict.values.join(" and ")}.`;
  return verdict.is_past ? (
    <>
      {verdict.why} The last time that came, <b>{words}</b> was false{ending}
    </>
  ) : (
    <>
      <b>{words}</b> is false{ending}
    </>
  );
}

function Why({ run, insight, broken }: WhyProps) {
  const { selection, describe } = useEditor();
  const { breakpoints, setBreakpoints } = usePlaying();
  const { breakpoint, paused = false } = run.status.use() ?? {};
  const hasEnded = Boolean(run.screen.use()?.ending);
  const chosen = describe(selection[0]);
  if (!chosen) return <small>Press a sentence’s number to see why it does or does not fire.</small>;
  const { sentence, number } = chosen;
  const verdict = insight.sentences.find((other) => other.sentence === sentence);
  const condition = verdict?.fired ? undefined : describe(verdict?.block ?? undefined);
  const why = verdict?.fired
    ? "It is firing."
    : (verdict?.why ?? whyUntried({ insight, broken }, { paused, hasEnded }));
  const said = breakpoint === sentence ? "The game paused because it fired." : why;
  const pauses = breakpoints.includes(sentence);
  const others = breakpoints.filter((other) => other !== sentence);
  return (
    <section className="verdict" aria-label={`Sentence ${number} in the game`}>
      <h2>Sentence {number}</h2>
      <p>
        {verdict && condition && breakpoint !== sentence ? (
          <Falsehood words={condition.words} verdict={verdict} />
        ) : (
          said
        )}
      </p>
      {verdict && broken && <small>This is about the script’s last good version.</small>}
      <label>
        <input
          type="checkbox"
          checked={pauses}
          onChange={() => setBreakpoints(pauses ? others : [...others, sentence].slice(-MOST_BREAKPOINTS))}
        />{" "}
        Pause when it fires
      </label>
    </section>
  );
}

function Log({ run }: { run: Run }) {
  const lines = run.log.use();
  if (lines.length === 0) return null;
  return (
    <section className="whiteboard" aria-label="Log">
      <h2>Log</h2>
      <ol className="game-log" reversed>
        {lines.toReversed().map(({ number, text }) => (
          <li key={number}>{text}</li>
        ))}
      </ol>
    </section>
  );
}
