import { request } from "@playwright/test";
import { expect, PASSWORD, Postgres, Program, Studio, test } from "./support";
import { CLIENT_SECRET, ENTRA, GOOGLE, launchStandIn } from "./support/provider";

type StandIn = Awaited<ReturnType<typeof launchStandIn>>;

const person = (name: string, more = {}) => ({ sub: `id-${name}`, name, email: `${name}@school.example`, ...more });
const atSchool = (name: string) => person(name, { email_verified: true, hd: "school.example" });

/** Whoever the sign-in logged in, if anyone. */
async function signIn(studio: Studio, provider: StandIn, claims: object) {
  provider.next({ claims });
  const browser = await request.newContext({ baseURL: studio.url });
  const landing = (await browser.get("/api/v1/oidc/start")).url().replace(studio.url, "");
  const session = await browser.get("/api/v1/session");
  const [cookie] = (await browser.storageState()).cookies.filter(({ name }) => name === "prose_session");
  const program = session.ok() ? new Program(studio.url, cookie.value, (await session.json()).username) : undefined;
  await browser.dispose();
  return { landing, program };
}

async function expectAdmissions(studio: Studio, provider: StandIn, cases: [object, true | string][]) {
  for (const [claims, verdict] of cases) {
    const before = studio.log.length;
    const { landing, program } = await signIn(studio, provider, claims);
    expect([landing, Boolean(program)], JSON.stringify(claims)).toEqual(
      verdict === true ? ["/", true] : ["/?sign_in_error=unknown", false],
    );
    if (verdict !== true) await expect.poll(() => studio.log.slice(before)).toContain(verdict);
  }
  expect(studio.log).not.toMatch(/@|shared-secret|the-code|the-access-token|eyJ/);
}

test("Microsoft Entra vouches for an address with xms_edov", async ({ keep }) => {
  const entra = await keep(launchStandIn(ENTRA));
  const studio = await keep(Studio.launch({ env: { ...entra.env("school.example"), PROSE_LOG: "trace" } }));
  await expectAdmissions(studio, entra, [
    [person("ada", { xms_edov: true }), true],
    [person("bea", { xms_edov: "1", email: "Bea@School.Example" }), true],
    [person("cy", { xms_edov: false }), "is not verified"],
    [person("di", { xms_edov: "0" }), "is not verified"],
    [person("ed", { xms_edov: true, email_verified: false }), "is not verified"],
    [person("flo"), "add the optional claims email and xms_edov"],
    [person("guest", { xms_edov: true, email: "guest@other.example" }), '"other.example", which is not in'],
    [{ sub: "no-mailbox", preferred_username: "gil@school.example" }, "sent no email address"],
  ]);
});

test("Google admits only the accounts that the school manages", async ({ keep }) => {
  const google = await keep(launchStandIn(GOOGLE));
  const studio = await keep(Studio.launch({ env: google.env("school.example,pupils.trust.example") }));
  await expectAdmissions(studio, google, [
    [atSchool("ada"), true],
    [{ ...atSchool("bea"), email: "bea@pupils.trust.example", hd: "trust.example" }, true],
    [person("cy", { email_verified: true }), "a personal Google account"],
    [{ ...atSchool("di"), hd: "other.example" }, 'managed by "other.example"'],
    [{ ...atSchool("ed"), email_verified: false }, "is not verified"],
  ]);
  const open = await keep(Studio.create({ env: google.env("*") }));
  await expect(open.start()).rejects.toThrow("would let the whole world in");
});

test("the provider's reason is shown as text, and a link cannot make one up", async ({ keep, page }) => {
  const entra = await keep(launchStandIn(ENTRA));
  const studio = await keep(Studio.launch({ env: entra.env("*") }));
  const forged = "error=access_denied&error_description=Phone+us";
  for (const link of [`/?sign_in_error=refused&${forged}`, `/api/v1/oidc/callback?state=a&${forged}`]) {
    await page.request.get(`${studio.url}/api/v1/oidc/start`, { maxRedirects: 0 });
    await page.goto(studio.url + link);
    await expect(page.getByRole("alert")).toHaveText("Signing in did not work. Try again, or ask your admin.");
  }

  const unassigned = "AADSTS50105: <b>Zoë</b> is 100% not assigned; ask.\r\nTrace ID: 1";
  entra.next({ page: { error: "access_denied", error_description: unassigned } });
  await page.getByRole("link", { name: "Sign in with School" }).click();
  await expect(page.getByRole("alert")).toContainText(`access_denied: ${unassigned}`);
  await page.screenshot({ path: test.info().outputPath("refused.png") });
  expect(studio.log).toContain("not assigned; ask.\\r\\nTrace ID");

  const expired = `AADSTS7000222: ${CLIENT_SECRET} has expired. ${"é".repeat(5000)}`;
  entra.next({ token: { error: "invalid_client", error_description: expired } });
  await page.getByRole("link", { name: "Sign in with School" }).click();
  await expect(page.getByRole("alert")).toContainText("invalid_client: AADSTS7000222: … has expired.");
  expect(studio.log).toContain("AADSTS7000222");
  expect(studio.log).not.toMatch(/shared-secret|Phone/);

  const admin = await Program.of(studio, "admin", { admin: true });
  await signIn(studio, entra, person("ada"));
  await admin.text("PATCH", "/users/ada", { disabled: true });
  await page.getByRole("link", { name: "Sign in with School" }).click();
  await expect(page.getByRole("alert")).toContainText("switched off");
});

test("a class's link leads through the provider and into the class", async ({ keep, page }) => {
  const google = await keep(launchStandIn(GOOGLE));
  const studio = await keep(Studio.launch({ env: google.env("school.example") }));
  const teacher = await Program.of(studio, "teacher", { admin: true });
  const { id, code } = await teacher.json("POST", "/classes", { name: "7B" });
  const asked: string[] = [];
  page.on("request", (request) => asked.push(request.url().split("#")[0]));

  google.next({ claims: atSchool("ada") });
  await page.goto(`${studio.url}/classes/join#${code}`);
  await expect(page.getByRole("link", { name: "Sign in with School" })).toBeVisible();
  await page.screenshot({ path: test.info().outputPath("join.png") });
  await page.getByRole("link", { name: "Sign in with School" }).click();
  await expect(page.getByText("joining makes it a student’s account")).toBeVisible();
  await page.screenshot({ path: test.info().outputPath("join-as.png") });
  await page.getByRole("button", { name: "Join as ada" }).click();
  await expect(page.getByRole("heading", { name: "7B" })).toBeVisible();
  expect(await teacher.json("GET", `/classes/${id}/students`)).toMatchObject([{ username: "ada", managed: true }]);
  expect(asked.join()).not.toContain(code);

  await page.request.post(`${studio.url}/api/v1/session`, { data: { username: teacher.username, password: PASSWORD } });
  await page.goto(`${studio.url}/classes/${id}/students`);
  await page.getByRole("button", { name: /Actions for ada/ }).click();
  await expect(page.getByRole("menuitem", { name: "Erase their data" })).toBeVisible();
  await expect(page.getByRole("menuitem", { name: "Reset password" })).toBeHidden();
  await page.goto(`${studio.url}/users`);
  await page.getByRole("button", { name: "Actions for ada" }).click();
  await page.screenshot({ path: test.info().outputPath("users.png") });
  await page.getByRole("menuitem", { name: "Stop being a student" }).click();
  await page.getByRole("button", { name: "Stop being a student" }).click();
  await expect(page.getByText("ada is no longer a student.")).toBeVisible();
  expect(await teacher.json("GET", `/classes/${id}/students`)).toMatchObject([{ managed: false }]);
});

for (const kind of ["SQLite", "PostgreSQL"]) {
  test(`on ${kind}, a pupil who joins is a student, and a colleague keeps their account`, async ({ keep }) => {
    const google = await keep(launchStandIn(GOOGLE));
    const database = kind === "SQLite" ? undefined : (await keep(Postgres.launch())).url;
    const studio = await keep(Studio.launch({ database, env: google.env("school.example") }));
    const arrive = async (name: string) => (await signIn(studio, google, atSchool(name))).program as Program;
    const [admin, teacher] = [await Program.of(studio, "admin", { admin: true }), await arrive("teacher")];
    await admin.text("PATCH", "/users/teacher", { teacher: true });
    const { id, code } = await teacher.json("POST", "/classes", { name: "7B" });
    const join = async (who: Program) => (await who.json("POST", "/classes/join", { code })).kind;
    const at = (who: Program) => `/classes/${id}/students/${who.username}`;
    const tries = async (who: Program, action: string) =>
      (await teacher.send("POST", `${at(who)}/${action}`, {})).status;
    const exported = async (who: Program) => teacher.text("GET", `${at(who)}/export`);
    const firstGame = async (who: Program) => `/projects/${(await who.json("GET", "/projects"))[0].id}`;

    const [pupil, friend] = [await arrive("pupil"), await arrive("friend")];
    const game = await firstGame(pupil);
    expect([await join(pupil), await join(pupil)]).toEqual(["student", "student"]);
    const share = async (username: string) =>
      (await pupil.send("POST", `${game}/members`, { username, role: "viewer" })).status;
    expect([await share(friend.username), await share("teacher")]).toEqual([403, 201]);
    await pupil.text("DELETE", `${game}/members/teacher`);
    expect((await pupil.send("PATCH", "/session", { name: "friend" })).status).toBe(403);
    expect(await exported(pupil)).toContain(game.slice(1));
    expect([await tries(pupil, "password"), await tries(pupil, "erase")]).toEqual([403, 204]);
    expect((await pupil.send("GET", "/session")).status).toBe(401);
    expect(await (await arrive("pupil")).json("GET", "/session")).toMatchObject({ kind: "member" });

    const [editor, maker, teammate, promoted] = [
      await arrive("editor"),
      await arrive("maker"),
      await arrive("teammate"),
      await arrive("promoted"),
    ];
    await editor.text("PUT", `${await firstGame(editor)}/scripts/mine.json`, { format: 1, sentences: [] });
    await maker.newScript();
    await friend.text("POST", `${await firstGame(friend)}/members`, { username: "teammate", role: "editor" });
    await admin.text("PATCH", "/users/promoted", { teacher: true });
    const invited = await Program.of(studio, "invited");
    for (const [colleague, becomes] of [
      [editor, "student"],
      [maker, "student"],
      [teammate, "student"],
      [friend, "student"],
      [promoted, "teacher"],
      [invited, "member"],
    ] as const) {
      expect(await join(colleague), colleague.username).toBe(becomes);
      expect([await tries(colleague, "password"), await tries(colleague, "erase")]).toEqual([403, 403]);
      expect(await exported(colleague)).not.toContain("projects/");
    }

    // A claim on a new account ends when an admin says that it is not a student's, and does not come back.
    const newcomer = await arrive("newcomer");
    await join(newcomer);
    await admin.text("PATCH", "/users/newcomer", { student: false });
    expect(await tries(newcomer, "erase")).toBe(403);
    await newcomer.newScript();
    await join(newcomer);
    expect(await tries(newcomer, "erase")).toBe(403);

    await admin.text("PATCH", "/users/editor", { student: true });
    expect(await exported(editor)).toContain("projects/");
    expect([await tries(editor, "password"), await tries(editor, "erase")]).toEqual([403, 204]);
    expect((await admin.send("PATCH", "/users/promoted", { student: true })).status).toBe(409);

    await teacher.text("PATCH", `/classes/${id}`, { archived: true });
    await teacher.text("DELETE", `/classes/${id}`);
    for (const colleague of [maker, teammate, friend, promoted, invited, newcomer])
      await colleague.text("GET", "/session");
  });
}
