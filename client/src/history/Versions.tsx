import { useEffect, useRef, useState } from "react";
import { $api, api, change, type Schemas } from "../api/client";
import { inScript } from "../api/queries";
import { useEditor } from "../editor";
import { ask, askName } from "../ui/Dialog";
import { Note, Select } from "../ui/Form";
import { Loaded } from "../ui/states";
import { showTime } from "../ui/words";
import { DiffView, Totals } from "./DiffView";
import { type Sitting, useDiff, useRestore, useSittings } from "./queries";
import { Scrubber } from "./Scrubber";
import { type Span, Timeline } from "./Timeline";

type Named = Schemas["NamedVersion"];

export function Versions({ onDone }: { onDone(): void }) {
  const { scriptId } = useEditor();
  const timeline = useSittings(scriptId);
  const named = $api.useQuery("get", "/scripts/{script}/versions", inScript(scriptId)).data ?? [];
  const [chosen, choose] = useState<Span>();
  return (
    <Loaded query={timeline}>
      {(sittings) => {
        const newest = sittings[0] as Sitting;
        const span = chosen ?? newest;
        return (
          <div className="versions">
            <Timeline
              sittings={sittings}
              named={named}
              position={span.last}
              onChoose={choose}
              onMore={timeline.hasNextPage ? () => timeline.fetchNextPage({ cancelRefetch: false }) : undefined}
            />
            <div className="version">
              <Version span={span} sittings={sittings} named={named} onDone={onDone} />
              <Scrubber position={span.last} newest={newest.last} onMove={(to) => choose({ first: to, last: to })} />
            </div>
          </div>
        );
      }}
    </Loaded>
  );
}

interface VersionProps {
  span: Span;
  sittings: Sitting[];
  named: Named[];
  onDone(): void;
}

function Version({ span, sittings, named, onDone }: VersionProps) {
  const { scriptId, readOnly } = useEditor();
  const position = span.last;
  const [pinned, pin] = useState<number>();
  const [whole, setWhole] = useState(false);
  const other = pinned ?? span.first - 1;
  const { query, isCurrent } = useDiff(scriptId, {
    from: Math.min(other, position),
    to: Math.max(other, position),
    whole,
  });
  const { restore, error } = useRestore(onDone);
  const nameAt = (at: number): string | undefined => named.find((version) => version.position === at)?.name;
  const title = (at: number): string => (at === 0 ? "Nothing" : (nameAt(at) ?? `Version ${at.toLocaleString()}`));
  const path = { script: scriptId, position: String(position) };
  const plan = () => api.POST("/scripts/{script}/versions/{position}/edits", { params: { path } });

  const times = new Map([
    ...sittings.map(({ last, ended_at }) => [last, ended_at] as const),
    ...named.map(({ position, at }) => [position, at] as const),
  ]);
  const others = [...new Set([position, pinned ?? position, ...times.keys()])].sort((a, b) => b - a);
  const when = (at: number): string => (times.has(at) ? `, ${showTime(times.get(at) as number)}` : "");

  const shown = query.data;
  const scroller = useRef<HTMLElement>(null);
  useEffect(() => {
    if (shown) scroller.current?.querySelector("[data-differs]")?.scrollIntoView({ block: "nearest" });
  }, [shown]);

  return (
    <>
      <div className="line-up">
        <h3 className="wide">{title(position)}</h3>
        {!readOnly && (
          <>
            <Naming path={path} name={nameAt(position)} />
            <button
              type="button"
              className="button primary"
              aria-disabled={!isCurrent}
              onClick={() => isCurrent && restore({ label: `restore “${title(position)}”`, plan })}
            >
              Restore this version
            </button>
          </>
        )}
      </div>
      {error && <Note tone="error">{error.message}</Note>}
      <div className="line-up comparing">
        <Select
          label="Compare with"
          value={pinned ?? ""}
          onChange={({ target }) => pin(target.value ? Number(target.value) : undefined)}
        >
          <option value="">What came just before</option>
          {others.map((at) => (
            <option key={at} value={at}>
              {at === position && at !== pinned ? "This one, while I pick another" : title(at) + when(at)}
            </option>
          ))}
        </Select>
        <div className="wide" role="status">
          {shown && (
            <>
              <small>
                {shown.from > 0 && `${title(shown.from)} to `}
                {title(shown.to)}, {showTime(shown.to_at)}
              </small>
              <Totals diff={shown.diff} />
            </>
          )}
        </div>
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and holds nothing else that takes the focus */}
      <section className="drawing" aria-label="Blocks" aria-busy={!isCurrent} tabIndex={0} ref={scroller}>
        <Loaded query={query}>
          {({ diff, credits }) => <DiffView diff={diff} credits={credits} onShowWhole={() => setWhole(true)} />}
        </Loaded>
      </section>
    </>
  );
}

function Naming({ path, name }: { path: { script: string; position: string }; name?: string }) {
  const route = "/scripts/{script}/versions/{position}";
  const outdated = ["/scripts/{script}/versions", "/scripts/{script}/history"] as const;
  const rename = (): void =>
    askName({
      title: "Name this version",
      submit: "Save",
      name,
      help: "Everyone in the project sees the name.",
      run: (name) => change(api.PUT(route, { params: { path }, body: { name } }), ...outdated),
    });
  const unname = (): void =>
    ask({
      title: `Remove the name “${name}”?`,
      body: <p>The version itself stays in the history.</p>,
      submit: "Remove the name",
      run: () => change(api.DELETE(route, { params: { path } }), ...outdated),
    });
  return (
    <>
      <button type="button" className="button" onClick={rename}>
        {name ? "Rename" : "Name this version"}
      </button>
      {name && (
        <button type="button" className="button" onClick={unname}>
          Remove name
        </button>
      )}
    </>
  );
}
