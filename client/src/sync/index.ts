import { dropLabel, labelsOf } from "../local/labels";
import { UserStorage, userIdsIn } from "../local/storage";
import { Connection, connections, deletedDocuments } from "./connection";
import { eraseLegacy, legacyCopies } from "./legacy";
import { checkCopies, missed, protectLost } from "./missing";
import { rescuedDocuments } from "./rescue";
import { inTime, Store } from "./store";

export { NotSavedError } from "./connection";

const CHECK_PATIENCE_MS = 1000;

const connectionsOf = (userId: string): Connection[] => [...connections].filter((open) => open.userId === userId);

/** The documents of which this browser holds work that the server does not have. */
async function unconfirmed(store: Store): Promise<{ documentId: string; isRefused: boolean }[]> {
  const stored = await store.enqueue(() => store.unconfirmed()).catch(() => []);
  const rescued = rescuedDocuments(store.storage).map((documentId) => ({ documentId, isRefused: false }));
  const legacy = legacyCopies(store.storage).filter(({ isUnsent, isRefused }) => isUnsent || isRefused);
  return [...stored, ...rescued, ...legacy.map(({ documentId, isUnsent }) => ({ documentId, isRefused: !isUnsent }))];
}

type Obstacle = "unsent" | "refused" | "deleted" | "missing";

/** Each reason why this computer holds work of the user's that the server does not have. Ask before logging out. */
export async function unsavedWork(userId: string): Promise<Obstacle[]> {
  // Log out works offline too, and does not wait long for a server that is slow.
  const patience = new Promise((resolve) => setTimeout(resolve, CHECK_PATIENCE_MS));
  await Promise.race([checkCopies(userId).catch(() => {}), patience]);
  const stored = await unconfirmed(Store.of(userId));
  const open = connectionsOf(userId).flatMap(({ documentId, unsent }) =>
    unsent ? { documentId, isRefused: false } : [],
  );
  const obstacles = [...stored, ...open].map(({ documentId, isRefused }): Obstacle => {
    if (missed.get().some((it) => it.document === documentId && it.state === "missing")) return "missing";
    if (deletedDocuments.has(documentId)) return "deleted";
    return isRefused ? "refused" : "unsent";
  });
  return [...new Set(obstacles)];
}

/** The store of whoever logged in last. */
let current: Store | undefined;
addEventListener("online", sendInBackground);
document.addEventListener("visibilitychange", sendInBackground);

/**
 * Sends what the user left unsent in documents that are not open: now, and whenever the network or the page comes or goes.
 * Call it once they are known.
 */
export function sendUnsentWork(userId: string): Promise<void> {
  current = Store.of(userId);
  return sendInBackground();
}

async function sendInBackground(): Promise<void> {
  const store = current;
  if (!store || store.isErased) return;
  const { userId } = store;
  for (const { documentId, isRefused } of await unconfirmed(store)) {
    const isOpen = connectionsOf(userId).some((open) => open.documentId === documentId);
    if (!isRefused && !isOpen && !store.isErased) new Connection(userId, documentId).release();
  }
}

/** Erases the user's local copies and clipboard, unsent work included. Call it on logging out. */
export async function forgetUser(userId: string): Promise<void> {
  const store = Store.of(userId);
  const { storage } = store;
  const erasing = [store.erase(), ...legacyCopies(storage).map(({ documentId }) => eraseLegacy(storage, documentId))];
  for (const connection of connectionsOf(userId)) connection.destroy();
  for (const { document } of labelsOf(userId)) dropLabel(userId, document);
  missed.set([]);
  storage.clear();
  await Promise.allSettled(erasing);
}

/** Erases the copies that others left on this computer, except those with work that the server does not have. */
export async function forgetSavedWork(exceptUserId: string): Promise<void> {
  const list = async (): Promise<IDBDatabaseInfo[]> => inTime(indexedDB.databases?.() ?? Promise.resolve([]));
  const databases = (await list().catch(() => [])).map(({ name = "" }) => name);
  for (const userId of new Set([...UserStorage.users(), ...userIdsIn(databases)])) {
    if (userId === exceptUserId) continue;
    const store = Store.of(userId);
    for (const { documentId, isUnsent, isRefused } of legacyCopies(store.storage)) {
      if (!isUnsent && !isRefused) await eraseLegacy(store.storage, documentId);
    }
    const drop = () => store.enqueue(() => store.dropSaved(rescuedDocuments(store.storage)));
    await protectLost(userId).then(drop).catch(console.warn);
  }
}
