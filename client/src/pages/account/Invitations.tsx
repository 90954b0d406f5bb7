import { useState } from "react";
import { $api, api, bodyOf, refresh, type Schemas } from "../../api/client";
import { useSharedOrigin } from "../../api/server";
import { Card } from "../../ui/Card";
import { Copyable } from "../../ui/Copyable";
import { Input } from "../../ui/Form";
import { Loaded } from "../../ui/states";
import { attempt } from "../../ui/toast";
import { showDate } from "../../ui/words";
import { TokenRow } from "./Tokens";

const refreshList = (): Promise<void> => refresh({ queryKey: ["get", "/invites"] });

/** Makes, lists and revokes invitations, for an admin. */
export function Invitations() {
  const origin = useSharedOrigin();
  const query = $api.useQuery("get", "/invites");
  /** Those made on this page, whose links can still be shown. */
  const [fresh, setFresh] = useState<Schemas["Invite"][]>([]);
  const [name, setName] = useState("");
  const [teacher, setTeacher] = useState(false);
  const invite = async (): Promise<void> => {
    const made = await bodyOf(api.POST("/invites", { body: { name, teacher } }));
    setFresh((earlier) => [made, ...earlier]);
    setName((typed) => (typed === name ? "" : typed));
    await refreshList();
  };
  const revoke = async (invite: string): Promise<void> => {
    // If it fails because the link has been used, the list shows that.
    await api.DELETE("/invites/{invite}", { params: { path: { invite } } }).finally(refreshList);
    setFresh((all) => all.filter(({ id }) => id !== invite));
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
      <Input
        label="Who is it for?"
        help="You can leave this empty. Only admins see it."
        value={name}
        onChange={({ target }) => setName(target.value)}
      />
      <label className="line-up">
        <input type="checkbox" checked={teacher} onChange={() => setTeacher(!teacher)} /> Invite a teacher, who can
        create classes
      </label>
      <div className="stack" aria-live="polite">
        {fresh.map(({ id, path }) => (
          <Copyable key={id} label="invitation link" text={origin + path} />
        ))}
      </div>
      <Loaded query={query}>
        {(open) => (
          <ul className="rows" aria-label="Open invitations">
            {open.map((link) => (
              <TokenRow
                key={link.id}
                token={{ ...link, name: link.name || "Invitation" }}
                detail={
                  link.teacher
                    ? `For a teacher, until ${showDate(link.expires_at)}`
                    : `Until ${showDate(link.expires_at)}`
                }
                warning="Its link stops working at once."
                revoke={revoke}
              />
            ))}
          </ul>
        )}
      </Loaded>
    </Card>
  );
}
