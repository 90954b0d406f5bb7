// Every route of accounts and of classes.

import { script } from "../../language/scripts.mjs";
import { PICTURE, SHAPE } from "./projects.mjs";
import { PASSWORD } from "./tour.mjs";

const C = "/classes/{class}";
const A = "/assignments/{assignment}";
const CHECKS = [{ name: "Speaks", prose: 'if (not uses("text.say")) fail("Say something.");' }];

export async function tourAccounts(tour, round) {
  await tour.get("/server", "/session", "/metrics", "/projects", "/users", "/lessons", "/standard/blocks/{category}");
  await tour.get("/backups", "/storage");
  await tour.call("POST /backups/restore/revoke", {});
  await tour.call("DELETE /backups/restore");
  const [lost, emptyUpdate] = [`lost${round}`.padEnd(15, "x"), Uint8Array.of(0, 0)];
  const found = tour.of(tour.subject, { project: `${lost}p`, script: `${lost}s` });
  await found.call("POST /documents/check", [{ project: `${lost}p`, document: `${lost}s` }]);
  await found.call("POST /projects/put-back?id={project}&name=Lost", emptyUpdate);
  await found.call("POST /projects/{project}/put-back?id={script}&name=lost", emptyUpdate);
  await found.get("/projects/{project}/folder/stamp?version=1&at=0");
  tour.params.example = (await tour.call("GET /examples"))[0].id;
  await tour.call("POST /examples/{example}/copies", { name: "Example" });
  await tour.call("POST /projects", { name: "New" });
  tour.params.token = (await tour.call("POST /tokens", { name: "laptop" })).id;
  await tour.get("/tokens");
  await tour.call("DELETE /tokens/{token}");

  const token = (await tour.call("POST /invites", {})).path.split("#")[1];
  const account = { username: `member${round}`, password: PASSWORD };
  await tour.as({}).call("POST /invites/check", { token });
  await tour.as({}).call("POST /users", { ...account, token });
  const member = await tour.logIn("POST /session", account);
  await member.call("PATCH /session", { name: "Member" });
  await member.call("PUT /password", { current: PASSWORD, new: `${PASSWORD}!` });
  await member.call("DELETE /session");
  const admin = tour.of(tour.subject, account);
  await admin.call("PATCH /users/{username}", { teacher: true });
  await admin.call("PUT /users/{username}/quota", { bytes: null });
  await admin.call("PUT /users/{username}/password", { password: PASSWORD });
  await tourLeaving(tour, `leaver${round}`);
}

async function tourLeaving(tour, username) {
  const admin = tour.of(tour.subject, { username, invite: (await tour.call("POST /invites", {})).id });
  await admin.get("/invites");
  await admin.call("DELETE /invites/{invite}");
  const token = (await tour.call("POST /invites", {})).path.split("#")[1];
  const { project } = await tour.as({}).call("POST /users", { username, password: PASSWORD, token });
  await admin.call("PATCH /users/{username}", { disabled: true });
  await admin.get("/users/{username}/handover");
  const to = (await tour.call("GET /session")).username;
  await admin.call("POST /users/{username}/handover", { to, projects: [project] });
  await admin.call("POST /users/{username}/erase", { tag: (await admin.call("GET /users/{username}/erase")).tag });
  admin.params.project = project;
  admin.params.token = (await admin.call("POST /projects/{project}/tokens", { name: "game" })).id;
  await admin.get("/build-tokens");
  await admin.call("DELETE /build-tokens/{token}");
}

async function assign(tour) {
  const { id: starter } = await tour.call("POST /projects", { name: "Starter" });
  const project = tour.of("", { project: starter, file: "a.json" });
  await project.studio.call("PUT", `/projects/${starter}/scripts/a.json`, script(100, SHAPE));
  const { id: upload } = await project.call("POST /projects/{project}/uploads/{shelf}?name=dot.gif", PICTURE);
  const form = { name: "Task", starter, checks: CHECKS, gallery: true };
  return { assignment: (await tour.call(`POST ${C}/assignments`, form)).id, upload };
}

/** A class in which every student has handed in. Returns the parameters that name it. */
export async function gatherClass(tour, students) {
  const { id, code } = await tour.call("POST /classes", { name: "Year 7" });
  Object.assign(tour.params, { class: id, code });
  const names = Array.from({ length: students }, (_, number) => `Student ${number}`);
  const { cards } = await tour.call(`POST ${C}/roster`, ["Name", ...names].join("\n"));
  Object.assign(tour.params, await assign(tour));
  for (const { username, password } of cards) {
    const student = await tour.logIn("POST /session", { username, password });
    await student.call(`POST ${A}/start`);
    await student.call(`POST ${A}/hand-in`);
    await student.get("/session/hold");
  }
}

export async function tourClass(tour, round) {
  const { params } = tour;
  await tour.get("/classes", C, `${C}/students`, `${C}/assignments`, A, `${A}/wall`, `${A}/results.csv`);
  await tour.call(`PATCH ${C}`, { open: true, paused: false });
  await tour.call(`PATCH ${A}`, { instructions: `Round ${round}` });
  await tour.call(`PUT ${A}/groups`, { groups: [] });
  const { code } = await tour.call(`POST ${C}/code`);
  await tour.as({}).call("POST /classes/join/check", { code });
  params.username = `late${round}`;
  const student = await tour.logIn("POST /classes/join", { code, username: params.username, password: PASSWORD });
  params.project = (await student.call(`POST ${A}/start`)).project;
  await student.get(`${A}/work`, "/projects/{project}/task", "/projects/{project}/checks");
  await student.call(`PUT ${A}/hand`, { raised: true });
  await student.call(`POST ${A}/hand-in`);
  params.game = (await student.call(`GET ${A}/gallery`))[0].game;
  await student.open(`${A}/gallery/{game}/play`);
  await student.get(`${A}/gallery/{game}/uploads/{shelf}/{upload}`);

  await tour.call(`DELETE ${A}/students/{username}/hand`);
  await tour.call(`PUT ${A}/students/{username}/feedback`, { mark: "A" });
  const STUDENT = `${C}/students/{username}`;
  await tour.call(`PATCH ${STUDENT}`, { name: "Late" });
  await tour.call(`POST ${STUDENT}/password`, {});
  await tour.get(`${STUDENT}/export`);
  await tour.call(`DELETE ${STUDENT}`);
  await tour.get(`${STUDENT}/erase`);
  await tour.call(`POST ${STUDENT}/erase`);
  params.username = `member${round}`;
  await tour.call(`PUT ${C}/teachers/{username}`);
  await tour.call(`DELETE ${C}/teachers/{username}`);
  await tour.of(tour.subject, await assign(tour)).call(`DELETE ${A}`);
}

export async function eraseClass(tour) {
  await tour.call(`PATCH ${C}`, { archived: true });
  await tour.call(`DELETE ${C}`);
}
