import { type ReactNode, useState } from "react";
import { Link } from "wouter";
import { scriptPath, useProject } from "../../api/project";
import { ActionButton } from "../../ui/ActionButton";
import { Boundary, Loaded } from "../../ui/states";
import { listed } from "../../ui/words";
import { DiffView } from "../DiffView";
import { Sign } from "../Marked";
import { type Author, nameOfAuthor } from "../words";
import { restoreItem } from "./actions";
import { historyPath, useAddress } from "./address";
import { ACTIONS, idIn, mayRestore, nounOf, wayOf } from "./items";
import { ListDiff } from "./ListDiff";
import { type Difference, type NamedItem, type Pair, useComparison } from "./queries";
import { SceneDiff } from "./SceneDiff";
import { TextDiff } from "./TextDiff";
import { UploadDiff } from "./UploadDiff";

interface Props {
  named: NamedItem & Partial<Difference>;
  pair: Pair;
  authors?: Author[];
  startsOpen: boolean;
  /** The buttons that restore it. */
  children: ReactNode;
}

/** One script, scene, file or other item, which unfolds to show how it differs between two versions. */
export function ItemCard({ named, pair, authors = [], startsOpen, children }: Props) {
  const { item, name, action, renamed_from } = named;
  const project = useProject();
  const { id, scripts } = project;
  const address = useAddress();
  const [open, setOpen] = useState(startsOpen);
  const script = scripts.find((script) => script.id === idIn("scripts", item));
  return (
    <li className="item-card" aria-label={name}>
      <details open={open} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
        <summary>
          {action && <Sign way={wayOf(action)} />} <b>{name}</b> <span className="badge">{nounOf(item)}</span>{" "}
          {renamed_from ? `Renamed from “${renamed_from}”` : action && ACTIONS[action]}
          {authors.length > 0 && ` · ${listed(authors.map(nameOfAuthor))}`}
        </summary>
        {open && (
          <div className="stack">
            <div className="line-up">
              {mayRestore(project, item) && children}
              {address.item !== item && (
                <Link href={historyPath(id, { ...address, item })} className="button quiet">
                  Only its history
                </Link>
              )}
              {script && (
                <Link href={`${scriptPath(id, script.id)}?history`} className="button quiet">
                  Step by step, in the editor
                </Link>
              )}
            </div>
            <Boundary>
              <Drawing item={item} name={name} pair={pair} />
            </Boundary>
          </div>
        )}
      </details>
    </li>
  );
}

interface RestoreProps {
  named: NamedItem;
  version: number;
  seen: number;
  children: string;
}

export function Restore({ named, version, seen, children }: RestoreProps) {
  const { id } = useProject();
  return <ActionButton run={() => restoreItem(id, named, version, seen)}>{children}</ActionButton>;
}

function Drawing({ item, name, pair: wanted }: NamedItem & { pair: Pair }) {
  const [whole, setWhole] = useState(wanted.from === wanted.to);
  const query = useComparison(useProject().id, item, wanted, whole);
  return (
    <Loaded query={query}>
      {({ comparison, pair }) => {
        switch (comparison.type) {
          case "script":
            return <DiffView diff={comparison.diff} credits={comparison.credits} onShowWhole={() => setWhole(true)} />;
          case "scene":
            return <SceneDiff comparison={comparison} pair={pair} isPrefab={item.startsWith("prefabs/")} />;
          case "text":
            return <TextDiff comparison={comparison} isCategory={item.startsWith("blocks/")} />;
          case "upload":
            return <UploadDiff comparison={comparison} pair={pair} item={item} name={name} />;
          case "list":
            return <ListDiff comparison={comparison} pair={pair} />;
        }
      }}
    </Loaded>
  );
}
