import type { Project } from "../api/queries";
import type { Scalar } from "../model/node";
import type { Tree } from "../model/tree";
import type { Figure, Scenery } from "../stage/art/paint";

export const OBJECT = "object";

/** Whose fields: an object's uid, `prefab|ID` or `scene|ID`. The server reads the same keys in `flat/layout.rs`. */
export type Owner = string;
export type Fields = Record<string, Scalar | undefined>;

export const prefabOwner = (id: string): Owner => `prefab|${id}`;
export const sceneOwner = (id: string): Owner => `scene|${id}`;
export const prefabOf = (owner: Owner): string | undefined => /^prefab\|(.*)/.exec(owner)?.[1];

export const text = (value: Scalar | undefined, usual = ""): string => (typeof value === "string" ? value : usual);
const number = (value: Scalar | undefined, usual = 0): number => (Number.isFinite(value) ? Number(value) : usual);
const side = (value: Scalar | undefined, usual: number, least: number): number =>
  Math.min(Math.max(number(value, usual), least), 1000);

/** A project's scenes and prefabs, as read from the same three maps as a script. */
export class Layout {
  constructor(readonly tree: Tree) {}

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

  /** With what an object takes from its prefab. */
  fields(owner: Owner): Fields {
    const own = this.own(owner);
    return typeof own.prefab === "string" ? { ...this.own(prefabOwner(own.prefab)), ...own } : own;
  }

  scenery(scene: string): Scenery {
    const { width, height, background } = this.own(sceneOwner(scene));
    return { width: side(width, 24, 1), height: side(height, 18, 1), background: text(background) };
  }

  figure(owner: Owner): Figure {
    const { x, y, heading, width, height, look, color, label, hidden, solid } = this.fields(owner);
    const looks = {
      look: text(look, "circle"),
      color: text(color),
      width: side(width, 1, 0.05),
      height: side(height, 1, 0.05),
      label: text(label),
      speech: "",
      hidden: hidden === true,
      solid: solid === true,
    };
    return { looks, x: number(x), y: number(y), heading: number(heading) };
  }

  /** The files that a project folder would have, by their paths. */
  files({ data, scripts }: Project): Record<string, unknown> {
    const names = new Map(scripts.map(({ id, name }) => [id, name]));
    const describe = (owner: Owner) => {
      const fields = Object.entries(this.own(owner)).filter(([field]) => field !== "scene");
      const under = (prefix: string) =>
        fields.flatMap(([field, value]) =>
          field.startsWith(prefix) ? [[field.slice(prefix.length), value] as const] : [],
        );
      return {
        ...Object.fromEntries(fields.filter(([field]) => !field.includes(":"))),
        scripts: under("script:").map(([key]) => names.get(key) ?? key),
        whiteboard: Object.fromEntries(under("wb:")),
      };
    };
    const scene = (id: string) => ({ format: 1, ...this.own(sceneOwner(id)), objects: this.objects(id).map(describe) });
    return {
      ...Object.fromEntries(data.scenes.map(({ id }) => [`scenes/${id}.json`, scene(id)])),
      "prefabs.json": Object.fromEntries(data.prefabs.map(({ id }) => [id, describe(prefabOwner(id))])),
    };
  }
}
