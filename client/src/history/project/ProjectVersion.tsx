import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useEffect, useEffectEvent, useState } from "react";
import { navigate } from "wouter/use-browser-location";
import { useProject } from "../../api/project";
import type { ListName } from "../../model/registry";
import { LIST_TITLES } from "../../project/titles";
import { ActionButton } from "../../ui/ActionButton";
import { Icon } from "../../ui/Icon";
import { Empty, Loaded } from "../../ui/states";
import { Tabs } from "../../ui/Tabs";
import { useSettled } from "../../ui/useSettled";
import { showTime } from "../../ui/words";
import { Scrubber } from "../Scrubber";
import { askToRestoreProject, downloadVersion } from "./actions";
import { type Address, historyPath, useAddress } from "./address";
import { nounOf } from "./items";
import { type Entry, entryQuery } from "./queries";
import { Changes, Contents, SinceThen } from "./views";

/** The version that the address names: what led to it, what has happened since, and all that it held. */
export function ProjectVersion({ entries, newest }: { entries: Entry[]; newest: Entry }) {
  const project = useProject();
  const { id, name, canEdit } = project;
  const address = useAddress();
  const { item } = address;
  const now = newest.last;
  const version = Math.min(address.version ?? now, now);
  const go = (to: Address): void => navigate(historyPath(id, { ...address, ...to }), { replace: true });

  // A version may lie inside an entry of the timeline, or further back than that has been read.
  const around = entries.find(({ first }) => first <= version);
  const listed = around && around.last <= version ? around : undefined;
  const fetched = useQuery({
    ...entryQuery(id, item, version),
    enabled: !listed,
    placeholderData: (previous) => keepPreviousData(previous) ?? around,
  });

  const draw = (entry: Entry) => {
    const { last } = entry;
    const title = `Version ${last.toLocaleString()}`;
    const named = item && {
      item,
      name: newest.changes.find((change) => change.item === item)?.name ?? LIST_TITLES[item as ListName] ?? item,
    };
    const props = { entry, now, item };
    const tabs = [
      { id: "changes", label: "What changed", content: <Changes key={entry.first} {...props} /> },
      { id: "since", label: "Compared with now", content: <SinceThen key={entry.first} {...props} /> },
      { id: "contents", label: "As it was", content: <Contents key={entry.first} {...props} /> },
    ];
    return (
      <>
        <div className="line-up">
          <h2 className="wide">
            {named ? `History of “${named.name}”` : title}{" "}
            <small>{[...(named ? [nounOf(named.item), title] : []), showTime(entry.ended_at)].join(" · ")}</small>
          </h2>
          {!item && (
            <ActionButton run={() => downloadVersion(id, name, last)}>
              <Icon name="download" /> Download as a zip
            </ActionButton>
          )}
          {!item && canEdit && last < now && (
            <ActionButton className="button primary" run={() => askToRestoreProject(project, last, now)}>
              Restore the whole project
            </ActionButton>
          )}
        </div>
        {around && around.first < around.last && (
          <Steps key={around.first} entry={around} version={version} onMove={(version) => go({ version })} />
        )}
        <Tabs label="Ways to look" tabs={tabs} chosen={address.view ?? ""} onChoose={(view) => go({ view })} />
      </>
    );
  };
  return (
    <Loaded query={{ ...fetched, data: listed ?? fetched.data }}>
      {(entry) => (entry ? draw(entry) : <Empty title="This was not in the project yet" />)}
    </Loaded>
  );
}

/** Goes through the versions within one entry. Only where the slider comes to rest is fetched. */
function Steps({ entry, version, onMove }: { entry: Entry; version: number; onMove(version: number): void }) {
  const [dragged, drag] = useState<number>();
  const settled = useSettled(dragged);
  const arrive = useEffectEvent((at: number) => {
    onMove(at);
    drag(undefined);
  });
  useEffect(() => {
    if (settled !== undefined && settled === dragged) arrive(settled);
  }, [settled, dragged]);
  const start = entry.first - 1;
  return (
    <Scrubber
      position={Math.min(dragged ?? version, entry.last) - start}
      newest={entry.last - start}
      onMove={(position) => drag(start + position)}
    />
  );
}
