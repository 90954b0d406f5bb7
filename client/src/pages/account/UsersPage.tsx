import { keepPreviousData } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "wouter";
import { $api, api, bodyOf, change, type Schemas } from "../../api/client";
import { checkSession, useUser } from "../../api/session";
import { askToEraseAccount } from "../../classes/erasure";
import { Page } from "../../shell/Page";
import { ask } from "../../ui/Dialog";
import { Face } from "../../ui/Faces";
import { type Action, Menu } from "../../ui/Menu";
import { NewPassword } from "../../ui/Password";
import { Empty, Loaded } from "../../ui/states";
import { toast } from "../../ui/toast";
import { useSettled } from "../../ui/useSettled";
import { Backups } from "./Backups";
import { BuildTokens } from "./BuildTokens";
import { askToHandOver } from "./handover";
import { PublicGames } from "./PublicGames";
import { paramsOf } from "./params";
import { quotaAction, StorageUsed } from "./quotas";

type Account = Schemas["UserEntry"];

/** The server lists no more at once. */
const MOST_LISTED = 200;

function actionsFor(account: Account, me: Schemas["User"]): (Action | false)[] {
  const { username, name, admin, kind, disabled } = account;
  const isMe = account.id === me.id;
  const params = paramsOf(account);
  const update = async (body: Schemas["UserChange"], done: string): Promise<void> => {
    await change(api.PATCH("/users/{username}", { params, body }), "/users", "/invites");
    if (isMe) await checkSession();
    toast(`${name} ${done}.`);
  };
  const confirm = (submit: string, warning: string, run: () => Promise<void>): Action => ({
    label: submit,
    run: () => ask({ title: `${name} (${username})`, body: <p>{warning}</p>, submit, danger: true, run }),
  });
  const askForPassword = (): void =>
    ask({
      title: `New password for ${name}`,
      body: (
        <>
          <p>They are logged out everywhere, and their personal tokens and connected sign-ins stop working.</p>
          <NewPassword label="New password" />
        </>
      ),
      submit: "Set password",
      async run(read) {
        await api.PUT("/users/{username}/password", { params, body: { password: read("password") } });
        toast(`${name} has a new password.`);
      },
    });
  const teaching =
    kind === "teacher"
      ? confirm(
          "Stop being a teacher",
          "Unless they are an admin, they are out of their classes until they are a teacher again.",
          () => update({ teacher: false }, "is no longer a teacher"),
        )
      : confirm(
          "Make a teacher",
          kind === "student"
            ? "They stop being a student, so their teacher can no longer look after their account."
            : "A teacher can create classes, and accounts for students.",
          () => update({ teacher: true }, "is now a teacher"),
        );
  const erase = (): void =>
    askToEraseAccount({
      person: account,
      successor: me.username,
      preview: (successor) =>
        bodyOf(api.GET("/users/{username}/erase", { params: { ...params, query: { successor } } })),
      erase: (tag, successor) => api.POST("/users/{username}/erase", { params, body: { tag, successor } }),
    });
  if (isMe) return [teaching];
  return [
    { label: "Set a new password", run: askForPassword },
    teaching,
    kind === "student" &&
      confirm(
        "Hand to their teachers",
        "The teachers of all the classes that they are in now can look after this account, and export or erase it with all its projects.",
        () => update({ student: true }, "is now looked after by their teachers"),
      ),
    kind === "student" &&
      confirm(
        "Stop being a student",
        "They can share projects with anyone, and no teacher can look after their account.",
        () => update({ student: false }, "is no longer a student"),
      ),
    admin
      ? confirm(
          "Stop being an admin",
          "They can no longer invite people or change accounts, and their open invitations stop working.",
          () => update({ admin: false }, "is no longer an admin"),
        )
      : confirm("Make an admin", "An admin can change every account, yours too.", () =>
          update({ admin: true }, "is now an admin"),
        ),
    disabled
      ? { label: "Enable", run: () => update({ disabled: false }, "can log in again") }
      : confirm("Disable", "They are logged out and cannot log in. All their work is kept.", () =>
          update({ disabled: true }, "is disabled"),
        ),
    { label: "Hand over their work", run: () => askToHandOver(account) },
    { label: "Erase", danger: true, run: erase },
  ];
}

/** Every account on this server, for its admins. */
export default function UsersPage() {
  const user = useUser();
  const [typed, setTyped] = useState("");
  const search = useSettled(typed.trim());
  const query = $api.useQuery(
    "get",
    "/users",
    { params: { query: { search } } },
    { placeholderData: keepPreviousData },
  );
  const row = (account: Account) => (
    <li key={account.id}>
      <Face person={account} />
      <b className="wide">
        {account.name} {account.id === user.id && "(you)"} <small>{account.username}</small>
      </b>
      <StorageUsed storage={account.storage} />
      {account.admin && <span className="badge accent">admin</span>}
      {account.kind !== "member" && <span className="badge">{account.kind}</span>}
      {account.disabled && <span className="badge error">disabled</span>}
      <Menu label={`Actions for ${account.username}`} actions={[quotaAction(account), ...actionsFor(account, user)]} />
    </li>
  );
  return (
    <Page title="Users" layout="column narrow">
      <Backups />
      <div className="line-up">
        <h1 className="wide">Users</h1>
        <input
          className="input"
          type="search"
          aria-label="Search users"
          placeholder="Search users"
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
        />
        <Link href="/account" className="button">
          Invite someone
        </Link>
      </div>
      <Loaded query={query}>
        {(accounts) =>
          accounts.length === 0 ? (
            <Empty title="Nobody has that name">Try a part of it, or their username.</Empty>
          ) : (
            <div className="card stack">
              <ul className="rows">{accounts.map(row)}</ul>
              {accounts.length >= MOST_LISTED && (
                <small>These are the first {MOST_LISTED}. Search to find the others.</small>
              )}
            </div>
          )
        }
      </Loaded>
      <PublicGames search={search} />
      <BuildTokens search={search} />
    </Page>
  );
}
