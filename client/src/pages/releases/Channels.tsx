import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api, change, type Schemas } from "../../api/client";
import { useProject } from "../../api/project";
import { Card } from "../../ui/Card";
import { ask } from "../../ui/Dialog";
import { Input, VERBATIM } from "../../ui/Form";
import { Icon } from "../../ui/Icon";
import { Menu } from "../../ui/Menu";
import { attempt, toast } from "../../ui/toast";
import { showTime } from "../../ui/words";
import { hasLiveQuery } from "./live";

type Channel = Schemas["Channel"];

export const CHANNELS = "/projects/{project}/channels";
const CHANNEL = "/projects/{project}/channels/{channel}";

/** With `from`, the server refuses unless the channel still has that release. */
const at = (project: string, channel: string, from?: number) => ({
  params: { path: { project, channel }, query: { from } },
});

const point = (project: string, channel: string, release: number, from?: number): Promise<Channel> =>
  change(api.PUT(CHANNEL, { ...at(project, channel, from), body: { release } }), CHANNELS);

const announce = ({ name, release }: Channel, undo?: () => Promise<unknown>): void =>
  toast(`“${name}” now has release ${release}.`, undo);

export const askToPromote = (project: string, release: number, channels: Channel[]): void =>
  ask({
    title: `Promote release ${release}`,
    body: (
      <>
        <Input
          label="Channel"
          name="channel"
          list="channels"
          placeholder="stable"
          help={`${channels.length > 0 ? `Type ${channels.map(({ name }) => name).join(", ")} or a new name` : "Give it a name"}. Games that follow the channel get this release at once.`}
          required
          {...VERBATIM}
        />
        <datalist id="channels">
          {channels.map(({ name }) => (
            <option key={name} value={name} />
          ))}
        </datalist>
      </>
    ),
    submit: "Promote",
    run: (read) => point(project, read("channel").trim(), release).then(announce),
  });

/** The channel `live` while a script has errors. */
function HeldLive() {
  const { data: hasBundle } = useQuery(hasLiveQuery(useProject().id));
  if (hasBundle === undefined) return <LiveRow about="Not following your edits while there are errors" />;
  return hasBundle ? (
    <LiveRow about="Held at the last version without errors">
      <span className="badge hint">behind</span>
    </LiveRow>
  ) : (
    <LiveRow about="Games get an error, as there has been no version without errors yet">
      <span className="badge error">unavailable</span>
    </LiveRow>
  );
}

const LiveRow = ({ about, children }: { about: string; children?: ReactNode }) => (
  <li>
    <b className="wide">
      live <small>{about}</small>
    </b>
    {children}
  </li>
);

export function Channels({ channels, hasErrors }: { channels: Channel[]; hasErrors: boolean }) {
  const { id: project, canEdit } = useProject();
  const rollBack = async (name: string, from: number): Promise<void> => {
    const call = api.POST("/projects/{project}/channels/{channel}/rollback", at(project, name, from));
    const channel = await change(call, CHANNELS);
    announce(channel, () => point(project, name, from, channel.release));
  };
  const askToDelete = (name: string): void =>
    ask({
      title: `Delete the channel “${name}”?`,
      body: <p>Games that follow it can no longer fetch it, and its play link ends for good. Its releases stay.</p>,
      submit: "Delete",
      danger: true,
      run: () => change(api.DELETE(CHANNEL, { params: { path: { project, channel: name } } }), CHANNELS),
    });
  return (
    <Card title="Channels" about="A game follows one channel, and gets whatever is on it.">
      <ul className="rows">
        {hasErrors ? <HeldLive /> : <LiveRow about="Follows your edits as you make them" />}
        {channels.map(({ name, release, previous, updated_at }) => (
          <li key={name}>
            <b className="wide">
              {name}{" "}
              <small>
                Release {release}, since {showTime(updated_at)}
              </small>
            </b>
            {canEdit && previous !== null && (
              <button type="button" className="button" onClick={() => attempt(() => rollBack(name, release))}>
                <Icon name="undo" /> Roll back to {previous}
              </button>
            )}
            {canEdit && (
              <Menu
                label={`Actions for ${name}`}
                actions={[{ label: "Delete", danger: true, run: () => askToDelete(name) }]}
              />
            )}
          </li>
        ))}
      </ul>
      {canEdit && channels.length === 0 && (
        <small>For players, promote a release to a channel of its own, such as “stable”.</small>
      )}
    </Card>
  );
}
