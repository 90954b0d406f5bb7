import { useState } from "react";
import { $api, api, bodyOf, change, refreshAll, type Schemas } from "../../api/client";
import { setUser, useUser } from "../../api/session";
import { Page } from "../../shell/Page";
import { ConnectProvider } from "../../shell/provider";
import { Card } from "../../ui/Card";
import { Form, Input, options, type Read, Select } from "../../ui/Form";
import { NewPassword } from "../../ui/Password";
import { Loaded } from "../../ui/states";
import { applyTheme, currentTheme, THEMES } from "../../ui/theme";
import { dismissToast, toast } from "../../ui/toast";
import { Invitations } from "./Invitations";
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
