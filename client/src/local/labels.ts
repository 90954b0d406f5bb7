import type { Schemas } from "../api/client";
import { UserStorage } from "./storage";

/** What a local copy is a copy of. The document itself does not say, and a server that has lost it cannot. */
export interface Label {
  /** A script's id, or the project's own. */
  document: string;
  project: string;
  name: string;
  /** These two are on a project's own document. */
  members?: Schemas["Membership"][];
  isReadOnly?: boolean;
}

const KEY = "label:";

/** By user. An open document is worth putting back even where the browser stores nothing. */
const unstored = new Map<string, Map<string, Label>>();

export function labelsOf(userId: string, project?: string): Label[] {
  const storage = new UserStorage(userId);
  const stored = storage.keys(KEY).flatMap((document) => storage.read<Label>(KEY + document) ?? []);
  const all = new Map([...stored.map((label) => [label.document, label] as const), ...(unstored.get(userId) ?? [])]);
  return [...all.values()].filter((label) => project === undefined || label.project === project);
}

export function writeLabel(userId: string, label: Label): void {
  const spare = unstored.get(userId) ?? new Map();
  unstored.set(userId, spare);
  if (new UserStorage(userId).write(KEY + label.document, label)) spare.delete(label.document);
  else spare.set(label.document, label);
}

export function dropLabel(userId: string, document: string): void {
  unstored.get(userId)?.delete(document);
  new UserStorage(userId).remove(KEY + document);
}
