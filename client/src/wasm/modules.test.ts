import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";

const ROOT = join(import.meta.dirname, "../../..");
const STAMP = "client/wasm/stamp.json";
const FILES = Object.keys(JSON.parse(fs.readFileSync(join(ROOT, STAMP), "utf8")).files);

function checkout(): string {
  const root = fs.mkdtempSync(join(tmpdir(), "prose-modules-"));
  onTestFinished(() => fs.rmSync(root, { recursive: true }));
  for (const file of [STAMP, "Cargo.lock", ...FILES]) fs.cpSync(join(ROOT, file), join(root, file));
  return root;
}

function edit(root: string, file: string, from: string | RegExp, to: string): void {
  const text = fs.readFileSync(join(root, file), "latin1");
  expect(text.replace(from, to)).not.toBe(text);
  fs.writeFileSync(join(root, file), text.replace(from, to), "latin1");
}

const check = (root: string) => spawnSync("node", [join(root, "web/modules.mjs"), "check"], { encoding: "utf8" });
const refusal = (file: string) => ({ status: 1, stderr: expect.stringContaining(file) });

test.each([
  ["a source", "lang/src/lib.rs", /$/, "\n"],
  ["a source of one module alone", "web/src/player.rs", /$/, "\n"],
  ["a crate's manifest", "stage/Cargo.toml", /libm = .*/, 'libm = "0.1"'],
  ["a feature of a workspace dependency", "Cargo.toml", ', "float_roundtrip"', ""],
  ["the release profile", "Cargo.toml", "[profile.release]", "$&\noverflow-checks = true"],
  ["a patch", "Cargo.toml", /$/, '\n[patch.crates-io]\nlibm.path = "libm"'],
  ["a library's version", "Cargo.lock", /(name = "libm"\nversion = ".*)"/, '$10"'],
  ["the way of building", "web/config.toml", /$/, "\n"],
  ["a module", "client/wasm/player.wasm", /$/, "\0"],
  ["the stamp, as a conflict makes", STAMP, /^/, "<<<<<<<"],
])("the modules are stale after a change to %s", (_, file, from, to) => {
  const root = checkout();
  edit(root, file, from, to);
  expect(check(root)).toMatchObject(refusal(file));
});

test.each(["lang/src/lib.rs", "client/wasm/editor.wasm", STAMP])("they are stale without %s", (file) => {
  const root = checkout();
  fs.rmSync(join(root, file));
  expect(check(root)).toMatchObject(refusal(file));
});

test("the server's libraries, stray files and Windows line endings leave them current", () => {
  const root = checkout();
  edit(root, "Cargo.toml", "\n[dependencies]\n", '$&left-pad = "1"\n');
  edit(root, "Cargo.lock", /(name = "axum"\nversion = ").*"/, '$19.0.0"');
  fs.writeFileSync(join(root, "lang/src/lib copy.rs"), "");
  for (const file of ["Cargo.toml", "Cargo.lock", "lang/src/lib.rs", "web/modules.mjs"])
    edit(root, file, /\n/g, "\r\n");
  expect(check(root)).toMatchObject({ status: 0, stderr: "" });
});

test.each(FILES.filter((file) => file.endsWith(".wasm")))("%s holds no path of the computer that built it", (file) => {
  const sources = fs.readFileSync(join(ROOT, file), "latin1").match(/[\w./\\:+-]{1,200}?\.rs/g) ?? [];
  expect(sources.length).toBeGreaterThan(10);
  expect(sources.filter((path) => /^\/(?!rustc?\/)|\\|registry\/src|crates\.io|rustlib/.test(path))).toEqual([]);
});
