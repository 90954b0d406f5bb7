//! `prose export`

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, bail};
use prose_lang::layout::Upload;
use prose_lang::{Bundle, Project, is_project_file};
use prose_stage::run::{Playable, UploadEntry};

use super::progress::spinner;
use super::{block_on, build, input, output, report};
use crate::export::{Format, GameFile};
use crate::platform::http::page::Pages;
use crate::platform::ids::hash;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A project folder
    folder: PathBuf,
    /// The file to write or replace: a page (.html), or a zip for itch.io (.zip)
    #[arg(short, long, env = "PROSE_OUTPUT", value_name = "FILE")]
    output: PathBuf,
}

pub(super) fn run(Args { folder, output }: Args) -> anyhow::Result<ExitCode> {
    let format = format_of(&output);
    let files = input::read_folder(&folder, is_project_file)?;
    let project = input::parse_project(&folder, &files)?;
    input::warn_of_orphans(&files);
    let is_sound = report::show(&build::errors(&folder, &files)) == ExitCode::SUCCESS;
    let Some(bundle) = Bundle::write(&project).filter(|_| is_sound) else {
        bail!("the project has errors, so no game was written");
    };
    drop(files);
    block_on(async {
        let _exporting = spinner("Exporting");
        output::write(&output, &game_file(project, &bundle, format).await?)
    })
}

fn format_of(output: &Path) -> Format {
    let shown = output.display();
    if output.is_dir() || shown.to_string().ends_with(std::path::is_separator) {
        report::wrong_usage(&format!("{shown} is a folder; name a file, such as game.html or game.zip"));
    }
    match output.extension().map(|it| it.to_string_lossy().to_lowercase()).as_deref() {
        Some("html" | "htm") => Format::Html,
        Some("zip") => Format::Zip,
        _ => report::wrong_usage(&format!("{shown} must end in .html for a page, or in .zip for itch.io")),
    }
}

async fn game_file(project: Project, bundle: &str, format: Format) -> anyhow::Result<Vec<u8>> {
    let Project { name, data, mut uploads, .. } = project;
    uploads.retain(|(shelf, id), _| data.name_of(shelf.list().0, id).is_some());
    let entries = uploads.iter().map(|((shelf, id), upload)| UploadEntry {
        shelf: *shelf,
        id: id.clone(),
        tag: hash(&upload.bytes),
    });
    let playable = Playable::of_bundle(Bundle::parse(bundle.as_bytes())?, entries.collect());
    let playable = serde_json::to_vec(&playable.context("a new bundle has its scenes")?)?;
    let (player, title) = (Pages::default().player().await?, name.unwrap_or_default());
    let mut file = GameFile::begin(Vec::new(), format, &player, &title, &playable).await?;
    for ((shelf, id), upload) in uploads {
        let found = Upload::FORMATS.iter().find(|(extension, _)| *extension == upload.extension);
        let (_, media_type) = found.context("an upload has a known extension")?;
        file.add(&upload.path(shelf, &id), shelf, media_type, upload.bytes).await?;
    }
    Ok(file.finish().await?)
}
