import { useState } from "react";
import { $api, type Schemas } from "../api/client";
import { useProject } from "../api/project";
import { inProject } from "../api/queries";
import { Select } from "../ui/Form";
import { Some } from "../ui/Some";
import { Empty, Loaded } from "../ui/states";
import { showDate } from "../ui/words";
import { DiffView, Totals } from "./DiffView";
import { Sign } from "./Marked";
import { WAYS } from "./words";
import "./history.css";

interface Pair {
  from: number;
  to: number;
}

interface Props {
  /** The script whose changes show at once. */
  script?: string;
  /** The release to start with; by default the newest. */
  release?: number;
}

/** Compares any two of the project's releases. */
export default function Releases({ script, release }: Props) {
  const query = $api.useQuery("get", "/projects/{project}/releases", inProject(useProject().id));
  const [chosen, choose] = useState<Pair>();
  return (
    <Loaded query={query}>
      {(releases) => {
        const to = release ?? releases[0]?.number ?? 0;
        const pair = chosen ?? { from: to - 1, to };
        const picker = (label: string, end: keyof Pair) => (
          <Select
            label={label}
            value={pair[end]}
            onChange={({ target }) => choose({ ...pair, [end]: Number(target.value) })}
          >
            {releases.map(({ number, created_at }) => (
              <option key={number} value={number}>
                Release {number}, {showDate(created_at)}
              </option>
            ))}
          </Select>
        );
        return to < 2 ? (
          <Empty title="Nothing to compare yet">
            <p>Once the project has two releases, you can see here what changed between them.</p>
          </Empty>
        ) : (
          <div className="release-changes">
            <div className="line-up comparing">
              {picker("From", "from")}
              {picker("To", "to")}
            </div>
            <div className="drawing">
              <Changes pair={pair} script={script} />
            </div>
          </div>
        );
      }}
    </Loaded>
  );
}

function Changes({ pair, script }: { pair: Pair; script?: string }) {
  const path = { project: useProject().id };
  const query = $api.useQuery("get", "/projects/{project}/changes", { params: { path, query: pair } });
  return (
    <Loaded query={query}>
      {({ scripts, reordered, lists_changed }) => {
        const opened = scripts.find(({ key }) => key === script) ?? scripts[0];
        return (
          <>
            {reordered && <p>The scripts run in another order.</p>}
            {lists_changed && <p>The project’s variables, prefabs or other lists changed.</p>}
            <Some items={scripts}>
              {(change) => <ScriptChange key={change.key} pair={pair} change={change} startsOpen={change === opened} />}
            </Some>
            {scripts.length === 0 && <Empty title="No script differs" />}
          </>
        );
      }}
    </Loaded>
  );
}

interface ChangeProps {
  pair: Pair;
  change: Schemas["ScriptChange"];
  startsOpen: boolean;
}

function ScriptChange({ pair, change: { key, name, fate, renamed_from }, startsOpen }: ChangeProps) {
  const [open, setOpen] = useState(startsOpen);
  const [whole, setWhole] = useState(false);
  const params = { path: { project: useProject().id }, query: { ...pair, key, whole } };
  const query = $api.useQuery("get", "/projects/{project}/diff", { params }, { enabled: open });
  const way = fate ?? "changed";
  return (
    <li>
      <details open={open} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
        <summary>
          <Sign way={way} /> <b>{name}</b> {renamed_from ? `Renamed from “${renamed_from}”` : WAYS[way].word}
          {key.startsWith("text/") && " (hand-written, shown as blocks)"}
        </summary>
        {open && (
          <Loaded query={query}>
            {(diff) => (
              <>
                <Totals diff={diff} />
                <DiffView diff={diff} onShowWhole={() => setWhole(true)} />
              </>
            )}
          </Loaded>
        )}
      </details>
    </li>
  );
}
