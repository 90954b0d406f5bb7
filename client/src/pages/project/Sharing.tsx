import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { until } from "../../api/causes";
import { $api, api, change, queryClient, type Schemas, statusOf } from "../../api/client";
import { useProject } from "../../api/project";
import { inProject } from "../../api/queries";
import { useSharedOrigin } from "../../api/server";
import { useUser } from "../../api/session";
import { Copyable } from "../../ui/Copyable";
import { ask } from "../../ui/Dialog";
import { Face } from "../../ui/Faces";
import { Form, Input, options, type Read, Select, VERBATIM } from "../../ui/Form";
import { Icon } from "../../ui/Icon";
import { Some } from "../../ui/Some";
import { Loaded } from "../../ui/states";
import { askToLeave } from "../projects/actions";
import { ROLES } from "./roles";
import "./sharing.css";

type Role = Schemas["Role"];
type Member = Schemas["Membership"];

const MEMBERS = "/projects/{project}/members";
const MEMBER = "/projects/{project}/members/{username}";
const ROLE_OPTIONS = options(Object.fromEntries(Object.entries(ROLES).map(([role, { name }]) => [role, name])));

const at = (project: string, { username }: Member) => ({ params: { path: { project, username } } });

const membersQuery = (project: string) => $api.queryOptions("get", MEMBERS, inProject(project));

async function addMember(project: string, username: string, role: Role): Promise<void> {
  try {
    await change(api.POST(MEMBERS, { ...inProject(project), body: { username, role } }), MEMBERS);
  } catch (error) {
    if (statusOf(error) !== 409) throw error;
    const query = membersQuery(project);
    await queryClient.refetchQueries(query);
    const isMember = (): boolean | undefined =>
      queryClient
        .getQueryData<Member[]>(query.queryKey)
        ?.some((it) => it.username.toLowerCase() === username.toLowerCase());
    if (!isMember()) throw error;
    throw until(error as Error, (end) => queryClient.getQueryCache().subscribe(() => isMember() || end()));
  }
}

/** Chrome takes the role under the arrow keys even when its list is closed with Escape, so a choice is never enough. */
const askToChange = (project: string, member: Member, role: Role, isMe: boolean): void =>
  ask({
    title: isMe ? "Stop being an owner?" : `Change the role of ${member.name}?`,
    body: (
      <>
        <p>
          <b>{ROLES[role].name}</b>
          <br />
          {ROLES[role].can}
        </p>
        {isMe && <p>Only another owner can make you one again.</p>}
      </>
    ),
    submit: "Change role",
    danger: isMe,
    run: () => change(api.PATCH(MEMBER, { ...at(project, member), body: { role } }), MEMBERS),
  });

const askToRemove = (project: string, member: Member): void =>
  ask({
    title: `Remove ${member.name}?`,
    body: <p>The project closes for them at once. Their work stays in it.</p>,
    submit: "Remove",
    danger: true,
    run: () => change(api.DELETE(MEMBER, at(project, member)), MEMBERS),
  });

export function Sharing() {
  const project = useProject();
  const user = useUser();
  const origin = useSharedOrigin();
  const isOwner = project.role === "owner";
  const members = useQuery(membersQuery(project.id));
  const add = (read: Read): Promise<void> => addMember(project.id, read("username").trim(), read("role") as Role);
  const canLeave = !isOwner || members.data?.some(({ id, role }) => role === "owner" && id !== user.id);

  const row = (member: Member) => {
    const { id, name, username, role } = member;
    const isMe = id === user.id;
    return (
      <li key={id}>
        <Face person={member} />
        <b className="wide">
          {name} {isMe && "(you)"} <small>{username}</small>
        </b>
        {isOwner && (!isMe || canLeave) ? (
          <select
            className="input"
            aria-label={`Role of ${name}`}
            value={role}
            onChange={({ target }) => askToChange(project.id, member, target.value as Role, isMe)}
          >
            {ROLE_OPTIONS}
          </select>
        ) : (
          <span className="badge">{ROLES[role].name}</span>
        )}
        {isMe && canLeave && (
          <button type="button" className="button danger" onClick={() => askToLeave(project, user)}>
            Leave
          </button>
        )}
        {isOwner && !isMe && (
          <button
            type="button"
            className="button quiet square"
            aria-label={`Remove ${name}`}
            title="Remove"
            onClick={() => askToRemove(project.id, member)}
          >
            <Icon name="trash" />
          </button>
        )}
      </li>
    );
  };

  return (
    <div className="stack">
      {isOwner && (
        <>
          <Form inline submit="Add" run={add}>
            <Input label="Username" name="username" required {...VERBATIM} />
            <Select label="Role" name="role" defaultValue="editor">
              {ROLE_OPTIONS}
            </Select>
          </Form>
          <small>
            They need an account first.{" "}
            {user.admin ? <Link href="/account">Make an invitation link</Link> : "Your admin can invite them."}
          </small>
        </>
      )}
      <Loaded query={members}>
        {(all) => (
          <Some items={all} className="rows">
            {row}
          </Some>
        )}
      </Loaded>
      <dl className="roles">
        {Object.values(ROLES).map(({ name, can }) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{can}</dd>
          </div>
        ))}
      </dl>
      <small>This link opens the page for members only:</small>
      <Copyable label="link" text={origin + location.pathname} />
    </div>
  );
}
