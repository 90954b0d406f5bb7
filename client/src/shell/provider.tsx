// Signing in with the school's or the company's own accounts.

import { useSearchParams } from "wouter";
import { useServer } from "../api/server";
import { Card } from "../ui/Card";
import { Note } from "../ui/Form";

const start = (query: Record<string, string>): string => `/api/v1/oidc/start?${new URLSearchParams(query)}`;

export function SignInLink() {
  const provider = useServer()?.sign_in;
  if (!provider) return null;
  // The first page's query can only be an earlier failure.
  const next = location.pathname === "/" ? "/" : location.pathname + location.search;
  return (
    <a className="button" href={start({ next })}>
      Sign in with {provider}
    </a>
  );
}

export function ConnectProvider() {
  const provider = useServer()?.sign_in;
  const [search] = useSearchParams();
  if (!provider) return null;
  const link = (
    <a className="button" href={start({ connect: "true", next: "/account?connected" })}>
      Connect {provider}
    </a>
  );
  return (
    <Card
      title={`Sign in with ${provider}`}
      about="Connect it once, and you can log in without your password."
      action={link}
    >
      {search.has("connected") && <p role="status">It is connected now.</p>}
    </Card>
  );
}

/** Why the server sent the browser back to the first page. */
export function SignInFailure() {
  const [search] = useSearchParams();
  const code = search.get("sign_in_error");
  if (!code) return null;
  const reasons = new Map([
    [
      "unknown",
      "That account is not connected to anyone here. Log in with your password and connect it under Account, or ask your admin for an invitation.",
    ],
    ["taken", "That account is already connected to someone else here. Try again with another one."],
  ]);
  return <Note tone="error">{reasons.get(code) ?? "Signing in did not work. Try again, or ask your admin."}</Note>;
}
