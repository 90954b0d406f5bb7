// The WebAssembly modules are kept in the repository, since a newcomer may have no way to build them.
//
//   node web/modules.mjs check   fails unless they were built from the sources that are here
//   node web/modules.mjs build   builds them, to the same bytes on any computer

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const RUST = "1.96.0";
const TARGET = "wasm32-unknown-unknown";
const MODULES = ["editor", "player"];
const OWN_CRATES = ["lang", "runtime", "stage", "web"];
const STAMP = "client/wasm/stamp.json";
/** As much as a game's thread has on the server. */
const STACK_BYTES = 8 << 20;

process.chdir(join(dirname(fileURLToPath(import.meta.url)), ".."));

const pathOf = (module) => `client/wasm/${module}.wasm`;

function digest(files) {
  const hash = createHash("sha256");
  for (const file of files) hash.update(`${file}\0`).update(readFileSync(file)).update("\0");
  return hash.digest("hex");
}

function digestOfSources() {
  const rust = (crate) =>
    readdirSync(`${crate}/src`, { recursive: true })
      .filter((file) => file.endsWith(".rs"))
      .map((file) => `${crate}/src/${file.replaceAll("\\", "/")}`);
  const files = OWN_CRATES.flatMap((crate) => [`${crate}/Cargo.toml`, ...rust(crate)]);
  return digest([...files, "web/config.toml", "web/modules.mjs"].sort());
}

/** Why they are stale, if they are. */
function staleness() {
  if (![STAMP, ...MODULES.map(pathOf)].every(existsSync)) return "they are missing";
  const stamp = JSON.parse(readFileSync(STAMP, "utf8"));
  const lock = readFileSync("Cargo.lock", "utf8");
  const moved = Object.entries(stamp.crates).find(
    ([name, version]) => !lock.includes(`name = "${name}"\nversion = "${version}"`),
  );
  if (moved) return `Cargo.lock no longer has ${moved.join(" ")}`;
  if (stamp.sources !== digestOfSources()) return `one of ${OWN_CRATES.join(", ")} has changed`;
  if (stamp.modules !== digest(MODULES.map(pathOf))) return "they are not the files that were built";
}

function check() {
  const why = staleness();
  if (!why) return;
  console.error(`The modules in client/wasm are stale: ${why}. Build them with: npm run wasm`);
  process.exit(1);
}

/** Installs the pinned Rust if need be, and gives its folder. */
function toolchain() {
  const run = (program, ...words) =>
    execFileSync(program, words, { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] }).trim();
  if (process.env.PROSE_WASM_RUST) return process.env.PROSE_WASM_RUST;
  try {
    run("rustup", "toolchain", "install", RUST, "--profile", "minimal", "--target", TARGET, "--no-self-update");
    return run("rustup", "run", RUST, "rustc", "--print", "sysroot");
  } catch {
    console.error(`This needs Rust ${RUST} for ${TARGET}, which rustup did not install. conda-forge has it too:
  micromamba create -p DIR -c conda-forge rust=${RUST} rust-std-${TARGET}=${RUST}
  PROSE_WASM_RUST=DIR npm run wasm`);
    process.exit(1);
  }
}

function build() {
  const folder = realpathSync(toolchain());
  const env = { ...process.env, PATH: join(folder, "bin") + delimiter + process.env.PATH };
  const run = (program, ...words) =>
    execFileSync(program, words, { env, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"], maxBuffer: 1 << 28 });
  const [, commit, release] = /commit-hash: (\w+).*release: (\S+)/s.exec(run("rustc", "-vV"));
  if (release !== RUST) throw new Error(`${folder} has Rust ${release}, and not ${RUST}.`);

  const chosen = ["--locked", "-p", "prose-web", "--target", TARGET];
  const tree = run("cargo", "tree", ...chosen, "--edges", "normal", "--prefix", "none");
  const crates = Object.fromEntries([...tree.matchAll(/^(\S+) v(\S+)/gm)].map((found) => found.slice(1)).sort());
  // A panic's message has the path of its file, which must not be this computer's.
  const { packages, target_directory } = JSON.parse(run("cargo", "metadata", "--locked", "--format-version", "1"));
  const libraries = dirname(dirname(packages.find(({ name }) => name === "serde").manifest_path));
  env.CARGO_ENCODED_RUSTFLAGS = [
    "-Ctarget-feature=+simd128",
    `-Clink-arg=-zstack-size=${STACK_BYTES}`,
    `--remap-path-prefix=${libraries}=`,
    `--remap-path-prefix=${join(folder, "lib/rustlib/src/rust")}=/rustc/${commit}`,
  ].join("\x1f");

  const [sources, out] = [digestOfSources(), join(target_directory, "modules")];
  const settings = ["--config", "web/config.toml", "--profile", "wasm", "--target-dir", out, "--no-default-features"];
  for (const module of MODULES) {
    run("cargo", "build", ...chosen, ...settings, "--features", module);
    writeFileSync(pathOf(module), readFileSync(join(out, TARGET, "wasm/prose_web.wasm")));
  }
  writeFileSync(STAMP, `${JSON.stringify({ sources, modules: digest(MODULES.map(pathOf)), crates }, null, 2)}\n`);
}

({ build, check })[process.argv[2]]();
