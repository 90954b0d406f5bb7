// A sign-in provider whose ID tokens and errors a test chooses, to stand in for Google and Microsoft Entra.

import { generateKeyPairSync, sign } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

export const GOOGLE = "accounts.google.com";
export const ENTRA = "aaaabbbb-0000-cccc-1111-dddd2222eeee/v2.0";
export const CLIENT_SECRET = "shared-secret";

type Refusal = { error: string; error_description?: string };

/** How the next sign-in goes: with these claims, or refused at the provider's page, or at its token endpoint. */
export type Outcome = { claims: object } | { page: Refusal } | { token: Refusal };

/** `path` ends its issuer URL. */
export async function launchStandIn(path: string) {
  const { publicKey, privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  const encode = (part: object) => Buffer.from(JSON.stringify(part)).toString("base64url");
  let [outcome, nonce]: [Outcome, string | null] = [{ claims: {} }, null];

  const server = createServer((request, response) => {
    const { pathname, searchParams: asked } = new URL(request.url ?? "", issuer);
    const answer = (body: object, status = 200) =>
      response.writeHead(status, { "content-type": "application/json; charset=utf-8" }).end(JSON.stringify(body));
    if (pathname.endsWith("/authorize")) {
      nonce = asked.get("nonce");
      const query = { state: asked.get("state") ?? "", ...("page" in outcome ? outcome.page : { code: "the-code" }) };
      response.writeHead(302, { location: `${asked.get("redirect_uri")}?${new URLSearchParams(query)}` }).end();
    } else if (pathname.endsWith("/keys")) {
      answer({ keys: [{ ...publicKey.export({ format: "jwk" }), use: "sig", kid: "1" }] });
    } else if (!pathname.endsWith("/token")) {
      answer({
        issuer,
        authorization_endpoint: `${issuer}/authorize`,
        token_endpoint: `${issuer}/token`,
        jwks_uri: `${issuer}/keys`,
        response_types_supported: ["code"],
        subject_types_supported: ["pairwise"],
        id_token_signing_alg_values_supported: ["RS256"],
      });
    } else if ("claims" in outcome) {
      const iat = Math.floor(Date.now() / 1000);
      const claims = { iss: issuer, aud: "studio", iat, exp: iat + 3600, nonce, ...outcome.claims };
      const signed = `${encode({ typ: "JWT", alg: "RS256", kid: "1" })}.${encode(claims)}`;
      const signature = sign("sha256", Buffer.from(signed), privateKey).toString("base64url");
      answer({ token_type: "Bearer", access_token: "the-access-token", id_token: `${signed}.${signature}` });
    } else if ("token" in outcome) {
      answer(outcome.token, 401);
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const issuer: string = `http://127.0.0.1:${(server.address() as AddressInfo).port}/${path}`;
  return {
    /** For a server that admits these domains. */
    env: (domains: string) => ({
      PROSE_OIDC_ISSUER: issuer,
      PROSE_OIDC_CLIENT_ID: "studio",
      PROSE_OIDC_CLIENT_SECRET: CLIENT_SECRET,
      PROSE_OIDC_DOMAIN: domains,
      PROSE_OIDC_NAME: "School",
    }),
    next(chosen: Outcome) {
      outcome = chosen;
    },
    async dispose() {
      server.closeAllConnections();
      server.close();
    },
  };
}
