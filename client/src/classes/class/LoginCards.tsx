import { useEffect, useState } from "react";
import type { Schemas } from "../../api/client";
import { useSharedOrigin } from "../../api/server";
import { Card } from "../../ui/Card";
import { ask } from "../../ui/Dialog";
import { Unreachable } from "./Unreachable";
import "./cards.css";

export type LoginCard = Schemas["LoginCard"];

/** While these show, printing the page prints only them. */
export function LoginCards({ title, cards, onDone }: { title: string; cards: LoginCard[]; onDone(): void }) {
  const origin = useSharedOrigin();
  const [printed, setPrinted] = useState<LoginCard[]>();
  useEffect(() => {
    const note = (): void => setPrinted(cards);
    addEventListener("afterprint", note);
    return () => removeEventListener("afterprint", note);
  }, [cards]);
  const askIfDone = (): void =>
    ask({
      title: "Put the cards away without printing?",
      body: <p>Their passwords cannot be shown again. You would have to make new cards.</p>,
      submit: "Put them away",
      danger: true,
      run: onDone,
    });
  const actions = (
    <>
      <button type="button" className="button primary" onClick={() => print()}>
        Print the cards
      </button>
      <button type="button" className="button" onClick={printed === cards ? onDone : askIfDone}>
        Done
      </button>
    </>
  );
  return (
    <Card
      title="Login cards"
      about="Print them before you press Done: the passwords cannot be shown again."
      action={actions}
    >
      <Unreachable />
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
