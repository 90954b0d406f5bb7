import { skipToken, useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { queryClient, type Schemas } from "../../api/client";
import { useSharedOrigin } from "../../api/server";
import { Card } from "../../ui/Card";
import { ask } from "../../ui/Dialog";
import { Unreachable } from "./Unreachable";
import "./cards.css";

export type LoginCard = Schemas["LoginCard"];

/**
 * The cards of a class that are still to be printed. Their passwords cannot be fetched again, so they outlast a visit
 * to another page. They are kept among the answers of the server, which logging out drops.
 */
export function useCards(id: string): [LoginCard[], (change: (old: LoginCard[]) => LoginCard[]) => void] {
  const queryKey = ["get", "cards", id];
  const { data = [] } = useQuery<LoginCard[]>({ queryKey, queryFn: skipToken, gcTime: Infinity });
  return [data, (change) => queryClient.setQueryData<LoginCard[]>(queryKey, (old = []) => change(old))];
}

/** While these show, printing the page prints only them. */
export function LoginCards({ title, cards, onDone }: { title: string; cards: LoginCard[]; onDone(): void }) {
  const origin = useSharedOrigin();
  useEffect(() => {
    const warn = (event: Event): void => event.preventDefault();
    addEventListener("beforeunload", warn);
    return () => removeEventListener("beforeunload", warn);
  }, []);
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
