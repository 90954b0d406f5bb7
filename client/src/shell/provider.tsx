// Signing in with the school's or the company's own accounts.

import { useState } from "react";
import { useSearchParams } from "wouter";
import { useServer } from "../api/server";
import { Card } from "../ui/Card";
import { Note } from "../ui/Form";
import { keepLinkSecret } from "./link";

const start = (query: Record<string, string>): string => `/api/v1/oidc/start?${new URLSearchParams(query)}`;

export function SignInLink() {
  const provider = useServer()?.sign_in;
  if (!provider) return null;
  // The first page's query can only be an earlier failure.
  const next = location.pathname === "/" ? "/" : location.pathname + location.search;
  return (
    <a className="button" href={start({ next })} onClick={keepLinkSecret}>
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

export function JoiningNote() {
  const provider = useServer()?.sign_in;
  if (!provider) return null;
  return (
    <Note tone="hint">
      If you got your account by signing in with {provider}, joining makes it a student’s account. Staff should ask the
      admin to make them a teacher first.
    </Note>
  );
}

/** The provider's own reason, which the server leaves in a cookie for a minute. */
const providerWords = (): string =>
  decodeURIComponent(/(?:^|; )prose_sign_in_refusal=([^;]*)/.exec(document.cookie)?.[1] ?? "");

/** Why the server sent the browser back to the first page. */
export function SignInFailure() {
  const [search] = useSearchParams();
  const code = search.get("sign_in_error");
  const [words] = useState(providerWords);
  if (!code) return null;
  if (code === "refused" && words)
    return (
      <Note tone="error">
        <p>Signing in was refused. If you ask your admin, pass on this reason:</p>
        <q style={{ overflowWrap: "anywhere" }}>{words}</q>
      </Note>
    );
  const reasons = new Map([
    [
      "unknown",
      "That account is not connected to anyone here. Log in with your password and connect it under Account, or ask your admin for an invitation.",
    ],
    ["disabled", "Your account here is switched off. Ask an admin."],
    ["taken", "That account is already connected to someone else here. Try again with another one."],
  ]);
  return <Note tone="error">{reasons.get(code) ?? "Signing in did not work. Try again, or ask your admin."}</Note>;
}
