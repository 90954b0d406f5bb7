//! Reads a snapshot as one value.

use anyhow::Context;
use prose_lang::layout::Upload;
use prose_lang::{BlockScript, Project, Script, Source, Written};

use crate::build::Build;
use crate::platform::budget::{self, cost};
use crate::platform::error::Result;
use crate::platform::ids::ScriptId;
use crate::platform::{blobs, blocking};
use crate::versions::{File, Item, Snapshot, parse_host};

pub(super) fn cost_of_reading(snapshot: &Snapshot) -> usize {
    let uploads = snapshot.catalog.uploads().map(|(_, _, file)| file.bytes as usize).sum();
    snapshot.cost_of_sources() + cost::of_copies(uploads)
}

/// All that its folder holds.
pub(super) async fn read(snapshot: &Snapshot, build: &Build) -> Result<Project> {
    budget::need(cost_of_reading(snapshot)).await?;
    let mut project = read_sources(snapshot).await?;
    for (script, (id, _)) in project.scripts.iter_mut().zip(snapshot.catalog.scripts()) {
        script.prose = prose(snapshot, Some(build), id, &script.script).await?;
    }
    for (kind, id, file) in snapshot.catalog.uploads() {
        let upload = stored_upload(file, blobs::read(snapshot.store(), file.tag()).await?)?;
        project.uploads.insert((kind, id.to_owned()), upload);
    }
    Ok(project)
}

/// A script's last good `.prose` in `build`, or without that, what it compiles to.
pub(super) async fn prose(
    snapshot: &Snapshot,
    build: Option<&Build>,
    id: &ScriptId,
    tree: &Script,
) -> Result<Option<String>> {
    if let Some(build) = build {
        return build.last_good(&Item::Script(id.clone())).map(|part| Ok(part.script()?.prose)).transpose();
    }
    let inputs = snapshot.inputs().await?;
    inputs.need_for(tree).await?;
    let (compiled, _) = blocking(|| inputs.compile(Source::Blocks(tree)));
    Ok((!compiled.has_errors()).then_some(compiled.prose))
}

/// It is not judged again: what was once accepted can always be taken out.
pub(super) fn stored_upload(file: &File, bytes: Vec<u8>) -> Result<Upload> {
    let (extension, _) = file.upload_format().context("a stored upload has no known extension")?;
    Ok(Upload { extension, bytes })
}

/// Without the uploads and the compiled text.
pub async fn read_sources(snapshot: &Snapshot) -> Result<Project> {
    snapshot.gather_sources().await?;
    let mut project = outline(snapshot).await?;
    for (script, (id, _)) in project.scripts.iter_mut().zip(snapshot.catalog.scripts()) {
        script.script = Script::clone(&*snapshot.tree(id).await?);
    }
    for (_, file) in snapshot.catalog.texts() {
        project.texts.insert(file.name.clone(), snapshot.text(file).await?);
    }
    Ok(project)
}

/// Without the uploads, and with every script and hand-written file empty.
pub(super) async fn outline(snapshot: &Snapshot) -> Result<Project> {
    let (catalog, document) = (&snapshot.catalog, snapshot.document().await?);
    let mut project = Project {
        name: Some(catalog.project_name().to_owned()),
        data: document.data.clone(),
        layout: document.layout_by_name(catalog),
        ..Project::default()
    };
    for (_, file) in catalog.categories() {
        project
            .categories
            .push(Written { text: snapshot.text(file).await?, value: snapshot.category(file).await? });
    }
    for (_, file) in catalog.scripts() {
        project.scripts.push(BlockScript { name: file.name.clone(), script: Script::default(), prose: None });
    }
    for (_, file) in catalog.texts() {
        project.texts.insert(file.name.clone(), String::new());
    }
    if let Some(file) = catalog.get(&Item::Host) {
        let text = snapshot.text(file).await?;
        project.host = Some(Written { value: parse_host(&text)?, text });
    }
    Ok(project)
}
