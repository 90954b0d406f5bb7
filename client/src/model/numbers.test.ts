import { expect, test } from "vitest";
import { readTyped } from "./numbers";

test.each([
  ["0,5", "NUMBER", ".", 0.5],
  ["0,500", "NUMBER", ".", 0.5],
  ["1,500", "NUMBER", ",", 1.5],
  ["1,500", "NUMBER", ".", "1,500"],
  ["1.000", "NUMBER", ",", "1.000"],
  ["-10.000", "ANY", ",", "-10.000"],
  ["0.125", "NUMBER", ",", 0.125],
  ["1.125", "NUMBER", ".", 1.125],
  ["1,000", "ANY", ".", "1,000"],
  ["1.234,5", "NUMBER", ",", 1234.5],
  ["1,234.5", "ANY", ",", 1234.5],
  ["-1,000,000", "ANY", ".", -1000000],
  ["1.000.000", "ANY", ",", 1000000],
  ["1\u202f000,25", "ANY", ",", 1000.25],
  ["1,000,5", "ANY", ".", "1,000,5"],
  ["1,000 000", "ANY", ".", "1,000 000"],
  ["", "ANY", ".", ""],
  [" -.5 ", "NUMBER", ",", -0.5],
  ["1e999", "NUMBER", ".", "1e999"],
  ["0x10", "ANY", ".", "0x10"],
  ["", "NUMBER", ".", undefined],
  ["7", "ANY", ".", 7],
  ["true", "ANY", ".", true],
  ["7", "STRING", ".", "7"],
])("typing %j in a %s slot, where the decimal mark is %j, stores %j", (text, type, mark, stored) => {
  expect(readTyped(text, type, mark)).toBe(stored);
});
