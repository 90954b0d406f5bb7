import { useEffect, useState } from "react";
import { initials } from "../../ui/people";
import { useWatch } from "../context";
import type { Visitor } from "../props";
import { PEERS } from "../state/topics";
import { peerColor } from "./marks";

const MOST_AVATARS = 4;
const EVERYONE = "root|everyone";

/** Who is here and who is in other scripts. Pressing someone follows them until you do something yourself. */
export function People() {
  const { session } = useWatch(PEERS);
  const { presence, host } = session;
  const [leaderId, setLeaderId] = useState<string>();
  const [me, ...others] = presence.people;
  const leader = others.find((person) => person.id === leaderId);
  const script = leader?.script;
  const node = session.tree.find(presence.peers.find((peer) => peer.user.id === leaderId)?.at);

  useEffect(() => {
    if (script && script !== session.host.scriptId) session.host.onOpenScript(script);
    else if (node) session.focus.show(node, "center");
  }, [session, script, node]);

  useEffect(() => {
    if (!leaderId) return;
    const listening = new AbortController();
    const stop = ({ target }: Event): void => {
      if (!(target as Element).closest(".people")) setLeaderId(undefined);
    };
    for (const type of ["pointerdown", "wheel", "keydown"]) addEventListener(type, stop, listening);
    return () => listening.abort();
  }, [leaderId]);

  const describe = ({ name, script }: Visitor): string => {
    const elsewhere = script !== host.scriptId && host.project.scripts.find(({ id }) => id === script);
    return elsewhere ? `${name}, in ${elsewhere.name}` : name;
  };
  const showEveryone = (): void =>
    session.open({
      anchor: EVERYONE,
      label: "People to follow",
      options: () =>
        presence.people.slice(1).map((person) => ({ label: describe(person), run: () => setLeaderId(person.id) })),
    });

  return (
    <div className="people" role="group" aria-label="People">
      <span role="status">{leader && <span className="badge">Following {leader.name}</span>}</span>
      {me && (
        <span
          className="avatar"
          role="img"
          style={peerColor(session, me.id)}
          aria-label={`${me.name} (you)`}
          title="You"
        >
          {initials(me.name)}
        </span>
      )}
      {others.slice(0, MOST_AVATARS).map((person) => (
        <button
          type="button"
          key={person.id}
          className={`avatar${person.script === host.scriptId ? "" : " elsewhere"}`}
          style={peerColor(session, person.id)}
          aria-label={`Follow ${describe(person)}`}
          title={`Follow ${describe(person)}`}
          aria-pressed={person === leader}
          onClick={() => setLeaderId(person === leader ? undefined : person.id)}
        >
          {initials(person.name)}
        </button>
      ))}
      {others.length > MOST_AVATARS && (
        <button
          type="button"
          className="avatar elsewhere"
          data-anchor={EVERYONE}
          title="Everyone"
          onClick={showEveryone}
        >
          +{others.length - MOST_AVATARS}
        </button>
      )}
    </div>
  );
}
