import type { Gesture } from "../model/gesture";
import { TRASHED } from "../model/gesture";
import { History } from "../model/history";
import { type Loss, takeBack } from "../model/losses";
import type { Scalar } from "../model/node";
import { Script } from "../model/script";
import type { Connection } from "../sync/connection";
import { createStore } from "../ui/store";
import { type Fields, Layout, OBJECT, type Owner, prefabOwner, sceneOwner, text } from "./layout";

/** The fields that are an object's alone, and never its prefab's. */
const PERSONAL = ["scene", "name", "prefab", "x", "y"];

/** The layout that people edit together. */
export class SceneDocument extends Layout {
  readonly history: History;
  /** Rises with each change to the document, or to who is in it. */
  readonly version = createStore(0);

  constructor(
    readonly connection: Connection,
    onLoss: (loss: Loss, takeBack: () => void) => void,
  ) {
    const script = new Script(connection.doc, connection.mine);
    super(script.tree);
    this.history = new History(script);
    script.onLoss = (loss) =>
      onLoss(loss, () => this.history.perform("take back", (gesture) => takeBack(gesture, loss)));
    // After the gesture has reached the undo stack.
    const changed = (): void => queueMicrotask(() => this.version.set(this.version.get() + 1));
    connection.doc.on("afterTransaction", changed);
    connection.provider.awareness.on("change", changed);
  }

  /** Changes that share a `run`, like the moves of one drag, are undone as one. */
  set(label: string, owner: Owner, fields: Fields, run?: unknown): void {
    this.history.perform(label, (gesture) => write(gesture, owner, fields), run);
  }

  /** Adds an object in front of the others, and gives its uid. */
  add(label: string, fields: Fields): string {
    let uid = "";
    this.history.perform(label, (gesture) => {
      const values = Object.entries(fields).filter((entry): entry is [string, Scalar] => entry[1] !== undefined);
      const node = gesture.create(OBJECT, values);
      gesture.toTray([node]);
      uid = node.id;
    });
    return uid;
  }

  /** The copy stands beside it, to the right while there is room. It has no name, since a name is one object's. */
  duplicate(uid: string): string {
    const [own, { x, looks }] = [this.own(uid), this.figure(uid)];
    const gap = Math.ceil(looks.width * 2) / 2;
    const fits = x + gap <= this.scenery(text(own.scene)).width / 2;
    return this.add("duplicate an object", { ...own, name: undefined, x: fits ? x + gap : x - gap });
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

  /** Gives all that an object is to a prefab, and makes the object one of those. */
  turnIntoPrefab(uid: string, prefab: string): void {
    const shared = Object.entries(this.fields(uid)).filter(([field]) => !PERSONAL.includes(field));
    this.history.perform("make a prefab", (gesture) => {
      write(gesture, prefabOwner(prefab), Object.fromEntries(shared));
      write(gesture, uid, { ...Object.fromEntries(shared.map(([field]) => [field, undefined])), prefab });
    });
  }

  copyScene(from: string, to: string): void {
    this.history.perform("copy a scene", (gesture) => {
      write(gesture, sceneOwner(to), this.own(sceneOwner(from)));
      const copy = (uid: string) =>
        gesture.create(OBJECT, Object.entries({ ...this.own(uid), scene: to }) as [string, Scalar][]);
      gesture.toTray(this.objects(from).map(copy));
    });
  }

  /** Tells the others what I have chosen. */
  point(at: Owner | undefined): void {
    this.connection.provider.awareness.setLocalState({ selection: at ? [at] : [] });
  }

  /** The others who are here, with what they have chosen. */
  peers(): { user: { id: string; username: string; name: string }; chosen?: string }[] {
    const states = [...this.connection.provider.awareness.getStates().values()];
    const others = states.filter(({ user }) => user && user.id !== this.connection.copy.userId);
    return others.map(({ user, selection }) => ({
      user,
      chosen: typeof selection?.[0] === "string" ? selection[0] : undefined,
    }));
  }
}

function write(gesture: Gesture, owner: Owner, fields: Fields): void {
  for (const [field, value] of Object.entries(fields)) gesture.writeValue(`${owner}|${field}`, value);
}
