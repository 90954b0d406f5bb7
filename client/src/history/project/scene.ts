// A scene as a project folder has it, and its changes in words.

import type { Project } from "../../api/queries";
import type { Figure, Scenery } from "../../stage/art/paint";
import { SPRITES } from "../../stage/art/sprites";
import { distinct, type Remark, type Way } from "../words";
import type { Comparison } from "./queries";

type Fields = Partial<Record<string, unknown>>;
type Change = Comparison<"scene">["objects"][number];
type Lists = Project["data"];

export interface Scene {
  fields: Fields;
  /** By uid, from the back to the front. */
  objects: Map<string, Fields>;
}

export function readScene(file: unknown): Scene {
  const { objects = [], ...fields } = (file ?? {}) as Fields & { objects?: Fields[] };
  return { fields, objects: new Map(objects.map((object) => [String(object.uid), object])) };
}

const text = (value: unknown, usual = ""): string => (typeof value === "string" ? value : usual);
const number = (value: unknown, usual = 0): number => (Number.isFinite(value) ? Number(value) : usual);
const side = (value: unknown, usual: number, least: number): number =>
  Math.min(Math.max(number(value, usual), least), 1000);

export const sceneryOf = ({ width, height, background }: Fields): Scenery => ({
  width: side(width, 24, 1),
  height: side(height, 18, 1),
  background: text(background),
});

export const figureOf = ({ x, y, heading, width, height, look, color, label, hidden, solid }: Fields): Figure => ({
  looks: {
    look: text(look, "circle"),
    color: text(color),
    width: side(width, 1, 0.05),
    height: side(height, 1, 0.05),
    label: text(label),
    speech: "",
    hidden: hidden === true,
    solid: solid === true,
  },
  x: number(x),
  y: number(y),
  heading: number(heading),
});

/** What happened to one object, as it is drawn on the scene. */
export interface ObjectMark {
  uid: string;
  /** Its remarks have the same. */
  number: number;
  way: Way;
  /** Where it is, or where it last was. */
  figure: Figure;
  /** Where it came from, if it moved. */
  origin?: Figure;
}

const isPlace = ({ field }: { field: string }): boolean => field === "x" || field === "y";
const placeOf = ({ x, y }: Figure): string => `(${x}, ${y})`;

/** The marks to draw on a scene, and the same in words. */
export function describeScene(before: Scene, after: Scene, changes: Change[], lists: Lists) {
  const marks: ObjectMark[] = [];
  const remarks: Remark[] = [];
  for (const { uid, title, action, fields, author } of changes) {
    const [old, now] = uid ? [before.objects.get(uid), after.objects.get(uid)] : [before.fields, after.fields];
    const number = uid ? marks.length + 1 : undefined;
    const own: Remark[] = [];
    const say = (way: Way, text: string, ...authors: (Change["author"] | undefined)[]): void =>
      void own.push({ way, text, number, authors: distinct(authors) });
    const [from, to] = [old && figureOf(old), now && figureOf(now)];
    const moves = fields.filter(isPlace);
    if (old && now && from && to) {
      if (moves.length > 0)
        say("moved", `“${title}” moved from ${placeOf(from)} to ${placeOf(to)}.`, ...moves.map(({ author }) => author));
      else if (action === "moved") say("moved", `“${title}” moved in front of or behind other objects.`, author);
      for (const { field, author } of fields.filter((field) => !isPlace(field)))
        say("changed", uid ? sayOfObject(title, field, old, now, lists) : sayOfScene(field, old, now), author);
    } else if (to) say("added", `“${title}” was added at ${placeOf(to)}.`, author);
    else if (from) say("removed", `“${title}” was removed from ${placeOf(from)}.`, author);
    const figure = to ?? from;
    if (number && figure && own[0])
      marks.push({ uid, number, way: own[0].way, figure, origin: to && moves.length > 0 ? from : undefined });
    remarks.push(...own);
  }
  return { marks, remarks };
}

function sayOfScene(field: string, old: Fields, now: Fields): string {
  const [from, to] = [sceneryOf(old), sceneryOf(now)];
  if (field === "width") return `The scene’s width changed from ${from.width} to ${to.width}.`;
  if (field === "height") return `The scene’s height changed from ${from.height} to ${to.height}.`;
  return field === "background" ? "The scene got another background." : `The scene’s “${field}” changed.`;
}

function sayOfObject(title: string, field: string, old: Fields, now: Fields, lists: Lists): string {
  const [from, to] = [figureOf(old), figureOf(now)];
  const nameIn = (list: { id: string; name: string }[], id: unknown): string =>
    list.find((entry) => entry.id === id)?.name ?? text(id);
  const lookOf = ({ looks: { look } }: Figure): string => SPRITES.get(look)?.name ?? nameIn(lists.assets, look);
  switch (field) {
    case "width":
      return `The width of “${title}” changed from ${from.looks.width} to ${to.looks.width}.`;
    case "height":
      return `The height of “${title}” changed from ${from.looks.height} to ${to.looks.height}.`;
    case "heading":
      return `The angle of “${title}” changed from ${from.heading} to ${to.heading}.`;
    case "look":
      return `The look of “${title}” changed from “${lookOf(from)}” to “${lookOf(to)}”.`;
    case "color":
      return `“${title}” got another colour.`;
    case "label":
      if (!to.looks.label) return `The words “${from.looks.label}” were taken off “${title}”.`;
      if (!from.looks.label) return `“${title}” got the words “${to.looks.label}”.`;
      return `The words on “${title}” changed from “${from.looks.label}” to “${to.looks.label}”.`;
    case "solid":
      return to.looks.solid ? `“${title}” became solid.` : `“${title}” is no longer solid.`;
    case "hidden":
      return to.looks.hidden ? `“${title}” was hidden.` : `“${title}” is no longer hidden.`;
    case "name":
      return now.name
        ? `An object got the name “${nameIn(lists.objects, now.name)}”.`
        : `An object lost the name “${nameIn(lists.objects, old.name)}”.`;
    case "prefab":
      return now.prefab
        ? `“${title}” got the prefab “${nameIn(lists.prefabs, now.prefab)}”.`
        : `“${title}” no longer has the prefab “${nameIn(lists.prefabs, old.prefab)}”.`;
    default:
      return `The “${field}” of “${title}” changed.`;
  }
}
