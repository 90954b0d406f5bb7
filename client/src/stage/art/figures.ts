// How the fields of a scene and of an object are drawn, with the defaults and the bounds that the game has.

import type { Figure, Scenery } from "./paint";

type Fields = Partial<Record<string, unknown>>;

export const text = (value: unknown, usual = ""): string => (typeof value === "string" ? value : usual);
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
