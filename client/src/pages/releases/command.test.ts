import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { quote } from "./command";

test("a POSIX shell reads a quoted word back as it was", () => {
  const words = ["it's", "''", "$HOME `id` $(id)", 'a "b" \\ ; & | > * ~ !', "two\nlines", "é ’"];
  const printed = execFileSync("sh", ["-c", `printf '%s\\0' ${words.map((word) => quote(word, "posix")).join(" ")}`]);
  expect(String(printed).split("\0").slice(0, -1)).toEqual(words);
});

test("for PowerShell, every kind of single quote is doubled", () => {
  expect(quote("it's ‘$x’", "powershell")).toBe("'it''s ‘‘$x’’'");
});
