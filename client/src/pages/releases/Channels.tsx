import { api, change, type Schemas } from "../../api/client";
import { useProject } from "../../api/project";
import { Card } from "../../ui/Card";
import { ask } from "../../ui/Dialog";
import { Input, VERBATIM } from "../../ui/Form";
import { Icon } from "../../ui/Icon";
import { Menu } from "../../ui/Menu";
import { attempt, toast } from "../../ui/toast";
import { showTime } from "../../ui/words";

type Channel = Schemas["Channel"];

export const CHANNELS = "/projects/{project}/channels";
const CHANNEL = "/projects/{project}/channels/{channel}";

const at = (project: string, channel: string) => ({ params: { path: { project, channel } } });

const point = (project: string, channel: string, release: number): Promise<Channel> =>
  change(api.PUT(CHANNEL, { ...at(project, channel), body: { release } }), CHANNELS);

const announce = ({ name, release }: Channel): void => toast(`“${name}” now has release ${release}.`);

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

export function Channels({ channels, liveIsBehind }: { channels: Channel[]; liveIsBehind: boolean }) {
  const { id: project, canEdit } = useProject();
  const rollBack = (name: string): Promise<void> =>
    change(api.POST("/projects/{project}/channels/{channel}/rollback", at(project, name)), CHANNELS).then(announce);
  const askToDelete = (name: string): void =>
    ask({
      title: `Delete the channel “${name}”?`,
      body: <p>Games that follow it can no longer fetch it. Its releases stay.</p>,
      submit: "Delete",
      danger: true,
      run: () => change(api.DELETE(CHANNEL, at(project, name)), CHANNELS),
    });
  return (
    <Card title="Channels" about="A game follows one channel, and gets whatever is on it.">
      <ul className="rows">
        <li>
          <b className="wide">
            live{" "}
            <small>
              {liveIsBehind ? "Held at the last version without errors" : "Follows your edits as you make them"}
            </small>
          </b>
          {liveIsBehind && <span className="badge hint">behind</span>}
        </li>
        {channels.map(({ name, release, previous, updated_at }) => (
          <li key={name}>
            <b className="wide">
              {name}{" "}
              <small>
                Release {release}, since {showTime(updated_at)}
              </small>
            </b>
            {canEdit && previous !== null && (
              <button type="button" className="button" onClick={() => attempt(() => rollBack(name))}>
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
