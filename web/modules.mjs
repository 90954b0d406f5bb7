// The WebAssembly modules are kept in the repository, since a newcomer may have no way to build them.
//
//   node web/modules.mjs check   fails unless they were built from the sources that are here
//   node web/modules.mjs build   builds them, to the same bytes on any x86-64 Linux

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, realpathSync, statSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join, relative } from "node:path";
import { fileURLToPath } from "node:url";

const RUST = "1.96.0";
const TARGET = "wasm32-unknown-unknown";
const MODULES = ["editor", "player"];
/** Has a digest of each file that went into the modules and of the modules themselves, and lists their libraries. */
const STAMP = "client/wasm/stamp.json";
/** What shapes the modules, besides the files that the compiler reads. */
const SETTINGS = [
  ...["Cargo.toml", "web/config.toml", "web/modules.mjs"],
  ...["lang", "runtime", "stage", "web"].map((crate) => `${crate}/Cargo.toml`),
];
/** As much as a game's thread has on the server. */
const STACK_BYTES = 8 << 20;

process.chdir(join(dirname(fileURLToPath(import.meta.url)), ".."));

const pathOf = (module) => `client/wasm/${module}.wasm`;

/** An editor on Windows may change line endings, which the compiler does not see. */
const textOf = (file) => readFileSync(file, "utf8").replaceAll("\r\n", "\n");

/** Whether a table of the workspace's manifest reaches the modules. The rest is the server's. */
const isShared = (table) => /^\[(workspace\.|profile\.release|patch)/.test(table);

function digest(file) {
  let content = /\.(rs|toml|mjs)$/.test(file) ? textOf(file) : readFileSync(file);
  if (file === "Cargo.toml")
    content = content
      .split(/^(?=\[)/m)
      .filter(isShared)
      .join("");
  return createHash("sha256").update(content).digest("hex").slice(0, 32);
}

function check() {
  const stale = (why) => new Error(`The modules in client/wasm are stale: ${why}. Build them with: npm run wasm`);
  let changed, moved;
  try {
    const { files, libraries } = JSON.parse(textOf(STAMP));
    const lock = textOf("Cargo.lock").replaceAll('"\nversion = "', " ");
    changed = Object.keys(files).find((file) => !existsSync(file) || digest(file) !== files[file]);
    moved = libraries.find((library) => !lock.includes(`name = "${library}"`));
  } catch (error) {
    throw stale(`${STAMP} cannot be compared with the sources (${error.message})`);
  }
  if (changed) throw stale(`${changed} is not as it was when they were built`);
  if (moved) throw stale(`Cargo.lock no longer has ${moved}`);
}

/** Someone's own settings for cargo would change the bytes. */
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(CARGO_(PROFILE_|INCREMENTAL)|RUSTC)/.test(name)),
);
const run = (program, ...words) =>
  execFileSync(program, words, { env, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"], maxBuffer: 1 << 28 });

/** Installs the pinned Rust if need be, and gives its folder. */
function toolchain() {
  if (env.PROSE_WASM_RUST) return env.PROSE_WASM_RUST;
  try {
    run("rustup", "toolchain", "install", RUST, "--profile", "minimal", "--target", TARGET, "--no-self-update");
    return run("rustup", "run", RUST, "rustc", "--print", "sysroot").trim();
  } catch {
    throw new Error(`This needs Rust ${RUST} for ${TARGET}, which rustup did not install. conda-forge has it too:
  micromamba create -p DIR -c conda-forge rust=${RUST} rust-std-${TARGET}=${RUST}
  PROSE_WASM_RUST=DIR npm run wasm`);
  }
}

/** The files that the compiler read, from the Makefile rule that cargo leaves beside what it builds. */
function inputsOf(rule) {
  const [, ...paths] = readFileSync(rule, "utf8").match(/(\\ |\S)+/g);
  return paths.map((path) => relative(".", path.replaceAll("\\ ", " ")).replaceAll("\\", "/"));
}

function build() {
  const started = Date.now();
  const folder = realpathSync(toolchain());
  const path = Object.keys(env).find((name) => name.toUpperCase() === "PATH");
  env[path] = join(folder, "bin") + delimiter + env[path];
  const [, commit, release] = /commit-hash: (\w+).*release: (\S+)/s.exec(run("rustc", "-vV"));
  if (release !== RUST) throw new Error(`${folder} has Rust ${release}, and not ${RUST}.`);

  const chosen = ["--locked", "-p", "prose-web", "--target", TARGET];
  const tree = run("cargo", "tree", ...chosen, "--edges", "normal,build", "--prefix", "none");
  const libraries = [...new Set([...tree.matchAll(/^(\S+) v(\S+)/gm)].map(([, name, at]) => `${name} ${at}`))].sort();
  // A panic's message has the path of its file, which must not be this computer's.
  const { packages, target_directory } = JSON.parse(run("cargo", "metadata", "--locked", "--format-version", "1"));
  const downloads = dirname(dirname(packages.find(({ name }) => name === "serde").manifest_path));
  env.CARGO_ENCODED_RUSTFLAGS = [
    "-Ctarget-feature=+simd128",
    `-Clink-arg=-zstack-size=${STACK_BYTES}`,
    `--remap-path-prefix=${downloads}=`,
    `--remap-path-prefix=${join(folder, "lib/rustlib/src/rust")}=/rustc/${commit}`,
  ].join("\x1f");

  const out = join(target_directory, "modules");
  const built = join(out, TARGET, "wasm/prose_web");
  const options = ["--config", "web/config.toml", "--profile", "wasm", "--target-dir", out, "--no-default-features"];
  const sources = new Set(SETTINGS);
  for (const module of MODULES) {
    run("cargo", "build", ...chosen, ...options, "--features", module);
    writeFileSync(pathOf(module), readFileSync(`${built}.wasm`));
    for (const file of inputsOf(`${built}.d`)) sources.add(file);
  }
  const edited = [...sources].find((file) => statSync(file).mtimeMs > started);
  if (edited) throw new Error(`${edited} changed while the modules were being built. Build them again.`);

  const files = Object.fromEntries([...sources, ...MODULES.map(pathOf)].sort().map((file) => [file, digest(file)]));
  writeFileSync(STAMP, `${JSON.stringify({ files, libraries }, null, 2)}\n`);
}

try {
  ({ build, check })[process.argv[2]]();
} catch (error) {
  console.error(error.message);
  process.exit(1);
}
