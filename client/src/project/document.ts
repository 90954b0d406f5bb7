import { isSource } from "../api/project";
import type { Gesture } from "../model/gesture";
import { type ExternalStep, History, type Outcome, type Step } from "../model/history";
import { addEntry, deleteEntry, moveEntry, type NewEntry, renameEntry, restoreEntry } from "../model/listEdits";
import { LIST_NODE, type ListEntry, readDeleted, readLists } from "../model/lists";
import { type Loss, takeBack } from "../model/losses";
import type { ListName, ProjectData } from "../model/registry";
import type { Script } from "../model/script";
import type { Connection } from "../sync/connection";
import { createStore } from "../ui/store";
import type { DocumentHandle } from "./handle";
import { Mirror } from "./mirror";
import { findUses } from "./uses";

/** The shared document that has a project's lists, scenes and prefabs, with one undo stack for all of its pages. */
export class ProjectDocument {
  readonly script: Script;
  readonly history: History;
  /** Rises with each change to the document, to its undo stack, or to who is in it. */
  readonly version = createStore(0);
  lists: ProjectData;
  deleted: ProjectData;
  /** A local copy may be out of date, so it counts only once the server has answered or is out of reach. */
  private isReady = false;

  constructor(
    readonly connection: Connection,
    private handle: DocumentHandle,
  ) {
    const { doc, provider } = connection;
    this.script = connection.script;
    this.script.isApart = () => !provider.synced || !["saved", "saving"].includes(connection.status);
    this.history = new History(this.script);
    const { tree, signals } = this.script;
    this.lists = readLists(tree);
    this.deleted = readLists(tree, readDeleted);
    signals.subscribe(LIST_NODE, () => {
      this.lists = readLists(tree);
      this.deleted = readLists(tree, readDeleted);
      this.publish();
    });
    connection.subscribe(() => {
      if (!this.isReady && (provider.synced || (connection.loaded && connection.status === "offline"))) {
        this.isReady = true;
        Mirror.of(handle.project).hold(connection);
      }
      this.publish();
    });
    provider.awareness.on("change", () => {
      this.publishPeople();
      this.changed();
    });
    this.history.onChange(this.changed);
    doc.on("afterTransaction", this.changed);
  }

  whenReady(): Promise<void> {
    const { connection } = this;
    return new Promise((resolve, reject) => {
      const check = (): void => {
        if (connection.closure) reject(new Error("This page has lost its connection. Reload it, and try again."));
        else if (this.isReady) resolve();
        else if (connection.status !== "offline") return;
        else reject(new Error("The server did not answer. Check your connection, then try again."));
        stop();
      };
      const stop = connection.subscribe(check);
      check();
    });
  }

  /** `fill` puts things in a new scene or prefab. */
  addEntry(list: ListName, wanted: NewEntry, fill?: (gesture: Gesture, id: string) => void): ListEntry {
    const { entry, step } = this.addEntryAsStep(list, wanted, fill);
    this.history.push(step);
    return entry;
  }

  /** The caller puts the step on an undo stack. Undo leaves an entry that a script has come to use. */
  addEntryAsStep(
    list: ListName,
    wanted: NewEntry,
    fill?: (gesture: Gesture, id: string) => void,
  ): { entry: ListEntry; step: ExternalStep } {
    const [own, label] = [new History(this.script), `add “${wanted.name}”`];
    let entry = wanted as ListEntry;
    own.perform(label, (gesture) => {
      entry = addEntry(gesture, list, wanted, fill);
    });
    const revert = async (direction: "undo" | "redo"): Promise<Outcome> =>
      (await own.revert(direction)) ?? { skipped: false };
    const undo = async (): Promise<Outcome> => {
      const uses = await findUses(this.handle, `${list}/${entry.id}`);
      const user = uses?.find(({ item }) => isSource(item));
      if (!user) return revert("undo");
      return { skipped: true, message: `“${user.name}” uses “${entry.name}” now, so Undo left it in the project.` };
    };
    return { entry, step: { label, undo, redo: () => revert("redo") } };
  }

  renameEntry(list: ListName, entry: ListEntry, name: string): void {
    this.history.perform(`rename “${entry.name}”`, (gesture) => renameEntry(gesture, list, entry, name));
  }

  moveEntryFirst(list: ListName, { id, name }: ListEntry): void {
    this.history.perform(`put “${name}” first`, (gesture) => moveEntry(gesture, list, id, "first"));
  }

  /** Gives the step, unless someone had deleted it already. */
  deleteEntry(list: ListName, { id, name }: ListEntry): Step | undefined {
    return this.history.perform(`delete “${name}”`, (gesture) => deleteEntry(gesture, list, id));
  }

  restoreEntry(list: ListName, { id, name }: ListEntry): void {
    this.history.perform(`restore “${name}”`, (gesture) => restoreEntry(gesture, list, id));
  }

  takeBack(losses: readonly Loss[]): void {
    this.history.perform("take back", (gesture) => takeBack(gesture, ...losses));
  }

  /** After the gesture has reached the undo stack. */
  private changed = (): void => queueMicrotask(() => this.version.set(this.version.get() + 1));

  /** A document that was replaced may still be sending its work, but no longer speaks to the pages. */
  private get isCurrent(): boolean {
    return this.handle.opened.get()?.document === this;
  }

  private publish(): void {
    if (this.isCurrent) this.handle.lists.set(this.isReady && !this.connection.closure ? this.lists : undefined);
  }

  private publishPeople(): void {
    const states = [...this.connection.provider.awareness.getStates().values()];
    const ids = states.flatMap(({ user, selection }) => (user && selection ? String(user.id) : []));
    if (this.isCurrent && String(ids) !== String(this.handle.inScenes.get())) this.handle.inScenes.set(ids);
  }
}
