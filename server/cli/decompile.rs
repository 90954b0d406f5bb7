//! `prose decompile`

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, ensure};
use prose_lang::{Checked, Flat, Registry, Script, apply_text, compile, decode, decompile};

use super::input::{self, BlocksArgs};
use super::{output, report};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A .prose file
    file: PathBuf,
    /// Change the .json beside the file, or make it. Its uids, disabled sentences and loose blocks stay
    #[arg(long, env = "PROSE_WRITE")]
    write: bool,
    #[command(flatten)]
    blocks: BlocksArgs,
}

pub(super) fn run(Args { file, write, blocks }: Args) -> anyhow::Result<ExitCode> {
    let (path, registry) = (input::shown(&file), blocks.registry(&file)?);
    ensure!(!input::is_json(&path), "{path} is already blocks; `prose compile` turns it into Prose");
    let json = file.with_extension("json");
    let old = (write && json.exists()).then(|| read_script(&json)).transpose()?;
    let script = Checked::read(&path, &input::read(&file)?, |text| {
        let Some(old) = old else { return decompile(text, &registry) };
        let mut flat = Flat::default();
        flat.apply(Flat::first_edits(&old));
        flat.apply(apply_text(&flat.read(), text, &flat, &registry, rand::random())?);
        Ok(flat.read())
    });
    match script {
        Err(refused) => return Ok(report::show(&[refused])),
        Ok(script) if write => save(&script, &registry, &json, &file)?,
        Ok(script) => report::output(&script.to_json())?,
    }
    Ok(ExitCode::SUCCESS)
}

fn read_script(path: &Path) -> anyhow::Result<Script> {
    let (name, bytes) = (input::shown(path), input::read(path)?);
    let text = decode(&bytes).with_context(|| name.clone())?;
    let script = Script::parse(&text).with_context(|| name.clone())?;
    ensure!(
        input::is_plain_json(&text),
        "{name} has comments or trailing commas, which writing it would lose"
    );
    Ok(script)
}

/// The text becomes what the blocks compile to, so that the two agree.
fn save(script: &Script, registry: &Registry, json: &Path, prose: &Path) -> anyhow::Result<()> {
    output::write(json, script.to_json().as_bytes())?;
    eprintln!("Wrote {}.", input::shown(json));
    let compiled = compile(script, registry, None);
    if compiled.has_errors() {
        eprintln!("warning: it has errors; `prose check` lists them");
        return Ok(());
    }
    output::write(prose, compiled.prose.as_bytes())
}
