import type { Schemas } from "../../api/client";
import { type Frames, frameAt } from "./frames";
import { BACKGROUND, colorOf, fillOf, INK, SHADE, SHINE, type Sprite, spriteOf } from "./sprites";
import { type Design, MAX_STAMP_SIDE, type Pen, Stamps } from "./stamps";

/** An object as it is to be drawn now. Places are in steps, and angles in degrees. */
export interface Figure {
  looks: Schemas["Appearance"];
  x: number;
  y: number;
  heading: number;
  /** Where its eyes point, if not along its heading. */
  gaze?: number;
}

export interface Scenery {
  width: number;
  height: number;
  background: string;
}

/** Stands for an image that is not there or cannot be used, and is drawn as a dashed box with a question mark. */
export const MISSING_PICTURE = "missing";

/** Stands for an image that is on its way, and is drawn as a faint box. */
export const LOADING_PICTURE = "loading";

type StandIn = typeof MISSING_PICTURE | typeof LOADING_PICTURE;

export interface Picture {
  scenery: Scenery;
  /** From the back to the front. */
  figures: Iterable<Figure>;
  image?(look: string): Frames | StandIn | undefined;
  /** Whether animations stand still. By default they do for someone who has asked for less motion. */
  isFrozen?: boolean;
  /** For the scene editor: a grid, and hidden objects as ghosts. */
  editing?: boolean;
}

/** With more figures than this, the small ones are stamped. */
const CROWD = 100;
const RADIANS = Math.PI / 180;
const font = (pixels: number): string => `800 ${pixels}px "Nunito Variable", system-ui, sans-serif`;

const paths = new Map<string, Path2D>();
function pathOf(text: string): Path2D {
  if (!paths.has(text)) paths.set(text, new Path2D(text));
  return paths.get(text) as Path2D;
}

/** Fills a canvas, which has the scenery's proportions. Gives the milliseconds until an animation on it moves on. */
export function paint(canvas: HTMLCanvasElement, { scenery, figures, image, editing }: Picture, time: number): number {
  const pen = canvas.getContext("2d") as CanvasRenderingContext2D;
  const { width, height } = canvas;
  const step = width / scenery.width;
  const all = [...figures];
  const stamps = all.length > CROWD && !editing ? stampsOf(canvas, step) : undefined;
  const speakers: Figure[] = [];
  let lasts = Infinity;
  const imageNow = (look: string): CanvasImageSource | StandIn | undefined => {
    const found = image?.(look);
    if (typeof found !== "object") return found;
    const frame = frameAt(found, time);
    lasts = Math.min(lasts, frame.milliseconds);
    return frame.image;
  };
  pen.resetTransform();
  pen.fillStyle = colorOf(scenery.background, BACKGROUND);
  pen.fillRect(0, 0, width, height);
  if (editing && step >= 8) grid(pen, step);
  pen.textAlign = "center";
  pen.textBaseline = "middle";
  for (const figure of all) {
    const { looks } = figure;
    if (looks.hidden && !editing) continue;
    if (looks.speech) speakers.push(figure);
    const shown = imageNow(looks.look);
    const x = width / 2 + figure.x * step;
    const y = height / 2 - figure.y * step;
    if (stamps && typeof shown !== "string" && stamp(stamps, figure, x, y, shown)) continue;
    stamps?.flush(pen);
    pen.globalAlpha = looks.hidden ? 0.35 : 1;
    pen.setTransform(1, 0, 0, 1, x, y);
    body(pen, figure, step, shown);
  }
  stamps?.flush(pen);
  pen.resetTransform();
  pen.globalAlpha = 1;
  for (const speaker of speakers) bubble(pen, speaker, step);
  return lasts;
}

const stampSets = new WeakMap<HTMLCanvasElement, Stamps>();
function stampsOf(canvas: HTMLCanvasElement, step: number): Stamps {
  let stamps = stampSets.get(canvas);
  if (stamps?.scale !== step || stamps.isFull) {
    stamps?.close();
    stamps = new Stamps(step);
    stampSets.set(canvas, stamps);
  }
  stamps.beginPicture();
  return stamps;
}

/** Says whether it could. */
function stamp(stamps: Stamps, { looks, heading, gaze }: Figure, x: number, y: number, image?: CanvasImageSource) {
  const { layers, eyes } = spriteOf(looks.look);
  // Tiles that were moved to whole pixels would have gaps between them.
  const mayBeTile = gaze === undefined && (looks.solid || image || layers.length === 0);
  const design = mayBeTile || looks.label ? undefined : designOf(stamps, looks, image);
  return design !== undefined && stamps.add(design, eyes && !image ? (gaze ?? heading) : heading, x, y);
}

function designOf(stamps: Stamps, exact: Figure["looks"], image?: CanvasImageSource): Design | undefined {
  const known = stamps.known.get(exact);
  if (known && known.image === image) return known;
  // To half a pixel, so that things that grow or shrink share their designs.
  const step = stamps.scale;
  const rounded = (side: number): number => Math.max(1, Math.round(2 * side * step)) / (2 * step);
  const looks = { ...exact, width: rounded(exact.width), height: rounded(exact.height) };
  const diagonal = Math.hypot(looks.width, looks.height) * step;
  if (diagonal > MAX_STAMP_SIDE) return;
  const key = [looks.look, looks.color, looks.width, looks.height, looks.solid].join();
  const design = stamps.design(image, key, diagonal, (pen, heading) =>
    body(pen, { looks, x: 0, y: 0, heading }, step, image),
  );
  stamps.known.set(exact, design);
  return design;
}

function grid(pen: Pen, step: number): void {
  const { width, height } = pen.canvas;
  pen.fillStyle = "rgb(128 140 190 / 16%)";
  for (let x = (width / 2) % step; x < width; x += step) pen.fillRect(Math.round(x), 0, 1, height);
  for (let y = (height / 2) % step; y < height; y += step) pen.fillRect(0, Math.round(y), width, 1);
}

function body(pen: Pen, figure: Figure, step: number, image?: CanvasImageSource | StandIn): void {
  const { look, label, solid } = figure.looks;
  const [width, height] = [figure.looks.width * step, figure.looks.height * step];
  const [sprite, fill] = [spriteOf(look), fillOf(figure.looks)];
  pen.save();
  if (!solid && (image || !sprite.eyes)) pen.rotate(-figure.heading * RADIANS);
  if (image === MISSING_PICTURE) placeholder(pen, width, height);
  else if (image === LOADING_PICTURE) slab(pen, "box", "rgb(128 140 190 / 25%)", width, height, step);
  else if (image) pen.drawImage(image, -width / 2, -height / 2, width, height);
  else if (sprite.layers.length === 0) slab(pen, look, fill, width, height, step);
  else {
    pen.scale(width / 100, height / 100);
    drawing(pen, sprite, fill, figure.gaze ?? figure.heading);
  }
  pen.restore();
  if (!label) return;
  const size = height * (look === "words" ? 0.85 : 0.42);
  pen.font = font(size);
  pen.font = font(size * Math.max(0.5, Math.min(1, (width * 0.92) / pen.measureText(label).width)));
  pen.fillStyle = look === "words" ? fill : isLight(fill) && !image ? INK : "#fff";
  pen.fillText(label, 0, 0, width);
}

function placeholder(pen: Pen, width: number, height: number): void {
  const side = Math.min(width, height);
  const edge = Math.max(1, side / 14);
  pen.fillStyle = "#86198f";
  pen.fillRect(-width / 2, -height / 2, width, height);
  pen.strokeStyle = "#fff";
  pen.lineWidth = edge;
  pen.setLineDash([2 * edge, 1.5 * edge]);
  pen.strokeRect((edge - width) / 2, (edge - height) / 2, width - edge, height - edge);
  pen.fillStyle = "#fff";
  pen.font = font(side * 0.7);
  pen.fillText("?", 0, side * 0.05);
}

const isLight = (hex: string): boolean =>
  [0.3, 0.59, 0.11].reduce(
    (sum, share, at) => sum + share * Number.parseInt(hex.slice(1 + 2 * at, 3 + 2 * at), 16),
    0,
  ) > 125;

function drawing(pen: Pen, { layers, eyes }: Sprite, fill: string, gaze: number): void {
  for (const [path, own] of layers) {
    pen.fillStyle = own ?? fill;
    pen.fill(pathOf(path));
  }
  const dot = (x: number, y: number, radius: number, color: string): void => {
    pen.fillStyle = color;
    pen.beginPath();
    pen.arc(x, y, radius, 0, 2 * Math.PI);
    pen.fill();
  };
  for (const [x, y, radius] of eyes ?? []) {
    dot(x, y, radius, "#fff");
    dot(x + 0.4 * radius * Math.cos(gaze * RADIANS), y - 0.4 * radius * Math.sin(gaze * RADIANS), 0.55 * radius, INK);
  }
}

/** The looks whose corners and bricks keep their size, however long the object is. */
function slab(pen: Pen, look: string, fill: string, width: number, height: number, step: number): void {
  if (look === "words") return;
  const [left, top] = [-width / 2, -height / 2];
  const rounded = (drop: number, color: string): void => {
    pen.fillStyle = color;
    pen.beginPath();
    pen.roundRect(left, top, width, height - drop, { box: 0.12 * step, button: 0.4 * step }[look] ?? 0);
    pen.fill();
  };
  rounded(0, fill);
  if (look === "button") {
    rounded(0, SHADE);
    rounded(0.08 * height, fill);
  }
  if (look !== "bricks" || step < 8) return;
  const seam = Math.max(1, step / 16);
  for (let row = 0; row * step < 2 * height - seam; row++) {
    const y = top + (row * step) / 2;
    pen.fillStyle = row === 0 ? SHINE : SHADE;
    pen.fillRect(left, y, width, seam / (row === 0 ? 2 : 1));
    pen.fillStyle = SHADE;
    for (let x = ((row % 2) * step) / 2; x < width - seam; x += step)
      pen.fillRect(left + x, y, seam, Math.min(step / 2, top + height - y));
  }
}

function bubble(pen: Pen, { looks, x, y }: Figure, step: number): void {
  const { width, height } = pen.canvas;
  const size = Math.max(11 * devicePixelRatio, width / 42);
  pen.font = font(size);
  const lines = wrap(pen, looks.speech, width * 0.45);
  const wide = Math.min(width * 0.45, Math.max(...lines.map((line) => pen.measureText(line).width))) + size;
  const tall = (lines.length * 1.2 + 0.5) * size;
  const [middle, level, reach] = [width / 2 + x * step, height / 2 - y * step, (looks.height * step) / 2];
  const side = level - reach - tall - size / 2 < 0 ? 1 : -1;
  const [tip, left] = [level + side * reach, Math.max(2, Math.min(middle - wide / 2, width - wide - 2))];
  const top = side < 0 ? tip - size / 2 - tall : tip + size / 2;
  pen.fillStyle = "#fff";
  pen.beginPath();
  pen.roundRect(left, top, wide, tall, size / 2);
  pen.fill();
  pen.fill(new Path2D(`M${middle} ${tip}l${-size / 2} ${side * size * 0.7}h${size}z`));
  pen.fillStyle = INK;
  for (const [row, line] of lines.entries())
    pen.fillText(line, left + wide / 2, top + (row * 1.2 + 0.9) * size, wide - size);
}

function wrap(pen: Pen, text: string, width: number): string[] {
  const lines: string[] = [];
  for (const word of text.split(/\s+/)) {
    const longer = `${lines.at(-1)} ${word}`;
    if (lines.length > 0 && pen.measureText(longer).width <= width) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return lines;
}
