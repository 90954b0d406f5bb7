import { block } from "./editor";

const rule = (when, ...then) => ({ when: [when], then });

/** The script `player` of the ready lesson, finished. */
export const SOLUTION = [
  ...["left", "right", "up", "down"].map((way) => rule(block("events.key_held", way), block("movement.move", way, 6))),
  rule(block("events.bumped", "coin"), block("objects.remove", "it"), block("wb.worldchange", "score", 1)),
  rule(block("events.bumped", "spike"), block("movement.place", "self", -9, 0)),
  rule(block("logic.equal", block("wb.worldget", "score"), 5), block("objects.end_game", "win")),
];
