import { TRASHED } from "../model/gesture";
import type { History } from "../model/history";
import { addEntry } from "../model/listEdits";
import { entryKey } from "../model/lists";
import { parseKey } from "../model/work";
import type { ProjectDocument } from "../project/document";
import { text } from "../stage/art/figures";
import type { Connection } from "../sync/connection";
import { addObjects, type Fields, FORMER_NAME, Layout, type Owner, prefabOwner, sceneOwner, write } from "./layout";
import { nameObject } from "./naming";

/** The fields that are an object's alone, and never its prefab's. */
const PERSONAL = ["scene", "name", FORMER_NAME, "prefab", "x", "y"];

export interface Writing {
  /** Changes that share this, like the moves of one drag, are undone as one. */
  run?: unknown;
  /** Someone else has changed the fields since this began, so it is held back. */
  isStale?: boolean;
}

/** The scene editor's gestures on the project's document. */
export class SceneDocument extends Layout {
  readonly history: History;
  readonly connection: Connection;

  constructor(readonly shared: ProjectDocument) {
    super(shared.script.tree, shared);
    this.history = shared.history;
    this.connection = shared.connection;
  }

  set(label: string, owner: Owner, fields: Fields, { run, isStale }: Writing = {}): void {
    const values = Object.entries(fields).map(([field, value]) => [`${owner}|${field}`, value]);
    const { subject } = parseKey(this.tree, `${owner}|`);
    this.history.perform(label, (gesture) => gesture.commit(subject, Object.fromEntries(values), isStale), run);
  }

  /** Adds an object in front of the others, and gives its uid. */
  add(label: string, fields: Fields): string {
    let uid = "";
    this.history.perform(label, (gesture) => {
      [uid = ""] = addObjects(gesture, [fields]);
    });
    return uid;
  }

  /** The copy stands beside it, to the right while there is room. It has no name, since a name is one object's. */
  duplicate(uid: string): string {
    const [own, { x, looks }] = [this.own(uid), this.figure(uid)];
    const gap = Math.ceil(looks.width * 2) / 2;
    const fits = x + gap <= this.scenery(text(own.scene)).width / 2;
    return this.add("duplicate an object", {
      ...own,
      name: undefined,
      [FORMER_NAME]: undefined,
      x: fits ? x + gap : x - gap,
    });
  }

  remove(uid: string): void {
    this.history.perform("delete an object", (gesture) => gesture.writePlace(gesture.tree.node(uid), TRASHED));
  }

  restack(uid: string, to: "front" | "back"): void {
    this.history.perform(`move an object to the ${to}`, (gesture) => {
      const { tray } = gesture.tree;
      gesture.insert([gesture.tree.node(uid)], tray, "", to === "back" ? tray.children()[0] : undefined);
    });
  }

  name(uid: string, name: string, isStale = false): void {
    const theirs = isStale ? this.lists.objects.find(({ id }) => id === this.own(uid).name) : undefined;
    this.history.perform("name an object", (gesture) => {
      if (!theirs) nameObject(gesture, this, uid, name);
      else if (name) gesture.commit(`objects/${theirs.id}`, { [entryKey("objects", "name", theirs.id)]: name }, true);
      else gesture.commit(uid, { [`${uid}|name`]: undefined }, true);
      gesture.offerIfMissing(uid);
    });
  }

  /** Gives all that an object is to a new prefab, and makes the object one of those. */
  turnIntoPrefab(uid: string, name: string): void {
    if (!this.tree.find(uid)) throw new Error("Someone has just deleted this object.");
    const shared = Object.entries(this.fields(uid)).filter(([field]) => !PERSONAL.includes(field));
    this.history.perform("make a prefab", (gesture) => {
      const { id } = addEntry(gesture, "prefabs", { name }, (filling, prefab) =>
        write(filling, prefabOwner(prefab), Object.fromEntries(shared)),
      );
      write(gesture, uid, { ...Object.fromEntries(shared.map(([field]) => [field, undefined])), prefab: id });
    });
  }

  /** Adds an empty scene, or a copy of one, and gives its id. */
  addScene(name: string, copyOf?: string): string {
    return this.shared.addEntry("scenes", { name }, (gesture, scene) => {
      if (copyOf === undefined) return;
      write(gesture, sceneOwner(scene), this.own(sceneOwner(copyOf)));
      addObjects(
        gesture,
        this.objects(copyOf).map((uid) => ({ ...this.own(uid), scene })),
      );
    }).id;
  }

  /** Tells the others that I am in the scenes, and what I have chosen. */
  point(at: Owner | undefined): void {
    this.announce({ selection: at ? [at] : [] });
  }

  leave(): void {
    this.announce({});
  }

  private announce(state: object): void {
    const { awareness } = this.connection.provider;
    // There is no state once I have left the project.
    if (awareness.getLocalState()) awareness.setLocalState(state);
  }

  /** The others who are here, with what they have chosen. */
  peers(): { user: { id: string; username: string; name: string }; chosen?: string }[] {
    const states = [...this.connection.provider.awareness.getStates().values()];
    const others = states.filter(({ user, selection }) => user && selection && user.id !== this.connection.userId);
    return others.map(({ user, selection }) => ({
      user,
      chosen: typeof selection?.[0] === "string" ? selection[0] : undefined,
    }));
  }
}
