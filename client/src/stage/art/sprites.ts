/** The colours that the Paint block offers. */
export const COLORS: Record<string, string> = {
  red: "#f45b69",
  orange: "#fb923c",
  yellow: "#facc15",
  green: "#4ade80",
  blue: "#38bdf8",
  purple: "#a78bfa",
  pink: "#f472b6",
  white: "#f8fafc",
  grey: "#94a3b8",
  black: "#111827",
};

export const BACKGROUND = "#1b2140";

export const colorOf = (color: string, usual: string): string =>
  /^#[\da-f]{6}$/i.test(color) ? color : Object.hasOwn(COLORS, color) ? (COLORS[color] as string) : usual;

export const SHADE = "rgb(0 0 20 / 28%)";
export const SHINE = "rgb(255 255 255 / 45%)";
export const INK = "#141a33";

export interface Sprite {
  name: string;
  color: string;
  /** SVG paths in a box from -50 to 50, from the back. One without a fill of its own takes the object's colour. */
  layers: [path: string, fill?: string][];
  /** A sprite with eyes stays upright, and looks where it is going. */
  eyes?: [x: number, y: number, radius: number][];
  /** Its usual width and height, if it is not one step square. */
  size?: [number, number];
}

const disc = (x: number, y: number, r: number): string =>
  `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0z`;

const twoEyes = (apart: number, y: number, radius: number): Sprite["eyes"] => [
  [-apart, y, radius],
  [apart, y, radius],
];

/** The first four are drawn to their true size rather than stretched: see `paint.ts`. */
export const SPRITES = new Map(
  Object.entries<Sprite>({
    box: { name: "Box", color: "#46508a", layers: [] },
    bricks: { name: "Bricks", color: "#b4654a", layers: [], size: [2, 1] },
    button: { name: "Button", color: "green", layers: [], size: [5, 1.5] },
    words: { name: "Words", color: "white", layers: [], size: [8, 1.5] },
    circle: { name: "Circle", color: "blue", layers: [[disc(0, 0, 50)]] },
    triangle: { name: "Triangle", color: "orange", layers: [["M50 0-42 44V-44z"]] },
    hero: {
      name: "Hero",
      color: "blue",
      layers: [
        [disc(0, 0, 50)],
        ["M-47 17a50 50 0 0 0 94 0a62 62 0 0 1-94 0z", SHADE],
        ["M-13 16q13 8 26 0q-13 20-26 0z", INK],
      ],
      eyes: twoEyes(18, -10, 15),
      size: [1.5, 1.5],
    },
    ghost: {
      name: "Ghost",
      color: "red",
      layers: [["M-46 50V-4a46 46 0 0 1 92 0v54l-15-14-16 14-15-14-15 14-16-14z"]],
      eyes: twoEyes(18, -8, 14),
      size: [1.5, 1.5],
    },
    slime: {
      name: "Slime",
      color: "green",
      layers: [["M-50 32C-50-12-28-48 0-48S50-12 50 32q0 18-50 18t-50-18z"], [disc(-18, -27, 6), SHINE]],
      eyes: twoEyes(17, 6, 13),
      size: [1.5, 1.2],
    },
    alien: {
      name: "Alien",
      color: "green",
      layers: [
        ["M-28 8v-28a28 28 0 0 1 56 0v28z"],
        ["M-50 22a50 22 0 1 0 100 0a50 22 0 1 0-100 0z", "#c7d0e8"],
        [[-28, 0, 28].map((x) => disc(x, x ? 22 : 28, 6)).join(""), "#f45b69"],
      ],
      eyes: [[0, -20, 15]],
      size: [1.6, 1.3],
    },
    ship: {
      name: "Ship",
      color: "blue",
      layers: [
        ["M-28-14-50 0l22 14z", "#fb923c"],
        ["M50 0-40 44l14-44-14-44z"],
        ["M50 0-40 44l14-44z", SHADE],
        ["M24 0-8 11v-22z", "#f8fafc"],
      ],
      size: [1.5, 1.5],
    },
    coin: {
      name: "Coin",
      color: "yellow",
      layers: [[disc(0, 0, 50)], [disc(0, 0, 38), SHADE], [disc(0, 0, 31)], ["M-6-20h12v40h-12z", SHINE]],
    },
    star: { name: "Star", color: "yellow", layers: [["M0-50 15-17 50-13 24 12 31 47 0 30-31 47-24 12-50-13-15-17z"]] },
    heart: {
      name: "Heart",
      color: "red",
      layers: [["M0 48C-80-6-36-72 0-26C36-72 80-6 0 48z"], [disc(-24, -18, 7), SHINE]],
    },
    diamond: {
      name: "Gem",
      color: "pink",
      layers: [["M-28-40h56l22 28L0 48-50-12z"], ["M-28-40h56l22 28H-50z", SHINE], ["M16-12h34L0 48z", SHADE]],
    },
    key: {
      name: "Key",
      color: "yellow",
      layers: [[`${disc(-26, 0, 24)}M-6 7h28v18h10V7h6v24h12V-7H-6z`], [disc(-28, 0, 9), INK]],
    },
    door: {
      name: "Door",
      color: "orange",
      layers: [
        ["M-50 50V-10a50 40 0 0 1 100 0v60z"],
        ["M-19-47h4v97h-4zM15-47h4v97h-4z", SHADE],
        [disc(32, 10, 6), INK],
      ],
      size: [1.5, 2],
    },
    flag: {
      name: "Flag",
      color: "red",
      layers: [["M-34-50h9V50h-9z", "#e2e8f0"], ["M-25-48 46-22-25 4z"]],
      size: [1.5, 1.5],
    },
    crate: {
      name: "Crate",
      color: "#c98d4b",
      layers: [["M-50-50H50V50H-50z"], ["M-28-38h56L0-10zM-28 38h56L0 10zM-38-28v56L-10 0zM38-28v56L10 0z", SHADE]],
    },
    tree: {
      name: "Tree",
      color: "#2fa55a",
      layers: [
        ["M-8 20h16v30h-16z", "#8a5a33"],
        [disc(0, -20, 30) + disc(-22, 4, 25) + disc(22, 4, 25)],
        [disc(-10, -28, 7), SHINE],
      ],
      size: [2, 2],
    },
    rock: {
      name: "Rock",
      color: "grey",
      layers: [
        ["M-20-47 22-49 48-18 45 24 16 49-28 44-50 10-44-26z"],
        [disc(-16, -14, 12) + disc(20, 14, 9) + disc(-10, 26, 6), SHADE],
      ],
      size: [2, 2],
    },
    spikes: { name: "Spikes", color: "grey", layers: [["M-50 50-33-40-17 36 0-50l17 86 16-76 17 90z"]] },
    flame: {
      name: "Flame",
      color: "orange",
      layers: [[disc(0, 0, 50), "rgb(251 146 60 / 35%)"], [disc(0, 0, 39)], [disc(0, 0, 22), "#fef3a3"]],
    },
    bolt: {
      name: "Bullet",
      color: "yellow",
      layers: [["M-50 0 20-30a30 30 0 0 1 0 60z"], [disc(22, 0, 16), "#fff"]],
      size: [0.5, 0.5],
    },
  }),
);

/** An uploaded image is a circle until it has loaded. */
export const spriteOf = (look: string): Sprite => SPRITES.get(look) ?? (SPRITES.get("circle") as Sprite);
export const fillOf = ({ look, color }: { look: string; color: string }): string =>
  colorOf(color, colorOf(spriteOf(look).color, ""));
