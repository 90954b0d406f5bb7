import { expect, test } from "vitest";
import { diffLines, nearChanges, remarksOnBlocks } from "./text";

test("a removed line keeps its old number, and the end of a line is no difference", () => {
  expect(diffLines("a\r\nb\r\nc\r\n", "new\na\nc")).toEqual([
    { text: "new", way: "added", number: 1 },
    { text: "a", number: 2 },
    { text: "b", way: "removed", number: 2 },
    { text: "c", number: 3 },
  ]);
  expect(diffLines("", "")).toEqual([]);
});

test("lines far from a change are left out, one gap for each run", () => {
  const before = Array.from({ length: 20 }, (_, at) => `line ${at + 1}\n`).join("");
  const shown = nearChanges(diffLines(before, before.replace("line 10\n", "")));
  expect(shown.map((line) => line?.text.slice(5))).toEqual([undefined, ..."7 8 9 10 11 12 13".split(" "), undefined]);
});

test("a category's blocks are compared by what they say, whatever the comments and spaces", () => {
  const before = '{"blocks": {"a": {"name": "Stay"}, "b": {"name": "Glow"}, "c": {}}}';
  const after = '{"blocks": { /* Kept. */ "a": { "name": "Stay" }, "b": {"name": "Shine"}, "d": {"name": "Fly"},}}';
  expect(remarksOnBlocks(before, after).map(({ text }) => text)).toEqual([
    "The block “Shine” was changed.",
    "The block “c” was removed.",
    "The block “Fly” was added.",
  ]);
  expect(remarksOnBlocks("", before)).toHaveLength(3);
});
