// A crowd is drawn from stamps: small pictures that are made once, since tracing an outline takes far longer than
// copying it. A stamp lands on whole pixels, and turns in steps.

export type Pen = CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D;

const TURNS = 64;
/** In pixels, from corner to corner. The steps of a turn would show on anything larger. */
export const MAX_STAMP_SIDE = 96;
/** Looks that change in every frame must not take more time, or more memory, than this. */
const MAX_NEW_IN_A_PICTURE = 16;
const [MAX_STAMPS, MAX_PIXELS] = [4096, 4_000_000];
/** One call to a canvas takes about as long as setting so many pixels. */
const PIXELS_IN_A_CALL = 800;

export interface Stamp {
  image: ImageBitmap;
  side: number;
  /** Only where setting them is quicker than a call. */
  pixels?: Uint32Array;
}

/** All the stamps of one look at one size. */
export interface Design {
  side: number;
  /** The uploaded image that it shows. A browser may refuse to give back the pixels of one. */
  image?: CanvasImageSource;
  /** Draws it round the origin. */
  draw(pen: Pen, degrees: number): void;
  turns: (Stamp | undefined)[];
}

const penOf = (width: number, height: number, willReadFrequently: boolean) =>
  new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently }) as OffscreenCanvasRenderingContext2D;

/** A browser that resists fingerprinting gives back noise. */
function readsTrue(pen: Pen): boolean {
  pen.fillStyle = "#123456";
  pen.fillRect(0, 0, 32, 32);
  return new Uint32Array(pen.getImageData(0, 0, 32, 32).data.buffer).every((pixel) => pixel === 0xff563412);
}

/** One pixel over another. Alpha is the top byte, and the colours are not multiplied by it. */
function over(top: number, under: number): number {
  const own = top >>> 24;
  const alpha = own + Math.round(((under >>> 24) * (255 - own)) / 255);
  const share = ((own << 8) / alpha) | 0;
  const outer = ((top & 0xff00ff) * share + (under & 0xff00ff) * (256 - share)) >>> 8;
  const middle = ((top & 0xff00) * share + (under & 0xff00) * (256 - share)) >>> 8;
  return (alpha << 24) | (outer & 0xff00ff) | (middle & 0xff00);
}

/** The stamps of one canvas, at one scale. */
export class Stamps {
  /** Saves looking for the design of the same looks again. */
  readonly known = new WeakMap<object, Design>();
  private workshop = penOf(32, 32, true);
  private canRead = readsTrue(this.workshop);
  private designs = new Map<unknown, Map<string, Design>>();
  private made: Stamp[] = [];
  private madePixels = 0;
  private madeBefore = 0;
  private designed = 0;
  /** What `flush` is to draw, and the left and top of each. */
  private queue: Stamp[] = [];
  private corners: number[] = [];
  private sheet?: { pen: OffscreenCanvasRenderingContext2D; data: ImageData };

  constructor(readonly scale: number) {}

  /** Whether it has no room for more, and should give way to a new one. */
  get isFull(): boolean {
    return Math.max(this.made.length, this.designed) > MAX_STAMPS || this.madePixels > MAX_PIXELS;
  }

  beginPicture(): void {
    this.madeBefore = this.made.length;
  }

  close(): void {
    for (const { image } of this.made) image.close();
  }

  /** `image` and `key` stand for all that `draw` uses. */
  design(image: Design["image"], key: string, diagonal: number, draw: Design["draw"]): Design {
    const designs = this.designs.get(image) ?? new Map<string, Design>();
    if (!designs.has(key)) {
      designs.set(key, { side: 2 * Math.ceil(diagonal / 2), image, draw, turns: Array(TURNS) });
      this.designs.set(image, designs);
      this.designed++;
    }
    return designs.get(key) as Design;
  }

  /** Queues a stamp with its middle at a pixel, unless it has yet to be made and this picture has no time for that. */
  add(design: Design, degrees: number, x: number, y: number): boolean {
    const turn = Math.round((degrees * TURNS) / 360) & (TURNS - 1);
    const stamp = design.turns[turn] ?? this.make(design, turn);
    if (!stamp) return false;
    this.queue.push(stamp);
    this.corners.push(Math.round(x - stamp.side / 2), Math.round(y - stamp.side / 2));
    return true;
  }

  flush(pen: Pen): void {
    const { queue, corners } = this;
    if (queue.length === 0) return;
    pen.resetTransform();
    pen.globalAlpha = 1;
    for (let from = 0, to = 0; from < queue.length; from = to) {
      // Many tiny ones are gathered on a sheet of the canvas's size, if that saves more than the sheet costs.
      let saved = 0;
      for (; queue[to]?.pixels; to++) saved += PIXELS_IN_A_CALL - (queue[to] as Stamp).side ** 2;
      to = Math.max(to, from + 1);
      if (saved > pen.canvas.width * pen.canvas.height) this.gather(pen, from, to);
      else
        for (let at = from; at < to; at++)
          pen.drawImage((queue[at] as Stamp).image, corners[2 * at] as number, corners[2 * at + 1] as number);
    }
    queue.length = corners.length = 0;
  }

  private make(design: Design, turn: number): Stamp | undefined {
    if (this.made.length - this.madeBefore >= MAX_NEW_IN_A_PICTURE) return;
    const [{ side }, pen] = [design, design.image ? penOf(1, 1, false) : this.workshop];
    pen.canvas.width = pen.canvas.height = side;
    pen.translate(side / 2, side / 2);
    design.draw(pen, (turn * 360) / TURNS);
    const isTiny = this.canRead && !design.image && side * side < PIXELS_IN_A_CALL;
    const pixels = isTiny ? new Uint32Array(pen.getImageData(0, 0, side, side).data.buffer) : undefined;
    const stamp = { image: pen.canvas.transferToImageBitmap(), side, pixels };
    design.turns[turn] = stamp;
    this.made.push(stamp);
    this.madePixels += side * side;
    return stamp;
  }

  private gather(pen: Pen, from: number, to: number): void {
    const { width, height } = pen.canvas;
    if (this.sheet?.data.width !== width || this.sheet.data.height !== height)
      this.sheet = { pen: penOf(width, height, false), data: new ImageData(width, height) };
    const sheet = new Uint32Array(this.sheet.data.data.buffer).fill(0);
    for (let at = from; at < to; at++) {
      const { side, pixels } = this.queue[at] as Required<Stamp>;
      const left = this.corners[2 * at] as number;
      const top = this.corners[2 * at + 1] as number;
      const [first, last] = [Math.max(0, -left), Math.min(side, width - left)];
      for (let row = Math.max(0, -top); row < side && top + row < height; row++) {
        const start = (top + row) * width + left;
        for (let column = first; column < last; column++) {
          const pixel = pixels[row * side + column] as number;
          if (pixel >>> 24 === 0) continue;
          const under = sheet[start + column] as number;
          sheet[start + column] = pixel >>> 24 === 255 || under === 0 ? pixel : over(pixel, under);
        }
      }
    }
    this.sheet.pen.putImageData(this.sheet.data, 0, 0);
    pen.drawImage(this.sheet.pen.canvas, 0, 0);
  }
}
