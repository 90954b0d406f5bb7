// A scene's and an object's fields as something to draw. A drag cannot wait for the worker, so this is done here, with
// the stage's own defaults and bounds.

import { DEFAULT_LOOK, DEFAULT_SCENERY, DEFAULT_SIDE, OBJECT_SIDES, SCENE_SIDES } from "../../model/constants";
import type { Figure, Scenery } from "./paint";

type Fields = Partial<Record<string, unknown>>;

export const text = (value: unknown, usual = ""): string => (typeof value === "string" ? value : usual);
const number = (value: unknown, usual = 0): number => (Number.isFinite(value) ? Number(value) : usual);
const side = (value: unknown, usual: number, { least, most }: typeof SCENE_SIDES): number =>
  Math.min(Math.max(number(value, usual), least), most);

export const sceneryOf = ({ width, height, background }: Fields): Scenery => ({
  width: side(width, DEFAULT_SCENERY.width, SCENE_SIDES),
  height: side(height, DEFAULT_SCENERY.height, SCENE_SIDES),
  background: text(background),
});

export const figureOf = ({ x, y, heading, width, height, look, color, label, hidden, solid }: Fields): Figure => ({
  looks: {
    look: text(look, DEFAULT_LOOK),
    color: text(color),
    width: side(width, DEFAULT_SIDE, OBJECT_SIDES),
    height: side(height, DEFAULT_SIDE, OBJECT_SIDES),
    label: text(label),
    speech: "",
    hidden: hidden === true,
    solid: solid === true,
  },
  x: number(x),
  y: number(y),
  heading: number(heading),
});
