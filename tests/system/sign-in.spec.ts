import { once } from "node:events";
import Provider, { interactionPolicy } from "oidc-provider";
import { expect, freePort, PASSWORD, Studio, test } from "./support";

/** A real OpenID provider, at which the login name is the subject and also the email address. */
async function launchProvider(port: number, callback: string) {
  // Google and Microsoft know this prompt. This provider has to be told of it, and has only ever one account to offer.
  const policy = interactionPolicy.base();
  const selectAccount = new interactionPolicy.Prompt({ name: "select_account", requestable: true });
  selectAccount.checks.clear();
  policy.add(selectAccount);
  const provider = new Provider(`http://localhost:${port}`, {
    clients: [{ client_id: "studio", client_secret: "shared secret", redirect_uris: [callback] }],
    claims: { email: ["email", "email_verified"], profile: ["name"] },
    interactions: { policy },
    conformIdTokenClaims: false,
    findAccount: (_, sub) => ({
      accountId: sub,
      claims: () => ({ sub, email: sub, email_verified: !sub.startsWith("unverified"), name: "Player One" }),
    }),
  });
  const server = provider.listen(port, "127.0.0.1");
  await once(server, "listening");
  return {
    async dispose() {
      server.closeAllConnections();
      server.close();
    },
  };
}

test("signing in through an OpenID Connect provider", async ({ keep, browser }) => {
  const port = await freePort();
  const flags = ["--oidc-issuer", `http://localhost:${port}`, "--oidc-client-id", "studio"];
  const env = {
    PROSE_OIDC_CLIENT_SECRET: "shared secret",
    PROSE_OIDC_DOMAIN: "school.example",
    PROSE_OIDC_NAME: "School",
  };
  const studio = await keep(Studio.launch({ flags, env }));
  await keep(launchProvider(port, `${studio.url}/api/v1/oidc/callback`));

  async function signIn(email: string, { as = "", next = "/" } = {}) {
    const context = await browser.newContext({ baseURL: studio.url });
    // The provider's own pages ask for a web font.
    await context.route(/^https:/, (route) => route.abort());
    if (as) await context.request.post("/api/v1/session", { data: { username: as, password: PASSWORD } });
    const page = await context.newPage();
    await page.goto(`/api/v1/oidc/start?connect=${Boolean(as)}&next=${encodeURIComponent(next)}`);
    const back = page.waitForResponse(/oidc\/callback/);
    await page.getByPlaceholder("Enter any login").fill(email);
    await page.getByPlaceholder("and password").fill("any");
    await page.getByRole("button", { name: "Sign-in" }).click();
    await page.getByRole("button", { name: "Continue" }).click();
    const landing = (await back).headers().location.replace(studio.url, "");
    const session = await context.request.get("/api/v1/session");
    const user = session.ok() ? await session.json() : undefined;
    await context.close();
    return { landing, user };
  }

  const first = await signIn("player1@school.example", { next: "/account" });
  expect(first).toMatchObject({ landing: "/account", user: { username: "player1", name: "Player One", admin: false } });
  expect(await signIn("player1@school.example", { next: "@elsewhere.example" })).toEqual({ ...first, landing: "/" });
  for (const stranger of ["player1@other.example", "unverified@school.example"]) {
    expect(await signIn(stranger)).toEqual({ landing: "/?sign_in_error=unknown", user: undefined });
  }

  const teacher = await studio.addUser("teacher");
  expect((await signIn(`${teacher}@school.example`)).user.username).not.toBe(teacher);
  expect((await signIn("player1@school.example", { as: teacher })).landing).toBe("/?sign_in_error=taken");
  await signIn("teacher@home.example", { as: teacher });
  expect((await signIn("teacher@home.example")).user.username).toBe(teacher);

  // Whoever knew the old password may have connected an identity of their own.
  for (const username of [teacher, "player1"]) await studio.command(["user", "password", username], PASSWORD);
  expect((await signIn("teacher@home.example")).user).toBeUndefined();
  expect((await signIn("player1@school.example")).user).toEqual(first.user);

  const forged = await fetch(`${studio.url}/api/v1/oidc/callback?code=a&state=b`, { redirect: "manual" });
  expect(forged.headers.get("location")).toBe("/?sign_in_error=failed");
});
