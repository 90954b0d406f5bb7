// A scene of an earlier version as figures to draw, and its changes in words.

import type { Schemas } from "../../api/client";
import type { Project } from "../../api/queries";
import { figureOf, sceneryOf } from "../../stage/art/figures";
import type { Figure } from "../../stage/art/paint";
import { SPRITES } from "../../stage/art/sprites";
import { distinct, type Remark, type Way } from "../words";

type Scene = Schemas["Scene"];
type SceneObject = Schemas["SceneObject"];
type Change = Schemas["ObjectChange"];
type Lists = Project["data"];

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
const placeOf = ({ x, y }: SceneObject): string => `(${x ?? 0}, ${y ?? 0})`;

const nameIn = (list: { id: string; name: string }[], id: string | null): string =>
  list.find((entry) => entry.id === id)?.name ?? id ?? "";

/** A look is a built-in sprite or an uploaded picture. */
const nameOfLook = (look: string, lists: Lists): string => SPRITES.get(look)?.name ?? nameIn(lists.assets, look);

/** The marks to draw on a scene, and the same in words. */
export function describeScene({ before, after, objects: changes }: Schemas["SceneComparison"], lists: Lists) {
  const marks: ObjectMark[] = [];
  const remarks: Remark[] = [];
  if (!before || !after) return { marks, remarks };
  const [was, is] = [before, after].map(({ scene }) => new Map(scene.objects.map((object) => [object.uid, object])));
  for (const change of changes) {
    const { uid, fields } = change;
    const [old, now] = [was?.get(uid), is?.get(uid)];
    const object = now ?? old;
    if (!object) {
      for (const { field, author } of fields)
        remarks.push(remark("changed", sayOfScene(field, before.scene, after.scene), author));
      continue;
    }
    const figure = figureOf(object);
    // The server falls back on the id of the look, since it does not know what the sprites are called.
    const title = change.title === figure.looks.look ? nameOfLook(change.title, lists) : change.title;
    const own = remarksOnObject({ ...change, title }, old, now, lists);
    if (!own[0]) continue;
    const number = marks.length + 1;
    const origin = old && fields.some(isPlace) ? figureOf(old) : undefined;
    marks.push({ uid, number, way: own[0].way, figure, origin });
    remarks.push(...own.map((remark) => ({ ...remark, number })));
  }
  return { marks, remarks };
}

const remark = (way: Way, text: string, ...authors: Change["author"][]): Remark => ({
  way,
  text,
  authors: distinct(authors),
});

function remarksOnObject(
  { title, action, fields, author }: Change,
  old: SceneObject | undefined,
  now: SceneObject | undefined,
  lists: Lists,
): Remark[] {
  if (!now) return old ? [remark("removed", `“${title}” was removed from ${placeOf(old)}.`, author)] : [];
  const remarks: Remark[] = [];
  const movers = fields.filter(isPlace).map(({ author }) => author);
  // Where a new object first stood is not known once someone else has moved it.
  if (!old && movers.length > 0)
    remarks.push(
      remark("added", `“${title}” was added.`, author),
      remark("moved", `“${title}” moved to ${placeOf(now)}.`, ...movers),
    );
  else if (!old) remarks.push(remark("added", `“${title}” was added at ${placeOf(now)}.`, author));
  else if (movers.length > 0)
    remarks.push(remark("moved", `“${title}” moved from ${placeOf(old)} to ${placeOf(now)}.`, ...movers));
  if (action === "moved")
    remarks.push(remark("moved", `“${title}” moved in front of or behind other objects.`, author));
  for (const { field, author } of fields.filter((field) => !isPlace(field))) {
    const text = old ? sayOfObject(title, field, old, now, lists) : sayOfNewObject(title, field, now, lists);
    remarks.push(remark("changed", text, author));
  }
  return remarks;
}

function sayOfScene(field: string, old: Scene, now: Scene): string {
  const [from, to] = [sceneryOf(old), sceneryOf(now)];
  if (field === "width") return `The scene’s width changed from ${from.width} to ${to.width}.`;
  if (field === "height") return `The scene’s height changed from ${from.height} to ${to.height}.`;
  return field === "background" ? "The scene got another background." : `The scene’s “${field}” changed.`;
}

/** A new object has no earlier values to tell of. */
function sayOfNewObject(title: string, field: string, now: SceneObject, lists: Lists): string {
  const { looks, heading } = figureOf(now);
  switch (field) {
    case "width":
      return `The width of “${title}” was set to ${looks.width}.`;
    case "height":
      return `The height of “${title}” was set to ${looks.height}.`;
    case "heading":
      return `The angle of “${title}” was set to ${heading}.`;
    case "look":
      return `The look of “${title}” was set to “${nameOfLook(looks.look, lists)}”.`;
    case "label":
      return looks.label ? `“${title}” got the words “${looks.label}”.` : `The words were taken off “${title}”.`;
    default:
      return sayOfObject(title, field, now, now, lists);
  }
}

function sayOfObject(title: string, field: string, old: SceneObject, now: SceneObject, lists: Lists): string {
  const [from, to] = [figureOf(old), figureOf(now)];
  const lookOf = ({ looks }: Figure): string => nameOfLook(looks.look, lists);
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
    case "scripts":
      return `The scripts of “${title}” changed.`;
    case "whiteboard":
      return `The starting whiteboard of “${title}” changed.`;
    default:
      return `The “${field}” of “${title}” changed.`;
  }
}
