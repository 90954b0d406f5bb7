// Browsers drop IndexedDB writes that are on their way when a page goes, even after `commit()`. So a page that is hidden
// leaves what the store does not have yet in localStorage, which takes it at once.

import { fromBase64, toBase64 } from "lib0/buffer";
import type { UserStorage } from "../local/storage";
import { randomText } from "../model/order";

const KEY = "rescue:";

/** An update on its way into the store. */
export interface Entry {
  update: Uint8Array;
  /** The client ids whose work in it the server has not confirmed. */
  authors: number[];
  /** Removes it from where it was found, once it is safe. */
  discard?(): void;
}

/** Gives the entry's key, if there was room. */
export function rescue(storage: UserStorage, documentId: string, { update, authors }: Entry): string | undefined {
  const key = `${KEY}${documentId}:${randomText(8)}`;
  return storage.write(key, { update: toBase64(update), authors }) ? key : undefined;
}

export const rescuedKeys = (storage: UserStorage, documentId: string): string[] =>
  storage.keys(`${KEY}${documentId}:`).map((name) => `${KEY}${documentId}:${name}`);

export function readRescued(storage: UserStorage, key: string): Entry | undefined {
  const found = storage.read<{ update: string; authors: number[] }>(key);
  return found && { update: fromBase64(found.update), authors: found.authors, discard: () => storage.remove(key) };
}

export const rescuedDocuments = (storage: UserStorage): string[] =>
  storage.keys(KEY).map((key) => key.slice(0, key.lastIndexOf(":")));

export const isRescueEvent = ({ key }: StorageEvent): boolean => key?.includes(`:${KEY}`) ?? false;
