import { useState } from "react";
import { $api, api, change, type Schemas } from "../../api/client";
import { useProject } from "../../api/project";
import { inProject, LIVE } from "../../api/queries";
import { Card } from "../../ui/Card";
import { ask, Dialog } from "../../ui/Dialog";
import { Some } from "../../ui/Some";
import { Loaded, lazy } from "../../ui/states";

const PlayLinkDetails = lazy(() => import("./PlayLinkDetails"));

const PLAY_LINKS = "/projects/{project}/play-links";
const PLAY_LINK = "/projects/{project}/play-links/{channel}";

export const askToRevokeLink = (title: string, run: () => Promise<unknown>): void =>
  ask({
    title,
    body: <p>Its address, its QR code and the pages that embed it stop working at once. This cannot be undone.</p>,
    submit: "Revoke",
    danger: true,
    run,
  });

function stateOf(link: Schemas["PlayLink"] | undefined): string {
  if (!link) return "Off";
  return link.publisher === null ? "Off, and keeps its address" : `Turned on by ${link.publisher}`;
}

export function PlayLinks({ channels }: { channels: string[] }) {
  const query = $api.useQuery("get", PLAY_LINKS, inProject(useProject().id), LIVE);
  return (
    <Card title="Play links" about="Anyone who has a channel’s link can play its game, with no account.">
      <Loaded query={query}>{(all) => <Rows {...all} channels={[...channels, "live"]} />}</Loaded>
    </Card>
  );
}

function Rows({ links, refusal, is_student_work, channels }: Schemas["PlayLinks"] & { channels: string[] }) {
  const { id: project, name, canEdit } = useProject();
  const [shownId, show] = useState<string>();
  const shown = links.find(({ id, publisher }) => id === shownId && publisher !== null);
  const at = (channel: string) => ({ params: { path: { project, channel } } });
  const linkOf = (wanted: string) => links.find(({ channel }) => channel === wanted);
  const askToTurnOn = (channel: string): void =>
    ask({
      title: `Turn on the play link for “${channel}”?`,
      body: (
        <>
          <p>
            Anyone who gets the link can play the game, and can copy its scripts, pictures and sounds, even those that
            the game never uses. They see no members’ names, comments or history.
          </p>
          <p>
            {channel === "live"
              ? "Every edit shows at the link straight away."
              : "Any release that an editor promotes to this channel shows at the link straight away."}
          </p>
          {is_student_work && (
            <p>
              <b>This is a student’s work. Play it first, and look for names, faces and voices in it.</b>
            </p>
          )}
          {linkOf(channel) && <p>It gets its old address back. For a new address, revoke it first.</p>}
        </>
      ),
      submit: "Turn on",
      run: async () => show((await change(api.PUT(PLAY_LINK, at(channel)), PLAY_LINKS)).id),
    });
  const askToRevoke = ({ id, channel }: Schemas["PlayLink"]): void =>
    askToRevokeLink(`Revoke the play link for “${channel}”?`, () =>
      change(api.DELETE(PLAY_LINK, { params: { ...at(channel).params, query: { id } } }), PLAY_LINKS),
    );
  const row = (channel: string) => {
    const link = linkOf(channel);
    const isOn = link !== undefined && link.publisher !== null;
    return (
      <li key={channel}>
        <b className="wide">
          {channel} {isOn && <span className="badge accent">public</span>} <small>{stateOf(link)}</small>
        </b>
        {isOn && (
          <button
            type="button"
            className="button"
            aria-label={`Show link for ${channel}`}
            onClick={() => show(link.id)}
          >
            Show link
          </button>
        )}
        {!isOn && !refusal && (
          <button
            type="button"
            className="button"
            aria-label={`Turn on link for ${channel}`}
            onClick={() => askToTurnOn(channel)}
          >
            Turn on
          </button>
        )}
        {link && (canEdit || !refusal) && (
          <button
            type="button"
            className="button danger"
            aria-label={`Revoke link for ${channel}`}
            onClick={() => askToRevoke(link)}
          >
            Revoke
          </button>
        )}
      </li>
    );
  };
  return (
    <>
      {/* Nothing that is public may hide behind the fold. */}
      <Some items={channels} first={Math.max(5, channels.findLastIndex(linkOf) + 1)} className="rows">
        {row}
      </Some>
      {refusal && <small>{refusal}</small>}
      {shown && (
        <Dialog title={`The play link for “${shown.channel}”`} onClose={() => show(undefined)}>
          <PlayLinkDetails id={shown.id} name={`${name} (${shown.channel})`} />
        </Dialog>
      )}
    </>
  );
}
