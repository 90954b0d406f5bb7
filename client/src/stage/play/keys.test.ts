import { expect, test } from "vitest";
import { keyOf } from "./keys";

test.each([
  ["AZERTY", ",", "KeyM", undefined],
  ["AZERTY with Shift", "?", "KeyM", undefined],
  ["AZERTY", "m", "Semicolon", "m"],
  ["AZERTY", "z", "KeyW", "z"],
  ["AZERTY", "é", "Digit2", "2"],
  ["QWERTY with Shift", "!", "Digit1", "1"],
  ["QWERTY with Shift", "W", "KeyW", "w"],
  ["Dvorak", ",", "KeyW", undefined],
  ["BÉPO", "é", "KeyW", undefined],
  ["Russian", "ц", "KeyW", "w"],
  ["Russian", "б", "Comma", undefined],
  ["Greek", "α", "KeyA", "a"],
  ["Hebrew", "'", "KeyW", "w"],
  ["Hindi", "े", "KeyS", "s"],
  ["Korean", "Process", "KeyD", "d"],
])("on %s, %s at %s is %s", (_, key, code, name) => {
  expect(keyOf({ key, code })).toBe(name);
});
