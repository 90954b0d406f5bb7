//! The history as a flat list of what files held before they were replaced or deleted.

use std::cmp::Reverse;
use std::collections::HashSet;

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use prose_lang::layout::{Layout, Upload};
use prose_lang::{List, ListEntry, Written};
use serde::{Deserialize, Serialize};
use sqlx::FromRow;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::steps::Stretch;
use crate::accounts::{Editor, Viewer};
use crate::platform::error::{Error, Result};
use crate::platform::http::Path;
use crate::platform::ids::{ProjectId, Version, hash};
use crate::platform::{blobs, erasures};
use crate::projects::Routes;
use crate::versions::{Action, Cause, Item, Patch, ProjectDocument, Row, Snapshot, Versions, parse_category};

const MOST_FILES: usize = 500;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(list_earlier_files)).routes(routes!(restore_earlier_file))
}

#[derive(Serialize, FromRow, ToSchema)]
pub struct EarlierFile {
    id: String,
    /// As in a project folder, or else `scenes/ID` or `prefabs/ID`.
    path: String,
    /// Or deleted.
    replaced_at: i64,
    /// The last version that had it. One that is older than the history is in `older_files`.
    #[serde(skip)]
    #[sqlx(skip)]
    source: Option<(Item, Version)>,
}

impl EarlierFile {
    /// Those from before the project's history began, newest first.
    pub async fn older(now: &Snapshot) -> Result<Vec<Self>> {
        let query = sqlx::query_as(
            "SELECT id, path, replaced_at FROM older_files WHERE project_id = $1 ORDER BY replaced_at DESC, path",
        );
        Ok(query.bind(&now.project).fetch_all(&now.store().read).await?)
    }

    /// `content` tells it from the others at its path.
    fn new(path: String, content: &str, (version, replaced_at): (Version, i64), item: Item) -> Self {
        Self {
            id: hash(format!("{path} {content}")),
            path,
            replaced_at,
            source: Some((item, version.previous())),
        }
    }

    async fn all(versions: &Versions, now: &Snapshot) -> Result<Vec<Self>> {
        let mut files = replaced_files(now).await?;
        files.extend(replaced_scenes(versions, now).await?);
        files.sort_by_key(|file| {
            (Reverse(file.source.as_ref().map(|(_, version)| *version)), file.path.clone())
        });
        let mut ids = HashSet::new();
        files.retain(|file| ids.insert(file.id.clone()));
        files.truncate(MOST_FILES);
        files.extend(Self::older(now).await?);
        Ok(files)
    }
}

async fn replaced_files(now: &Snapshot) -> Result<Vec<EarlierFile>> {
    let query = sqlx::query_as(
        "SELECT * FROM files WHERE project_id = $1 AND version <= $2 AND hash IS NOT NULL ORDER BY item, version",
    );
    let rows: Vec<Row> = query.bind(&now.project).bind(now.version).fetch_all(&now.store().read).await?;
    let replaced = rows.iter().zip(rows.iter().skip(1)).filter(|(old, new)| {
        let is_back = now.catalog.get(&old.item).is_some_and(|file| file.hash == old.file.hash);
        old.item == new.item && matches!(new.action, Action::Changed | Action::Removed) && !is_back
    });
    let describe = |(Row { item, file, .. }, new): (&Row, &Row)| {
        let path = match item {
            Item::Category(id) => format!("blocks/{id}.json"),
            Item::Upload(kind, _) => format!("{}/{}", kind.as_str(), file.name),
            Item::Host => file.name.clone(),
            _ => item.to_string(),
        };
        EarlierFile::new(path, file.tag(), (new.version, new.at), item.clone())
    };
    Ok(replaced.map(describe).collect())
}

/// The scenes and prefabs that were lately deleted, or overwritten by an import.
async fn replaced_scenes(versions: &Versions, now: &Snapshot) -> Result<Vec<EarlierFile>> {
    let (mut files, current) = (Vec::new(), now.document().await?);
    let scenes = Stretch::read(now, Some(&Item::List(List::Scenes)), now.version).await?;
    let prefabs = Stretch::read(now, Some(&Item::List(List::Prefabs)), now.version).await?;
    for (version, step) in scenes.steps.into_iter().chain(prefabs.steps) {
        let is_import = step.request.as_ref().is_some_and(|request| request.cause == Cause::Import);
        let lost = step
            .actions
            .into_iter()
            .filter(|(_, action)| *action == Action::Removed || is_import && *action == Action::Changed);
        for ((item, _), _) in lost {
            let Item::Entry(list, id) = &item else { continue };
            let old = versions.at(&now.project, version.previous()).await?.document().await?.scene(*list, id);
            if old != ProjectDocument::default().scene(*list, id) && old != current.scene(*list, id) {
                files.push(EarlierFile::new(
                    item.to_string(),
                    &serde_json::to_string(&old)?,
                    (version, step.at),
                    item,
                ));
            }
        }
    }
    Ok(files)
}

/// What the project's files held before they were replaced or deleted, newest first. Block scripts are not among them.
#[utoipa::path(get, path = "/projects/{project}/earlier-files", responses((status = 200, body = Vec<EarlierFile>)))]
async fn list_earlier_files(
    State(versions): State<Versions>,
    member: Viewer,
) -> Result<Json<Vec<EarlierFile>>> {
    EarlierFile::all(&versions, &*versions.of(&member).await?).await.map(Json)
}

/// Brings an earlier file back. Any that is there now takes its place in the list.
#[utoipa::path(post, path = "/projects/{project}/earlier-files/{id}/restore", responses((status = 204)))]
async fn restore_earlier_file(
    State(versions): State<Versions>,
    editor: Editor,
    Path((project, id)): Path<(ProjectId, String)>,
) -> Result<StatusCode> {
    let mut change = versions.begin(&editor).await?;
    let file = EarlierFile::all(&versions, &change.base).await?.into_iter().find(|file| file.id == id);
    let EarlierFile { path, source, .. } =
        file.ok_or_else(|| Error::NotFound("such earlier file".to_owned()))?;
    if let Some((item, version)) = source {
        change.restore(&*versions.at(&project, version).await?, Some(&[item])).await?;
        change.settle_names();
        change.commit_as(Cause::Restore, Some(version)).await?;
        return Ok(StatusCode::NO_CONTENT);
    }
    let store = &versions.hub.store;
    let hash: String = sqlx::query_scalar("SELECT hash FROM older_files WHERE id = $1")
        .bind(&id)
        .fetch_one(&store.read)
        .await?;
    put_older(&mut change, &path, blobs::read(store, &hash).await?).await?;
    change.settle_names();
    change.commit_as(Cause::Restore, None).await?;
    let mut transaction = versions.hub.begin().await?;
    let query = sqlx::query_scalar(
        "DELETE FROM older_files WHERE id = $1
         RETURNING (SELECT CAST(chunked + OCTET_LENGTH(content) AS BIGINT) FROM blobs WHERE hash = older_files.hash)",
    );
    let sizes = query.bind(&id).fetch_all(&mut *transaction).await?;
    transaction.charges.refund(&project, sizes);
    erasures::Kind::Blob.add(&mut transaction, &[hash]).await?;
    transaction.commit().await?;
    Ok(StatusCode::NO_CONTENT)
}

/// A scene or a prefab in `older_files`, which has its scripts by name.
#[derive(Deserialize)]
struct Listed {
    position: usize,
    name: String,
    content: serde_json::Value,
}

async fn put_older(patch: &mut Patch, path: &str, content: Vec<u8>) -> Result<()> {
    let text = || prose_lang::decode(&content).map_err(Error::in_file(path));
    match Item::at_path(path) {
        Some(Item::Upload(kind, id)) => {
            drop(patch.put_upload(kind, &id, Upload::read(kind, content).map_err(Error::Invalid)?))
        }
        Some(Item::Entry(list, id)) => {
            put_older_entry(patch, list, &id, serde_json::from_slice(&content)?).await?
        }
        Some(Item::Category(id)) => {
            drop(patch.put_category(Written { value: parse_category(&id, &text()?)?, text: text()? }))
        }
        Some(Item::Text(name)) => drop(patch.put_text(&name, text()?)),
        Some(Item::Host) => drop(patch.put_host(text()?)),
        _ => return Err(Error::NotFound(format!("place for “{path}” in a project"))),
    }
    Ok(())
}

async fn put_older_entry(
    patch: &mut Patch,
    list: List,
    id: &str,
    Listed { position, name, content }: Listed,
) -> Result<()> {
    let (base, mut older) = (patch.base.clone(), Layout::default());
    match list {
        List::Scenes => drop(older.scenes.insert(id.to_owned(), serde_json::from_value(content)?)),
        _ => drop(older.prefabs.insert(id.to_owned(), serde_json::from_value(content)?)),
    }
    let scripts = base.catalog.scripts().into_iter().map(|(id, file)| (&*file.name, id));
    let older = ProjectDocument::layout_by_id(&older, scripts);
    let ProjectDocument { mut data, mut layout, .. } = base.document().await?.clone();
    let mut entries = data.list(list);
    if entries.iter().all(|entry| entry.id != id) {
        entries.insert(position.min(entries.len()), ListEntry { id: id.to_owned(), name, kind: None });
    }
    data.set_list(list, entries);
    layout.scenes.extend(older.scenes);
    layout.prefabs.extend(older.prefabs);
    patch.is_wholesale = true;
    patch.edit_document(|flat| Ok(flat.project_edits(&data, &layout))).await
}
