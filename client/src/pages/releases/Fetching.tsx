import { useState } from "react";
import { $api, api, change, type Schemas } from "../../api/client";
import { useProject } from "../../api/project";
import { inProject } from "../../api/queries";
import { useSharedOrigin } from "../../api/server";
import { Card } from "../../ui/Card";
import { Copyable } from "../../ui/Copyable";
import { options, Select } from "../../ui/Form";
import { Loaded } from "../../ui/states";
import { Tokens } from "../account/Tokens";
import { curlCommand, pullCommand, SHELLS, type Shell } from "./command";

const TOKENS = "/projects/{project}/tokens";

/** Build tokens, and the commands with which a game fetches its scripts. */
export function Fetching({ channels }: { channels: string[] }) {
  const { id: project, canEdit } = useProject();
  const tokens = $api.useQuery("get", TOKENS, inProject(project), { enabled: canEdit });
  const [fresh, setFresh] = useState<Schemas["NewToken"]>();
  const [chosen, setChosen] = useState("");
  const [shell, setShell] = useState<Shell>(navigator.userAgent.includes("Windows") ? "powershell" : "posix");
  const channel = channels.includes(chosen) ? chosen : "live";
  const token = tokens.data?.some(({ id }) => id === fresh?.id) ? fresh?.token : undefined;
  const fetch = { origin: useSharedOrigin(), project, channel, token };
  const create = (name: string) =>
    change(api.POST(TOKENS, { ...inProject(project), body: { name } }), TOKENS).then(setFresh);
  const revoke = (token: string) =>
    change(api.DELETE("/projects/{project}/tokens/{token}", { params: { path: { project, token } } }), TOKENS);
  return (
    <>
      {canEdit && (
        <Card title="Build tokens" about="A build token can fetch this project’s finished scripts, and nothing else.">
          <Loaded query={tokens}>
            {(all) => <Tokens tokens={all} fresh={fresh} example="Nightly build" create={create} revoke={revoke} />}
          </Loaded>
        </Card>
      )}
      <Card
        title="Fetch it"
        about={
          token
            ? "These commands hold the token that you just made."
            : "These commands read a token from the variable PROSE_TOKEN."
        }
      >
        <div className="line-up">
          <Select label="Channel" value={channel} onChange={({ target }) => setChosen(target.value)}>
            {["live", ...channels].map((name) => (
              <option key={name}>{name}</option>
            ))}
          </Select>
          <Select label="System" value={shell} onChange={({ target }) => setShell(target.value as Shell)}>
            {options(SHELLS)}
          </Select>
        </div>
        <small>Once, as one file:</small>
        <Copyable label="curl command" text={curlCommand(fetch, shell)} />
        <small>Or into a folder that follows every change:</small>
        <Copyable label="prose command" text={pullCommand(fetch, shell)} />
      </Card>
    </>
  );
}
