//! `prose push`

use std::path::PathBuf;
use std::process::ExitCode;

use prose_lang::{Files, is_project_file};
use serde::Deserialize;

use super::input;
use super::progress::files_bar;
use super::remote::{self, Disk, OverwriteArgs, Refusal, RemoteArgs};
use crate::folders::{Imported, Link, archive, base_after_push};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A project folder
    folder: PathBuf,
    #[command(flatten)]
    remote: RemoteArgs,
    #[command(flatten)]
    overwrite: OverwriteArgs,
    /// Create a new project on the server, and print its id
    #[arg(long, env = "PROSE_NEW", conflicts_with = "dry_run")]
    new: bool,
    /// Only list what would change
    #[arg(long, env = "PROSE_DRY_RUN")]
    dry_run: bool,
}

#[derive(Deserialize)]
struct Created {
    id: String,
}

const ADVICE: &str =
    "To keep the folder's versions, push with --force. To take the server's, pull with --force.";

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let disk = Disk(args.folder);
    let mut link = disk.link()?;
    let client = args.remote.client(link.as_ref());
    let project = (!args.new).then(|| args.remote.project(link.as_ref()));
    let mut files = input::read_folder(&disk.0, is_project_file)?;
    disk.check_inside(&files)?;
    let local = input::parse_project(&disk.0, &files)?;
    if let Some(project) = &project {
        remote::check_base(&client, project, link.as_mut())?;
    }
    let base = Some(base_after_push(&local, link.as_ref().and_then(|link| link.base.as_ref()))?);
    input::warn_of_orphans(&files);
    files.extend(link.iter().flat_map(Link::to_files));
    let zip = pack(&files)?;

    let (project, stamp) = match project {
        None => {
            let folder = std::fs::canonicalize(&disk.0)?;
            let name = local.name.unwrap_or(folder.file_name().unwrap_or_default().to_string_lossy().into());
            let Created { id } = client.upload("/projects/import", &[("name", &name)], &zip)?;
            println!("{id}");
            eprintln!("Created {}/projects/{id}", client.server);
            (id, None)
        }
        Some(project) => {
            let overwrite = serde_json::to_value(args.overwrite.get())?;
            let query = [
                ("overwrite", overwrite.as_str().unwrap_or_default()),
                ("preview", &args.dry_run.to_string()),
            ];
            let imported: Imported =
                client.upload(&format!("/projects/{project}/folder"), &query, &zip).map_err(explain)?;
            remote::show(&imported.changes, if args.dry_run { "Would push" } else { "Pushed" })?;
            if args.dry_run {
                return Ok(ExitCode::SUCCESS);
            }
            if imported.broken_scripts > 0 {
                eprintln!(
                    "warning: the project has errors, so games keep its last good state; `prose check` lists them"
                );
            }
            (project, imported.stamp)
        }
    };
    disk.remember(Link { base, stamp, ..client.link(project) })?;
    Ok(ExitCode::SUCCESS)
}

fn pack(files: &Files) -> anyhow::Result<Vec<u8>> {
    let bar = files_bar("Packing", files.len());
    archive::pack(files, || bar.inc(1))
}

fn explain(error: anyhow::Error) -> anyhow::Error {
    match error.downcast_ref::<Refusal>().filter(|refusal| !refusal.conflicts.is_empty()) {
        Some(refusal) => remote::conflicts(&refusal.detail, &refusal.conflicts, ADVICE),
        None => error,
    }
}
