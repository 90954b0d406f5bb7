// A server that was restored from a backup lacks what was made since. A browser's copy may then be all that is left.

import * as Y from "yjs";
import { api, bodyOf, refreshAll, type Schemas, statusOf } from "../api/client";
import { rawBody } from "../api/files";
import { inProject } from "../api/queries";
import { dropLabel, type Label, labelsOf } from "../local/labels";
import { createStore } from "../ui/store";
import { Connection, connections } from "./connection";
import { UNREADABLE } from "./copy";
import { Store } from "./store";

/** The server's limit. */
const MOST_ASKED = 500;

type State = Schemas["DocumentState"];

/** One that the server was found to lack, until it is there again. Meanwhile its state may be any other. */
export interface Missed extends Label {
  userId: string;
  state: State;
}

export const missed = createStore<Missed[]>([]);

/** Each hears the id of a missing document that the server has again. */
export const comebacks = new Set<(document: string) => void>();

const openCopy = (userId: string, document: string): Connection | undefined =>
  [...connections].find((open) => open.userId === userId && open.documentId === document && open.loaded);

const isLost = (state: State | undefined): boolean => state === "missing" || state === "barred";

async function statesOf(labels: Label[]): Promise<State[]> {
  const states: State[] = [];
  for (let at = 0; at < labels.length; at += MOST_ASKED) {
    const body = labels.slice(at, at + MOST_ASKED).map(({ project, document }) => ({ project, document }));
    states.push(...(await bodyOf(api.POST("/documents/check", { body }))));
  }
  return states;
}

/** Makes a copy count as unsent work, which nothing drops unasked. Says whether there is a copy. */
async function protect(userId: string, document: string): Promise<boolean> {
  const store = Store.of(userId);
  const isStored = await store.enqueue(() => store.markUnsent(document)).catch(() => false);
  return isStored || openCopy(userId, document) !== undefined;
}

/** For another person's copies, which are about to be dropped: protects those that the server lacks, and unlabels the rest. */
export async function protectLost(userId: string): Promise<void> {
  const labels = labelsOf(userId);
  const states = await statesOf(labels);
  for (const [at, { document }] of labels.entries()) {
    if (isLost(states[at])) await protect(userId, document);
    else if (!(await Store.of(userId).survey(document)).marks.length) dropLabel(userId, document);
  }
}

let lastCheck: Promise<unknown> = Promise.resolve();

/** Asks the server about the copies of one project, or of all. Checks take turns, so an old answer never wins. */
export function checkCopies(userId: string, project?: string): Promise<void> {
  const result = lastCheck.then(() => check(userId, project));
  lastCheck = result.catch(() => {});
  return result;
}

async function check(userId: string, project?: string): Promise<void> {
  const isAsked = (it: Missed): boolean => it.userId === userId && (project === undefined || it.project === project);
  const before = new Set(missed.get().flatMap((it) => (isAsked(it) ? it.document : [])));
  const labels = labelsOf(userId, project);
  const states = await statesOf(labels);
  const held = new Set<string>();
  for (const [at, { document, project }] of labels.entries()) {
    // A project's own document may be empty, and then nothing is stored of it.
    if (isLost(states[at]) && (await protect(userId, document))) held.add(document).add(project);
  }
  const found: Missed[] = [];
  const back: string[] = [];
  for (const [at, label] of labels.entries()) {
    const [state, { document }] = [states[at] as State, label];
    if (state === "present") back.push(...(before.has(document) ? [document] : []));
    // A project that someone else has just put back is gone, until they have shared it.
    else if ((isLost(state) ? held : before).has(document)) found.push({ ...label, userId, state });
    // No later restore must bring up what is known to be deleted.
    else if (state === "gone") dropLabel(userId, document);
  }
  missed.set([...missed.get().filter((it) => !isAsked(it)), ...found]);
  for (const document of back) {
    // It sends what this copy has and the one that was put back did not.
    if (!openCopy(userId, document)) new Connection(userId, document).release();
    for (const hear of [...comebacks]) hear(document);
  }
  if (back.length > 0) await refreshAll();
}

/** All that this browser has of a document. */
async function readCopy(userId: string, document: string): Promise<Uint8Array<ArrayBuffer>> {
  const open = openCopy(userId, document);
  const connection = open ?? new Connection(userId, document);
  if (!open) await new Promise<void>((read) => connection.subscribe(() => connection.phase !== "opening" && read()));
  const [update, isReadable] = [Y.encodeStateAsUpdate(connection.doc), open || connection.keptLocally];
  if (!open) connection.destroy();
  if (!isReadable) throw new Error(UNREADABLE);
  return update as Uint8Array<ArrayBuffer>;
}

async function upload({ userId, document, name }: Missed) {
  const content = new Blob([await readCopy(userId, document)]);
  return { query: { id: document, name }, body: rawBody(content, "application/octet-stream") };
}

async function putBackScript(script: Missed): Promise<void> {
  const { query, body } = await upload(script);
  await api.POST("/projects/{project}/put-back", { params: { path: { project: script.project }, query }, ...body });
}

/** Gives the names of the members whom it could not be shared with again. */
async function putBackProject(own: Missed): Promise<string[]> {
  const { project, userId, members = [] } = own;
  const { query, body } = await upload(own);
  try {
    await api.POST("/projects/put-back", { params: { query }, ...body });
  } catch (error) {
    // Someone else was quicker, which is as good if they have shared it.
    if (statusOf(error) !== 409) throw error;
    await api.GET("/projects/{project}", inProject(project)).catch(() => Promise.reject(error));
    return [];
  }
  const route = "/projects/{project}/members/{username}";
  const share = async ({ id, username, role }: Schemas["Membership"]): Promise<boolean> => {
    const params = { path: { project, username } };
    const member = await bodyOf(api.PUT(route, { params, body: { role } }));
    // Their account was lost too, and someone else has the username now.
    if (member.id !== id) await api.DELETE(route, { params });
    return member.id === id;
  };
  const left: string[] = [];
  for (const member of members)
    if (member.id !== userId && !(await share(member).catch(() => false))) left.push(member.name);
  // Whoever put it back gets their old role too, unless that would leave it without an owner.
  for (const member of members) if (member.id === userId) await share(member).catch(() => {});
  return left;
}

/** A missing project with those of its scripts that this browser has, or one missing script. */
export interface Offer {
  item: Missed;
  isProject: boolean;
  scripts: Missed[];
}

export function offersOf(all: Missed[]): Offer[] {
  const missing = all.filter(({ state }) => state === "missing");
  const projects = missing.filter(({ document, project }) => document === project);
  const scriptsOf = (own: Missed): Missed[] => missing.filter((it) => it !== own && it.project === own.project);
  const loose = missing.filter((it) => !projects.some(({ project }) => project === it.project));
  return [
    ...projects.flatMap((item) => (item.isReadOnly ? [] : { item, isProject: true, scripts: scriptsOf(item) })),
    ...loose.map((item) => ({ item, isProject: false, scripts: [item] })),
  ];
}

/** Gives the names of the members who are left out. */
export async function putBack({ item, isProject, scripts }: Offer): Promise<string[]> {
  try {
    const left = isProject ? await putBackProject(item) : [];
    for (const script of scripts) await putBackScript(script);
    return left;
  } finally {
    await checkCopies(item.userId, item.project).catch(console.warn);
  }
}

export async function throwAway({ item, scripts }: Offer): Promise<void> {
  const store = Store.of(item.userId);
  for (const { document } of [item, ...scripts]) {
    await store.enqueue(async () => store.drop(document, (await store.survey(document)).generation));
    dropLabel(item.userId, document);
    missed.set(missed.get().filter((it) => it.document !== document));
  }
}
