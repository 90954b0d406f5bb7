import { useMutation } from "@tanstack/react-query";
import { Link } from "wouter";
import { $api, api, change, type Schemas } from "../../api/client";
import { useProject } from "../../api/project";
import { inProject } from "../../api/queries";
import { useSharedOrigin } from "../../api/server";
import { useUser } from "../../api/session";
import { Copyable } from "../../ui/Copyable";
import { Face } from "../../ui/Faces";
import { Form, Input, Note, options, type Read, Select, VERBATIM } from "../../ui/Form";
import { Icon } from "../../ui/Icon";
import { Some } from "../../ui/Some";
import { Loaded } from "../../ui/states";
import { askToLeave } from "../projects/actions";
import { ROLES } from "./roles";
import "./sharing.css";

type Role = Schemas["Role"];

const MEMBERS = "/projects/{project}/members";
const MEMBER = "/projects/{project}/members/{username}";
const ROLE_OPTIONS = options(Object.fromEntries(Object.entries(ROLES).map(([role, { name }]) => [role, name])));

/** Without a role, the person is removed. */
async function setRole(project: string, username: string, role?: Role): Promise<void> {
  const params = { path: { project, username } };
  await change<unknown>(role ? api.PUT(MEMBER, { params, body: { role } }) : api.DELETE(MEMBER, { params }), MEMBERS);
}

export function Sharing() {
  const project = useProject();
  const user = useUser();
  const origin = useSharedOrigin();
  const isOwner = project.role === "owner";
  const members = $api.useQuery("get", MEMBERS, inProject(project.id));
  const { mutate, error } = useMutation({
    mutationFn: ({ username, role }: { username: string; role?: Role }) => setRole(project.id, username, role),
  });
  const add = (read: Read): Promise<void> => setRole(project.id, read("username").trim(), read("role") as Role);
  const canLeave = !isOwner || members.data?.some(({ id, role }) => role === "owner" && id !== user.id);

  const row = (member: Schemas["Membership"]) => {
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
            onChange={({ target }) => mutate({ username, role: target.value as Role })}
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
            onClick={() => mutate({ username })}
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
      {error && <Note tone="error">{error.message}</Note>}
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
