import type { CSSProperties } from "react";
import type { Category } from "../../model/registry";

type Color = readonly number[];

const BLACK = [0, 0, 0];
const WHITE = [255, 255, 255];
const UNKNOWN = { text: WHITE, bg: [91, 99, 117] };
/** WCAG's ratio for small text, with a little to spare for rounding. */
const READABLE = 4.55;

function luminance(color: Color): number {
  const [red = 0, green = 0, blue = 0] = color.map((byte) =>
    byte <= 10 ? byte / 255 / 12.92 : ((byte / 255 + 0.055) / 1.055) ** 2.4,
  );
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

export function contrast(a: Color, b: Color): number {
  const [one, other] = [luminance(a) + 0.05, luminance(b) + 0.05];
  return Math.max(one / other, other / one);
}

const mix = (from: Color, to: Color, share: number): Color =>
  from.map((byte, index) => Math.round(byte + ((to[index] ?? 0) - byte) * share));

/** A category's colours, changed as little as it takes to read them. `well` is the background of a dropdown. */
export function readable({ text, bg }: { text: Color; bg: Color }): { text: Color; bg: Color; well: Color } {
  const away = luminance(text) > luminance(bg) ? BLACK : WHITE;
  const shifted = [0, 0.05, 0.1, 0.15, 0.2].map((share) => mix(bg, away, share));
  const fit = shifted.find((color) => contrast(text, color) >= READABLE);
  if (fit) return { text, bg: fit, well: mix(fit, away, 0.28) };
  return readable({ text: contrast(WHITE, bg) > contrast(BLACK, bg) ? WHITE : BLACK, bg });
}

const styles = new WeakMap<object, CSSProperties>();

export function colorsOf(category: Category | undefined): CSSProperties {
  const color = category?.color ?? UNKNOWN;
  let style = styles.get(color);
  if (!style) {
    const entries = Object.entries(readable(color)).map(([name, rgb]) => [`--block-${name}`, `rgb(${rgb.join(" ")})`]);
    style = Object.fromEntries(entries) as CSSProperties;
    styles.set(color, style);
  }
  return style;
}
