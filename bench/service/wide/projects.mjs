// Every route of a project and of one of its scripts. A round leaves both about as it found them.

import { script } from "../../language/scripts.mjs";

export const SHAPE = { depth: 1, actions: 4 };
const SMALL = script(100, SHAPE);
export const PICTURE = Buffer.from("R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7", "base64");
const P = "/projects/{project}";
const S = "/scripts/{script}";

async function tourContents(tour, round) {
  const { params } = tour;
  await tour.get(P, `${P}/scripts`, `${P}/registry`, `${P}/blocks`, `${P}/stage`, `${P}/stage/status`);
  const { stamp } = await tour.call(`GET ${P}/outline`);
  params.since = new URLSearchParams(stamp);
  await tour.get(`${P}/outline?{since}`, `${P}/find?text=nowhere`, `${P}/members`);
  await tour.open(`${P}/live`);
  await tour.open(`${P}/play`, { isAwaited: (report) => report.includes('"frame"') });
  await tour.call(`PATCH ${P}`, { name: `Round ${round}` });
  await tour.get(`${P}/storage`);
  await tour.call(`PUT ${P}/storage`);
  await tour.call(`POST ${P}/members`, { username: params.username, role: "editor" });
  await tour.call(`PATCH ${P}/members/{username}`, { role: "commenter" });
  await tour.call(`PUT ${P}/members/{username}`, { role: "viewer" });
  await tour.call(`DELETE ${P}/members/{username}`);

  const added = tour.of(tour.subject, { file: `new${round}.json` });
  await added.call(`PUT ${P}/scripts/{file}?small`, SMALL);
  await added.call(`DELETE ${P}/scripts/{file}`);
  await tour.call(`POST ${P}/scripts`, { name: `empty${round}` });
  const order = (await tour.call(`GET ${P}/scripts`)).map(({ id }) => id);
  await tour.call(`PUT ${P}/order`, order);

  const written = tour.of(tour.subject, { file: "rules.stuck" });
  await written.call(`PUT ${P}/text/{file}`, "R > B;");
  await written.get(`${P}/text`, `${P}/text/{file}`, `${P}/text/{file}/name`);
  await written.call(`PATCH ${P}/text/{file}`, { name: "Rules.stuck" });
  await written.call(`DELETE ${P}/text/{file}`);
  [{ id: params.id }] = await tour.call(`GET ${P}/earlier-files`);
  await tour.call(`POST ${P}/earlier-files/{id}/restore`);
  await written.call(`DELETE ${P}/text/{file}`);

  const prose = await tour.of(tour.subject, { file: "a.prose" }).call(`GET ${P}/scripts/{file}?prose`);
  [, params.key] = String(prose).match(/wbset\(self, "(\w+)"/);
  const { undo } = await tour.call(`POST ${P}/rename`, { kind: "key", from: params.key, to: "points" });
  await tour.call(`POST ${P}/steps`, undo);

  params.upload = (await tour.call(`POST ${P}/uploads/{shelf}?name=dot.gif`, PICTURE)).id;
  await tour.get(`${P}/uploads/{shelf}/{upload}`);
  await tour.call(`DELETE ${P}/uploads/{shelf}/{upload}`);
}

/** Each of these outdates every compile, and the bundle waits for them all. */
async function tourInputs(tour) {
  tour.params.entry = (await tour.call(`POST ${P}/lists/{list}`, { name: "speed" })).id;
  await tour.get(`${P}/bundle#after-a-new-variable`);
  await tour.call(`PUT ${P}/lists/{list}/{entry}`, { name: "pace" });
  await tour.call(`DELETE ${P}/lists/{list}/{entry}`);
  const color = { text: [255, 255, 255], bg: [0, 0, 0] };
  const category = JSON.stringify({ category: { id: "own", name: "Own", description: "", color }, blocks: {} });
  await tour.call(`PUT ${P}/blocks/{category}`, category);
  await tour.get(`${P}/blocks/{category}`, `${P}/blocks/{category}/ids`);
  await tour.call(`DELETE ${P}/blocks/{category}`);
  await tour.call(`PUT ${P}/host`, JSON.stringify({ format: 1 }));
  await tour.get(`${P}/host`);
  await tour.call(`DELETE ${P}/host`);
  await tour.get(`${P}/bundle#after-a-new-variable`);
}

async function tourGame(tour) {
  const { params } = tour;
  const L = "/play-links/{link}";
  params.upload = (await tour.call(`POST ${P}/uploads/{shelf}?name=dot.gif`, PICTURE)).id;
  params.release = (await tour.call(`POST ${P}/releases`, {})).number;
  await tour.get(`${P}/game?release={release}`, `${P}/releases/{release}/uploads/{shelf}/{upload}`, `${P}/export`);
  await tour.call(`PUT ${P}/channels/{channel}`, { release: params.release });
  for (const revoking of [`DELETE ${P}/play-links/{channel}`, `DELETE ${L}`]) {
    params.link = (await tour.call(`PUT ${P}/play-links/{channel}`)).id;
    await tour.get(`${P}/play-links`, "/play-links", `${L}/game`, `${L}/game/uploads/{shelf}/{upload}`);
    await tour.call(revoking);
  }
  await tour.call(`DELETE ${P}/uploads/{shelf}/{upload}`);
}

async function tourDelivery(tour) {
  const { params } = tour;
  await tour.get(`${P}/bundle`, `${P}/events`);
  params.from = (await tour.call(`POST ${P}/releases`, {})).number;
  await tour.call(`POST ${P}/rename`, { kind: "key", from: params.key, to: "points" });
  params.to = (await tour.call(`POST ${P}/releases#after-a-rename`, {})).number;
  await tour.get(`${P}/releases`, `${P}/changes?from={from}&to={to}`, `${P}/diff?from={from}&to={to}&key={script}`);
  await tour.call(`POST ${P}/rename`, { kind: "key", from: "points", to: params.key });
  for (const release of [params.from, params.to]) await tour.call(`PUT ${P}/channels/{channel}`, { release });
  await tour.call(`POST ${P}/channels/{channel}/rollback`);
  await tour.get(`${P}/channels`, `${P}/bundle?channel={channel}`);
  await tourGame(tour);
  await tour.call(`DELETE ${P}/channels/{channel}`);
  params.token = (await tour.call(`POST ${P}/tokens`, { name: "game" })).id;
  await tour.get(`${P}/tokens`);
  await tour.call(`DELETE ${P}/tokens/{token}`);

  const zip = await tour.call(`GET ${P}/folder`);
  await tour.call(`POST ${P}/folder`, zip);
  const copy = tour.of(tour.subject, { project: (await tour.call("POST /projects/import", zip)).id });
  await copy.get(`${P}/bundle#after-an-import`);
  await copy.call(`DELETE ${P}`);
  await copy.call(`POST ${P}/restore`);
  await copy.call(`DELETE ${P}`);
  await copy.call(`POST ${P}/purge`);
}

/** Renames a key in every script, and goes back over that. */
async function tourHistory(tour) {
  const { params } = tour;
  const V = `${P}/versions/{version}`;
  params.version = (await tour.call(`GET ${P}`)).version;
  await tour.call(`POST ${P}/rename`, { kind: "key", from: params.key, to: "points" });
  params.last = (await tour.call(`GET ${P}/history`)).entries[0].last;
  await tour.get(`${P}/history?item=scripts/{script}`, V, `${V}/folder`, `${P}/compare?from={version}&to={last}`);
  await tour.get(`${P}/compare/item?from={version}&to={last}&item=scripts/{script}`);
  const { version } = await tour.call(`POST ${V}/restore`, {});
  await tour.of(tour.subject, { version }).call(`POST ${V}/undo`);
  await tour.call(`POST ${V}/restore`, {});

  const [{ item }] = await tour.call(`GET ${P}/deleted`);
  await tour.get(`${P}/uses?item=scripts/{script}`);
  const back = await tour.call(`POST ${P}/deleted`, { item });
  await tour.of(tour.subject, back).call(`POST ${V}/undo#of-one-file`);
}

export async function tourProject(tour, round) {
  await tourContents(tour, round);
  await tourInputs(tour);
  await tourDelivery(tour);
  await tourHistory(tour);
}

async function tourComments(tour, uid) {
  tour.params.thread = (await tour.call(`POST ${S}/threads`, { text: "Why?", uid })).id;
  const T = `${S}/threads/{thread}`;
  await tour.call(`POST ${T}/comments`, { text: "Because." });
  await tour.call(`PATCH ${T}/comments/{number}`, { text: "Just because." });
  await tour.call(`PUT ${T}/seen`, { number: 2 });
  await tour.get(`${S}/threads`, `${P}/comments`);
  await tour.call(`DELETE ${T}/comments/{number}`);
  await tour.call(`PATCH ${T}`, { resolved: true });
}

export async function tourScript(tour) {
  const { params } = tour;
  await tour.open("/sync/{script}", { greeting: Uint8Array.of(0, 0, 1, 0), isAwaited: (message) => message[1] === 1 });
  await tour.of(tour.subject, { file: "a.prose" }).get(`${P}/scripts/{file}?prose`);
  const tree = await tour.call(`GET ${P}/scripts/{file}`);
  await tour.get(`${P}/contents?keys={script}`);
  await tourComments(tour, tree.sentences[0].uid);

  params.uid = tree.sentences.pop().uid;
  await tour.call(`PUT ${P}/scripts/{file}`, tree, { "if-match": "*" });
  await tour.get(`${S}/trash`);
  await tour.call(`POST ${S}/trash/{uid}/edits`);
  const [{ last }] = await tour.call(`GET ${S}/history`);
  Object.assign(params, { position: last, before: last - 1 });
  await tour.get(`${S}/versions/{position}`, `${S}/diff?from={before}&to={position}`);
  await tour.call(`PUT ${S}/versions/{position}`, { name: "Good" });
  await tour.get(`${S}/versions`);
  await tour.call(`POST ${S}/versions/{position}/edits`);
  await tour.call(`DELETE ${S}/versions/{position}`);

  const copy = tour.of(tour.subject, { script: (await tour.call(`POST ${S}/duplicate`)).id });
  await copy.call(`PATCH ${S}`, { name: "copy" });
  await copy.call(`DELETE ${S}`);
  await copy.call(`POST ${P}/deleted/{script}/restore`);
  await copy.call(`DELETE ${S}`);
}
