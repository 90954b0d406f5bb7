import { useState } from "react";
import { $api, api, bodyOf, change, refreshAll, type Schemas } from "../../api/client";
import { useSharedOrigin } from "../../api/server";
import { setUser, useUser } from "../../api/session";
import { Page } from "../../shell/Page";
import { ConnectProvider } from "../../shell/provider";
import { Card } from "../../ui/Card";
import { Copyable } from "../../ui/Copyable";
import { Form, Input, options, type Read, Select } from "../../ui/Form";
import { NewPassword } from "../../ui/Password";
import { Loaded } from "../../ui/states";
import { applyTheme, currentTheme, THEMES } from "../../ui/theme";
import { attempt, dismissToast, toast } from "../../ui/toast";
import { Storage } from "./Storage";
import { Tokens } from "./Tokens";

async function changePassword(read: Read): Promise<void> {
  dismissToast();
  await api.PUT("/password", { body: { current: read("current"), new: read("password") } });
  toast("Your password is changed.");
}

async function changeName(read: Read): Promise<void> {
  dismissToast();
  setUser(await bodyOf(api.PATCH("/session", { body: { name: read("name") } })));
  await refreshAll();
  toast("Your name is changed.");
}

export default function AccountPage() {
  const user = useUser();
  return (
    <Page title="Account" layout="column narrow">
      <div>
        <h1>{user.name}</h1>
        <p className="muted">
          Your username is <b>{user.username}</b>. Others need it to share a project with you.
        </p>
      </div>
      {user.kind === "student" ? (
        <Card title="Name" about="If your name is wrong, ask your teacher to correct it." />
      ) : (
        <Card title="Name" about="What others see, also beside your earlier work. Your username stays the same.">
          <Form inline submit="Change name" run={changeName}>
            <Input label="Your name" name="name" defaultValue={user.name} autoComplete="name" required />
          </Form>
        </Card>
      )}
      {user.admin && <Invitations />}
      <Storage />
      <Card title="Look">
        <Select label="Theme" defaultValue={currentTheme()} onChange={({ target }) => applyTheme(target.value)}>
          {options(THEMES)}
        </Select>
      </Card>
      <Card title="Password" about="Changing it logs you out on every other computer.">
        <Form submit="Change password" run={changePassword}>
          <Input label="Current password" name="current" type="password" autoComplete="current-password" required />
          <NewPassword label="New password" />
        </Form>
      </Card>
      <ConnectProvider />
      <PersonalTokens />
    </Page>
  );
}

function Invitations() {
  const origin = useSharedOrigin();
  const [links, setLinks] = useState<string[]>([]);
  const [teacher, setTeacher] = useState(false);
  const invite = async (): Promise<void> => {
    const { path } = await bodyOf(api.POST("/invites", { body: { teacher } }));
    setLinks((earlier) => [origin + path, ...earlier]);
  };
  return (
    <Card
      title="Invite someone"
      about="Each link makes one account, and works for a week."
      action={
        <button type="button" className="button primary" onClick={() => attempt(invite)}>
          New invitation link
        </button>
      }
    >
      <label className="line-up">
        <input type="checkbox" checked={teacher} onChange={() => setTeacher(!teacher)} /> Invite a teacher, who can
        create classes
      </label>
      <div className="stack" aria-live="polite">
        {links.map((link) => (
          <Copyable key={link} label="invitation link" text={link} />
        ))}
      </div>
    </Card>
  );
}

function PersonalTokens() {
  const query = $api.useQuery("get", "/tokens");
  const [fresh, setFresh] = useState<Schemas["NewToken"]>();
  return (
    <Card title="Personal tokens" about="A token lets the prose command, or a program of yours, act as you.">
      <Loaded query={query}>
        {(tokens) => (
          <Tokens
            tokens={tokens}
            fresh={fresh}
            example="My laptop"
            create={(name) => change(api.POST("/tokens", { body: { name } }), "/tokens").then(setFresh)}
            revoke={(token) => change(api.DELETE("/tokens/{token}", { params: { path: { token } } }), "/tokens")}
          />
        )}
      </Loaded>
    </Card>
  );
}
