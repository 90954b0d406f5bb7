import { clearDocument } from "y-indexeddb";
import { UserStorage } from "../local/storage";
import { Connection, connections } from "./connection";
import { LocalCopy } from "./copy";

/** Whether this computer holds work of the user's that the server does not have. Ask before logging out. */
export const hasUnsentWork = (userId: string): boolean =>
  [...connections].some((connection) => connection.copy.userId === userId && connection.unsent) ||
  LocalCopy.all(userId).some((copy) => copy.unsentClients.length > 0 || copy.ledger.refused.length > 0);

/** Sends, in the background, what the user left unsent in scripts that are not open. Call it once they are known. */
export function sendUnsentWork(userId: string): void {
  const isOpen = (copy: LocalCopy): boolean =>
    [...connections].some((open) => open.copy.userId === userId && open.copy.scriptId === copy.scriptId);
  for (const copy of LocalCopy.all(userId)) {
    if (copy.unsentClients.length > 0 && !isOpen(copy)) new Connection(copy).release();
  }
}

/** Erases the user's local copies and clipboard, unsent work included. Call it on logging out. */
export async function forgetUser(userId: string): Promise<void> {
  for (const connection of connections) if (connection.copy.userId === userId) connection.destroy();
  const storage = new UserStorage(userId);
  storage.clear();
  const names = (await indexedDB.databases()).map(({ name = "" }) => name);
  await Promise.allSettled(names.filter((name) => name.startsWith(storage.prefix)).map(clearDocument));
}
