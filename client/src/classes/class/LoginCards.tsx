import type { Schemas } from "../../api/client";
import { useSharedOrigin } from "../../api/server";
import { Card } from "../../ui/Card";
import "./cards.css";

export type LoginCard = Schemas["LoginCard"];

/** While these show, printing the page prints only them. */
export function LoginCards({ title, cards, onDone }: { title: string; cards: LoginCard[]; onDone(): void }) {
  const origin = useSharedOrigin();
  const actions = (
    <>
      <button type="button" className="button primary" onClick={() => print()}>
        Print the cards
      </button>
      <button type="button" className="button" onClick={onDone}>
        Done
      </button>
    </>
  );
  return (
    <Card title="Login cards" about="Print them now: the passwords are not shown again." action={actions}>
      <ul className="login-cards">
        {cards.map(({ name, username, password }) => (
          <li key={username}>
            <header>
              <img src="/icon.svg" alt="" />
              <span className="wide">
                <b>{name}</b>
                <small>{title}</small>
              </span>
            </header>
            <dl>
              <dt>Go to</dt>
              <dd>{origin}</dd>
              <dt>Username</dt>
              <dd>{username}</dd>
              <dt>Password</dt>
              <dd>{password}</dd>
            </dl>
          </li>
        ))}
      </ul>
    </Card>
  );
}
