import { getNodeValue } from "jsonc-parser";
import { expect, test } from "vitest";
import { set, swap, treeOf } from "./json";

const SOURCE = `// top
{
  "list": [ // after the bracket
    { "a": 1 }, // beside one
    /* before two */ { "a": 2, "b": "x" } // last, with no comma
  ],
  "inline": [1, /* between */ 2,],
  "empty": {
    // only a comment
  },
  "bare": {}
}`;
const COMMENTS = SOURCE.match(/\/\/.*|\/\*.*?\*\//g);

const read = (text) => JSON.parse(JSON.stringify(getNodeValue(treeOf(text))));

test.each(["\n", "\r\n"])("random edits give the right value and keep every comment (%j)", (newline) => {
  let seed = 7;
  const below = (limit) => {
    seed = (seed * 48271) % 2147483647;
    return seed % limit;
  };
  for (let round = 0; round < 60; round++) {
    let text = SOURCE.replaceAll("\n", newline);
    const model = read(text);
    for (let step = 0; step < 12; step++) {
      const name = Object.keys(model)[below(4)];
      const container = model[name];
      const isList = Array.isArray(container);
      const keys = Object.keys(container).map((key) => (isList ? Number(key) : key));
      const [key, other] = [keys[below(keys.length)], keys[below(keys.length)]];
      const value = [3, 'a "quoted" // word', { deep: [true] }, { long: "x".repeat(100) }][below(4)];
      const action = key === undefined ? 0 : below(4);
      if (action < 2) {
        const at = action === 1 ? key : isList ? keys.length : `key${step}`;
        text = set(text, [name, at], value);
        container[at] = value;
      } else if (action === 2) {
        text = set(text, [name, key], undefined);
        if (isList) container.splice(Number(key), 1);
        else delete container[key];
      } else if (key !== other) {
        text = swap(text, [name, key], [name, other]);
        if (isList) [container[key], container[other]] = [container[other], container[key]];
      }
      expect(read(text), text).toEqual(model);
    }
    for (const comment of COMMENTS) expect(text).toContain(comment);
  }
});

test("a missing parent is made, and adding then removing leaves the text as it was", () => {
  const text = '{\n  "name": "Jump",\n  "piece": { "id": 1 }\n}';
  expect(read(set(text, ["content", 0, "type"], "TEXT")).content).toEqual([{ type: "TEXT" }]);
  for (const path of [["once"], ["piece", "sets"]]) expect(set(set(text, path, true), path, undefined)).toBe(text);
});
