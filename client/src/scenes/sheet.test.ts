import { expect, test } from "vitest";
import { type Data, fromStored, type Table, toStored } from "./data";
import { readPasted } from "./pasted";
import { dataOf, guessShape, overlay, type Shape, sheetOf } from "./sheet";

function paste(text: string, shape?: Shape): Data {
  const cells = overlay([], 0, 0, readPasted(text));
  return dataOf({ shape: shape ?? guessShape(cells), cells });
}

test.each<[string, Data]>([
  ["a\r\n\r\n2\r\nTRUE\r\n", ["a", 2, true]],
  ["a\tb\t3\n", ["a", "b", 3]],
  [
    "foe\thp\r\nbat\t2\r\n\t\r\nrat\t\r\n",
    [
      { foe: "bat", hp: 2 },
      { foe: "rat", hp: 0 },
    ],
  ],
  [
    "1\t\t1\r\t\t\r1\r",
    [
      [1, 0, 1],
      [0, 0, 0],
      [1, 0, 0],
    ],
  ],
  ['"two\r\nlines"\n"a\tb"\n"""Hi"""\n5" nail\na, b', ["two\nlines", "a\tb", '"Hi"', '5" nail', "a, b"]],
  ['"Run," she said\nnext', ['"Run," she said', "next"]],
  ["\r\n", []],
])("the paste %j", (text, data) => {
  expect(paste(text)).toEqual(data);
});

test.each<[string, Shape, string]>([
  ["a\ta\n1\t2", "records", "Two columns are called “a”"],
  ["a\t\n1\t2", "records", "Column 2 needs a name"],
  ["a\tb", "records", "Add a row"],
  ["a\t1\na\t2", "table", "Two keys are called “a”"],
  ["a\t1\n\t2", "table", "Row 2 needs a key"],
  ["a\t1\t2", "table", "two columns"],
  ["1\n".repeat(40_000), "list", "64 KB"],
])("cells that would lose something are refused: %#", (text, shape, words) => {
  expect(() => paste(text, shape)).toThrow(words);
});

test.each<[Data[] | Table, Shape]>([
  [[], "list"],
  [{}, "table"],
  [["007", "", " a", "true", "[1]", '"', "a\nb", 1e21, -0.5, false, [1, { a: [] }]], "list"],
  [JSON.parse('{"1": 2, "": "", " a": {}, "__proto__": 1, "TRUE": 1, "[1]": 2}'), "table"],
  [
    [
      { a: 1, b: "" },
      { a: [2], b: 0 },
    ],
    "records",
  ],
  [[{ a: 1 }, { b: 2 }], "list"],
  [
    [
      [1, ""],
      ["", ""],
    ],
    "grid",
  ],
  [[[1], [1, 2]], "list"],
  [[[1], { 0: 1 }], "list"],
  [[[], []], "list"],
])("opening and saving %j changes nothing", (data, shape) => {
  expect(sheetOf(data).shape).toBe(shape);
  expect(JSON.stringify(fromStored(toStored(dataOf(sheetOf(data)))))).toBe(JSON.stringify(data));
});

test("only what the server can read is stored", () => {
  const nested = (depth: number): Data => JSON.parse("[".repeat(depth) + "]".repeat(depth));
  expect(fromStored(toStored(nested(32)))).toEqual(nested(32));
  expect(() => toStored(nested(33))).toThrow("32 levels");
  expect(() => toStored(["é".repeat(33_000)])).toThrow("64 KB");
  expect(fromStored(toStored("\uFDD0[1]"))).toBe("\uFDD0[1]");
});
