import type { Schemas } from "../../api/client";
import { useEditor } from "../../editor";
import type { Run } from "../../stage/play/run";
import { usePlaying } from "./playing";

const MOST_BREAKPOINTS = 20;

/** The whiteboards, the chosen sentence, and the log. */
export function Insights({ run }: { run: Run }) {
  const insight = run.insight.use();
  const { setObject } = usePlaying();
  if (!insight) return null;
  const [shown] = insight.objects;
  const page = insight.page ? [{ key: "(page)", value: insight.page }] : [];
  return (
    <>
      <Why run={run} insight={insight} />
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
        <small>Nothing on the stage has this script right now.</small>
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

function Why({ run, insight }: { run: Run; insight: Schemas["Insight"] }) {
  const { selection, describe } = useEditor();
  const { breakpoints, setBreakpoints } = usePlaying();
  const pausedBy = run.status.use()?.breakpoint;
  const chosen = describe(selection[0]);
  if (!chosen) return <small>Press a sentence’s number to see why it does or does not fire.</small>;
  const { sentence, number } = chosen;
  const verdict = insight.sentences.find((other) => other.sentence === sentence);
  const condition = verdict?.fired ? undefined : describe(verdict?.block ?? undefined);
  // One text alone is what a block such as “Key held” was given, which the block already shows.
  const isGiven = verdict?.values.length === 1 && verdict.values[0]?.startsWith("“");
  const values = isGiven ? "" : verdict?.values.join(" and ");
  const pauses = breakpoints.includes(sentence);
  const others = breakpoints.filter((other) => other !== sentence);
  return (
    <section className="verdict" aria-label={`Sentence ${number} in the game`}>
      <h2>Sentence {number}</h2>
      <p>
        {pausedBy === sentence && "The game paused because it fired."}
        {pausedBy !== sentence &&
          !condition &&
          (verdict?.fired ? "It is firing." : (verdict?.why ?? "No object is running it."))}
        {condition && (
          <>
            <b>{condition.words}</b> is false
            {values ? `, with ${values}.` : "."}
          </>
        )}
      </p>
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
