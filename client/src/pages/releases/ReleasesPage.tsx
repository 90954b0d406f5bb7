import { Link } from "wouter";
import { $api, api, change, type Schemas } from "../../api/client";
import { placePath, useProject } from "../../api/project";
import { inProject, LIVE } from "../../api/queries";
import { ChangesButton } from "../../history/ChangesButton";
import { useAnswer } from "../../project/answers";
import { Card } from "../../ui/Card";
import { Form, Input, Note, type Read } from "../../ui/Form";
import { Icon } from "../../ui/Icon";
import { Some } from "../../ui/Some";
import { Loaded } from "../../ui/states";
import { toast } from "../../ui/toast";
import { count, showTime } from "../../ui/words";
import { ExportButton } from "../project/ExportButton";
import { ProjectPage } from "../project/ProjectPage";
import { askToPromote, CHANNELS, Channels } from "./Channels";
import { Fetching } from "./Fetching";
import { untilMended } from "./live";
import { PlayLinks } from "./PlayLinks";
import "./releases.css";

const RELEASES = "/projects/{project}/releases";

export default function ReleasesPage() {
  const { id, canEdit, assignment } = useProject();
  const releases = $api.useQuery("get", RELEASES, inProject(id), LIVE);
  const channels = $api.useQuery("get", CHANNELS, inProject(id), LIVE);
  const names = channels.data?.map(({ name }) => name) ?? [];
  const broken = (useAnswer(id, "problems", {}).data?.groups ?? []).flatMap((origin) => {
    const error = origin.diagnostics.find(({ severity }) => severity === "error");
    return error ? { origin, error } : [];
  });
  const release = async (read: Read): Promise<void> => {
    try {
      const { number } = await change(api.POST(RELEASES, { ...inProject(id), body: { note: read("note") } }), RELEASES);
      toast(`Made release ${number}.`);
    } catch (error) {
      throw await untilMended(id, error);
    }
  };
  return (
    <ProjectPage section="Releases" layout="column releases">
      <div className="stack">
        <Card title="Releases" about="A release is a numbered copy of the whole game, which never changes.">
          {canEdit && (
            <Form inline submit="Make a release" run={release}>
              <Input label="What is new?" name="note" placeholder="Coins are worth more" />
            </Form>
          )}
          {broken.length > 0 && (
            <Note tone="hint">
              <b>Mend {count(broken.length, "script")} before the next release:</b>
              <Some items={broken} first={5}>
                {({ origin, error }) => (
                  <li key={origin.script ?? origin.name}>
                    <Link href={placePath(id, origin, error)}>{origin.name}</Link>: {error.message}
                  </li>
                )}
              </Some>
            </Note>
          )}
          <Loaded query={releases}>{(all) => <History releases={all} channels={channels.data ?? []} />}</Loaded>
        </Card>
        <Loaded query={channels}>{(all) => <Channels channels={all} hasErrors={broken.length > 0} />}</Loaded>
      </div>
      <div className="stack">
        <PlayLinks channels={names} />
        {/* A class's work has no build tokens. */}
        {!assignment && <Fetching channels={names} />}
      </div>
    </ProjectPage>
  );
}

function History({ releases, channels }: { releases: Schemas["Release"][]; channels: Schemas["Channel"][] }) {
  const { id, canEdit } = useProject();
  if (releases.length === 0)
    return <small>None yet.{canEdit && " Make one when the game is ready for others to play."}</small>;
  return (
    <Some items={releases} first={5} className="rows">
      {({ number, note, author, created_at, playable }) => (
        <li key={number}>
          <b className="release-number">
            <span className="visually-hidden">Release </span>
            {number}
          </b>
          <div className="wide">
            <b>{note || "No note"}</b>{" "}
            {channels.map(
              ({ name, release }) =>
                release === number && (
                  <span key={name} className="badge accent">
                    {name}
                  </span>
                ),
            )}
            <small>{[showTime(created_at), author].filter(Boolean).join(" · ")}</small>
            {!playable && <small>It cannot be played, because it was made before releases kept their scenes.</small>}
          </div>
          <div className="line-up">
            {playable && (
              <Link
                href={`/projects/${id}/releases/${number}`}
                className="button"
                aria-label={`Play release ${number}`}
              >
                <Icon name="play" /> Play
              </Link>
            )}
            {playable && <ExportButton release={number} />}
            {number > 1 && <ChangesButton release={number} />}
            <a
              className="button quiet square"
              href={`/api/v1/projects/${id}/bundle?release=${number}`}
              download={`release-${number}.json`}
              aria-label={`Download release ${number}`}
              title="Download"
            >
              <Icon name="download" />
            </a>
            {canEdit && (
              <button
                type="button"
                className="button"
                aria-label={`Promote release ${number}`}
                onClick={() => askToPromote(id, number, channels)}
              >
                Promote
              </button>
            )}
          </div>
        </li>
      )}
    </Some>
  );
}
