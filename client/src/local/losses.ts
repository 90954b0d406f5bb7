import { useMemo } from "react";
import { useUser } from "../api/session";
import type { Loss, LossStore } from "../model/losses";
import { createStore } from "../ui/store";
import { SafeStorage } from "./safe";
import { UserStorage } from "./storage";

const KEY = "loss:";
const CLOCK_KEY = "lossClock";

/** Every edit looks at its document's losses, so they are parsed only after a change, in this tab or another. */
const parsed = createStore(new Map<string, Loss[]>());
export const rereadLosses = (): void => parsed.set(new Map());
addEventListener("storage", ({ key }) => (key === null || key.includes(KEY)) && rereadLosses());

/** One person's losses in one document. Each has a key of its own, so that tabs do not write over each other's. */
export class KeptLosses implements LossStore {
  private storage: SafeStorage;
  private start: string;

  constructor(
    private userId: string,
    documentId: string,
  ) {
    this.storage = new SafeStorage(userId);
    this.start = `${KEY}${documentId}:`;
  }

  get(id: string): Loss | undefined {
    return this.storage.read(this.start + id);
  }

  values(): Loss[] {
    const name = this.storage.prefix + this.start;
    const losses = parsed.get().get(name) ?? this.storage.keys(this.start).flatMap((id) => this.get(id) ?? []);
    parsed.get().set(name, losses);
    return losses;
  }

  set(id: string, loss: Loss | undefined): void {
    const isNew = loss && loss.at !== this.get(id)?.at;
    this.storage.write(this.start + id, isNew ? { ...loss, at: this.steady(loss.at) } : loss);
    rereadLosses();
  }

  delete(id: string): void {
    this.set(id, undefined);
  }

  /** Losses are listed by their times, so these go forward even when the computer's clock goes back. */
  private steady(time: number): number {
    const storage = new UserStorage(this.userId);
    const last = storage.read<{ time: number; steady: number }>(CLOCK_KEY);
    const steady = last ? last.steady + Math.abs(time - last.time) : time;
    storage.write(CLOCK_KEY, { time, steady });
    return steady;
  }
}

export const hasLosses = (userId: string): boolean => new SafeStorage(userId).keys(KEY).length > 0;

/** The user's losses in all documents, the newest first. */
export function useLosses(): { documentId: string; loss: Loss }[] {
  const { id } = useUser();
  const edition = parsed.use();
  // biome-ignore lint/correctness/useExhaustiveDependencies: they are read anew after each change
  return useMemo(() => {
    const documents = new Set(new SafeStorage(id).keys(KEY).map((key) => key.split(":")[0] as string));
    return [...documents]
      .flatMap((documentId) => new KeptLosses(id, documentId).values().map((loss) => ({ documentId, loss })))
      .sort((a, b) => b.loss.at - a.loss.at || a.loss.id.localeCompare(b.loss.id));
  }, [id, edition]);
}
