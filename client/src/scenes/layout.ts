import type { Project } from "../api/queries";
import type { Gesture } from "../model/gesture";
import type { Scalar } from "../model/node";
import type { ProjectData } from "../model/registry";
import type { Tree } from "../model/tree";
import { figureOf, sceneryOf } from "../stage/art/figures";
import type { Figure, Scenery } from "../stage/art/paint";
import { fromStored } from "./data";

const OBJECT = "object";
/** The id of the name that an object last gave up. Blocks may still look for it. */
export const FORMER_NAME = "former_name";
/** The fields of a prefab that an object replaces by having its own. Its scripts only add to the prefab's. */
const OVERRIDABLE = ["look", "color", "width", "height", "heading", "label", "solid", "hidden"];

/** Whose fields: an object's uid, `prefab|ID` or `scene|ID`. The server reads the same keys in `flat/layout.rs`. */
export type Owner = string;
export type Fields = Record<string, Scalar | undefined>;

export const prefabOwner = (id: string): Owner => `prefab|${id}`;
export const sceneOwner = (id: string): Owner => `scene|${id}`;
export const prefabOf = (owner: Owner): string | undefined => /^prefab\|(.*)/.exec(owner)?.[1];

export function write(gesture: Gesture, owner: Owner, fields: Fields): void {
  for (const [field, value] of Object.entries(fields)) gesture.writeValue(`${owner}|${field}`, value);
}

/** Adds objects in front of the others, and gives their uids. */
export function addObjects(gesture: Gesture, objects: Fields[]): string[] {
  const isSet = (entry: [string, Scalar | undefined]): entry is [string, Scalar] => entry[1] !== undefined;
  const nodes = objects.map((fields) => gesture.create(OBJECT, Object.entries(fields).filter(isSet)));
  gesture.toTray(nodes);
  return nodes.map(({ id }) => id);
}

/** A project's scenes and prefabs, as read from the same three maps as a script. */
export class Layout {
  constructor(
    readonly tree: Tree,
    private source: { lists: ProjectData },
  ) {}

  get lists(): ProjectData {
    return this.source.lists;
  }

  /** From the back to the front. */
  objects(scene: string): string[] {
    const nodes = this.tree.tray.children();
    return nodes.filter((node) => node.kind === OBJECT && node.values.get("scene") === scene).map((node) => node.id);
  }

  own(owner: Owner): Fields {
    const [node = "", ...rest] = owner.split("|");
    const prefix = rest.map((part) => `${part}|`).join("");
    const entries = [...this.tree.node(node).values].filter(([field]) => field.startsWith(prefix));
    return Object.fromEntries(entries.map(([field, value]) => [field.slice(prefix.length), value]));
  }

  /** The fields of an object's prefab. One that was deleted gives nothing, as in the game. */
  inherited(owner: Owner): Fields | undefined {
    const prefab = prefabOf(owner) ? undefined : this.tree.node(owner).values.get("prefab");
    return this.lists.prefabs.some(({ id }) => id === prefab) ? this.own(prefabOwner(String(prefab))) : undefined;
  }

  /** With what an object takes from its prefab. */
  fields(owner: Owner): Fields {
    return { ...this.inherited(owner), ...this.own(owner) };
  }

  /** The fields in which an object would not follow a change to its prefab. */
  overrides(owner: Owner): string[] {
    const [own, inherited] = [this.own(owner), this.inherited(owner)];
    if (!inherited) return [];
    const keys = Object.keys(inherited).filter((field) => field.startsWith("wb:"));
    return [...OVERRIDABLE, ...keys.sort()].filter((field) => field in own);
  }

  /** The ids of its block scripts and the names of its hand-written ones, with its prefab's. */
  scripts(owner: Owner): string[] {
    const attached = Object.entries(this.fields(owner)).filter(
      ([field, value]) => field.startsWith("script:") && value,
    );
    return attached.map(([field]) => field.slice("script:".length));
  }

  scenery(scene: string): Scenery {
    return sceneryOf(this.own(sceneOwner(scene)));
  }

  figure(owner: Owner): Figure {
    return figureOf(this.fields(owner));
  }

  /** The files that a project folder would have, by their paths. */
  files({ scripts }: Project): Record<string, unknown> {
    const data = this.lists;
    const names = new Map(scripts.map(({ id, name }) => [id, name]));
    const describe = (owner: Owner) => {
      const fields = Object.entries(this.own(owner)).filter(([field]) => field !== "scene" && field !== FORMER_NAME);
      const under = (prefix: string) =>
        fields.flatMap(([field, value]) =>
          field.startsWith(prefix) ? [[field.slice(prefix.length), value] as const] : [],
        );
      return {
        ...Object.fromEntries(fields.filter(([field]) => !field.includes(":"))),
        scripts: under("script:").map(([key]) => names.get(key) ?? key),
        whiteboard: Object.fromEntries(under("wb:").map(([key, value = ""]) => [key, fromStored(value)])),
      };
    };
    const scene = (id: string) => ({ format: 1, ...this.own(sceneOwner(id)), objects: this.objects(id).map(describe) });
    return {
      "project.json": data,
      ...Object.fromEntries(data.scenes.map(({ id }) => [`scenes/${id}.json`, scene(id)])),
      "prefabs.json": Object.fromEntries(data.prefabs.map(({ id }) => [id, describe(prefabOwner(id))])),
    };
  }
}
