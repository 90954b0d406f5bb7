/** White text reads on all of these. */
export const COLORS = ["#2563eb", "#d61f69", "#0f766e", "#c2410c", "#7e22ce", "#4d7c0f", "#475569"];

/** The colour that goes with an id, on every page. */
export const colorIndex = (id: string): number =>
  [...id].reduce((hash, letter) => (hash * 31 + letter.charCodeAt(0)) % COLORS.length, 0);

export const initials = (name: string): string =>
  name
    .trim()
    .split(/\s+/, 2)
    .map((word) => [...word][0])
    .join("")
    .toUpperCase();
