//! Builds the client in `OUT_DIR`, so that a build never writes into the source tree.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

/// The page of the manual that the client shows as its guide.
const GUIDE: &str = "docs/first-game.md";

fn main() -> io::Result<()> {
    // `sqlx::migrate!` and the embedded resources do not notice added files by themselves.
    for input in ["client", GUIDE, "package.json", "package-lock.json", "migrations", "res"] {
        println!("cargo::rerun-if-changed={input}");
    }
    check_modules()?;
    let work = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));

    if work.join("client").exists() {
        fs::remove_dir_all(work.join("client"))?;
    }
    copy_folder(Path::new("client"), &work.join("client"))?;
    fs::create_dir_all(work.join("docs"))?;
    fs::copy(GUIDE, work.join(GUIDE))?;
    fs::copy("package.json", work.join("package.json"))?;

    let lock = fs::read("package-lock.json")?;
    let installed = work.join("node_modules/.installed-lock.json");
    if !fs::read(&installed).is_ok_and(|previous| previous == lock) {
        fs::write(work.join("package-lock.json"), &lock)?;
        npm(&work, &["ci", "--omit=dev", "--no-audit", "--no-fund"]);
        fs::write(installed, lock)?;
    }
    // The check that `npm run build` starts with needs the sources, and has been made above.
    npm(&work, &["run", "build", "--ignore-scripts"]);
    Ok(())
}

/// Refuses stale WebAssembly modules. A packaged crate has no sources to compare them with, so it is checked as it is made,
/// and depends on exactly the versions that they were built from.
fn check_modules() -> io::Result<()> {
    let here = env::current_dir()?;
    // `cargo package` tries the crate in `target/package/NAME`.
    let is_being_packaged = here.parent().is_some_and(|folder| folder.ends_with("target/package"));
    let workspace = here.ancestors().nth(if is_being_packaged { 3 } else { 0 }).unwrap_or(&here);
    if !workspace.join("web").exists() {
        return Ok(());
    }
    let libraries = ["lang", "runtime", "stage"].map(Path::new);
    let sources = libraries.iter().flat_map(|library| [library.join("src"), library.join("Cargo.toml")]);
    for input in sources.chain(["Cargo.lock", "Cargo.toml", "web"].map(PathBuf::from)) {
        println!("cargo::rerun-if-changed={}", workspace.join(input).display());
    }
    npm(workspace, &["run", "--silent", "prebuild"]);
    Ok(())
}

fn copy_folder(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let name = entry.file_name();
        if !entry.file_type()?.is_dir() {
            fs::copy(entry.path(), to.join(name))?;
        } else if name != "dist" && name != "node_modules" {
            copy_folder(&entry.path(), &to.join(name))?;
        }
    }
    Ok(())
}

fn npm(folder: &Path, arguments: &[&str]) {
    let status = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" })
        .args(arguments)
        .current_dir(folder)
        .stdout(io::stderr())
        .status()
        .expect("building Prose Studio needs Node.js 20.19 or newer, with npm on the PATH");
    assert!(status.success(), "`npm {}` failed", arguments.join(" "));
}
