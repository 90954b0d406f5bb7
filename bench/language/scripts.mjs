// Seeded scripts of a given size, in our file format.

/** `depth` bounds how far values nest, and `actions` how long a THEN gets. `prefix` makes its names its own. */
export function script(blocks, { depth, actions, seed = 1, prefix = "" }) {
  let count = 0;
  let state = seed;
  const below = (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return (state >>> 8) % limit;
  };
  const pick = (...choices) => choices[below(choices.length)];
  const some = (most, make) => Array.from({ length: 1 + below(most) }, make);
  const block = (category, id, ...inputs) => ({
    uid: `b${count++}`,
    category,
    id,
    inputs: Object.fromEntries(inputs.map((input, at) => [at + 1, input])),
  });
  const key = () => `${prefix}${pick("lives", "score", "speed", "ammo", "shield")}_${below(8)}`;
  const message = () => `${prefix}${pick("hit", "heal", "open", "reset")}_${below(6)}`;
  const value = (levels) =>
    levels > 0 && below(levels + 1) > 0
      ? block(
          "math",
          pick("add", "subtract", "multiply"),
          value(levels - 1),
          pick(
            () => 1 + below(99),
            () => value(0),
          )(),
        )
      : block("wb", "wbget", key());
  const condition = () => block("logic", pick("less", "greater"), value(depth), below(100));
  const action = () =>
    pick(
      () => block("wb", "wbset", key(), value(depth)),
      () => block("wb", "wbset", key(), below(100)),
      () => block("events", "tell", "self", message()),
      () => block("text", "say", `Line ${below(1000)}`),
    )();

  const sentences = [];
  while (count < blocks) {
    const when = [block("events", "told", message()), ...some(2, condition)];
    const then = [block("wb", "wbset", key(), 0)];
    for (let left = below(actions); left > 0 && count < blocks; left--) then.push(action());
    sentences.push({ uid: `s${sentences.length}`, when, then });
  }
  return { format: 1, sentences };
}
