//! Reads a snapshot as one value.

use prose_lang::layout::Upload;
use prose_lang::{BlockScript, Project, Script, Source, Written};

use crate::build::Build;
use crate::platform::error::{Error, Result};
use crate::platform::{blobs, blocking};
use crate::versions::{Item, Snapshot, parse_host};

/// All that its folder holds. A script's `.prose` is its last good one in `build`, or without that, what it compiles to.
pub async fn read(snapshot: &Snapshot, build: Option<&Build>) -> Result<Project> {
    let (mut project, inputs) = (read_sources(snapshot).await?, snapshot.inputs().await?);
    for (script, (id, _)) in project.scripts.iter_mut().zip(snapshot.catalog.scripts()) {
        script.prose = match build {
            Some(build) => build
                .last_good(&Item::Script(id.clone()))
                .map(|part| part.script())
                .transpose()?
                .map(|it| it.prose),
            None => {
                let (compiled, _) = blocking(|| inputs.compile(Source::Blocks(&script.script)));
                (!compiled.has_errors()).then_some(compiled.prose)
            }
        };
    }
    for (kind, id, file) in snapshot.catalog.uploads() {
        let upload =
            Upload::read(kind, blobs::read(snapshot.store(), file.tag()).await?).map_err(Error::Invalid)?;
        project.uploads.insert((kind, id.to_owned()), upload);
    }
    Ok(project)
}

/// Without the uploads and the compiled text.
pub async fn read_sources(snapshot: &Snapshot) -> Result<Project> {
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
    for (id, file) in catalog.scripts() {
        let tree = snapshot.tree(id).await?;
        project.scripts.push(BlockScript {
            name: file.name.clone(),
            script: Script::clone(&tree),
            prose: None,
        });
    }
    for (_, file) in catalog.texts() {
        project.texts.insert(file.name.clone(), snapshot.text(file).await?);
    }
    if let Some(file) = catalog.get(&Item::Host) {
        let text = snapshot.text(file).await?;
        project.host = Some(Written { value: parse_host(&text)?, text });
    }
    Ok(project)
}
