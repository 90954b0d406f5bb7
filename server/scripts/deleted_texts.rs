//! Hand-written files that were deleted, or overwritten by force, and the way back for them.

use axum::Json;
use axum::extract::State;
use prose_lang::limits::MAX_NAME_LENGTH;
use serde::Serialize;
use sqlx::{AnyConnection, FromRow};
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{TextFile, list_changed};
use crate::api::Routes;
use crate::app::App;
use crate::error::{Error, Result};
use crate::http::Path;
use crate::ids::{ProjectId, random_text};
use crate::limits::MAX_SCRIPTS;
use crate::projects::{self, Editor, Viewer};
use crate::store::now;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(list_deleted_text_files)).routes(routes!(restore_text_file))
}

#[derive(Serialize, FromRow, ToSchema)]
struct DeletedTextFile {
    id: String,
    name: String,
    deleted_at: i64,
}

#[derive(Serialize, ToSchema)]
struct RestoredTextFile {
    file: String,
}

/// As many are kept as a project can have, so that even deleting them all can be undone. The project must be locked.
pub(super) async fn keep(connection: &mut AnyConnection, project: &ProjectId, file: &TextFile) -> Result<()> {
    let query = sqlx::query(
        "INSERT INTO deleted_text_files (id, project_id, name, tag, deleted_at, source) VALUES ($1, $2, $3, $4, $5, $6)",
    );
    let query = query.bind(random_text(16)).bind(project).bind(&file.name).bind(&file.tag).bind(now());
    query.bind(file.text.as_bytes()).execute(&mut *connection).await?;
    let query = sqlx::query(
        "DELETE FROM deleted_text_files WHERE project_id = $1 AND id NOT IN
         (SELECT id FROM deleted_text_files WHERE project_id = $1 ORDER BY deleted_at DESC LIMIT $2)",
    );
    query.bind(project).bind(MAX_SCRIPTS as i64).execute(connection).await?;
    Ok(())
}

/// For a file that is back as it was.
pub(super) async fn forget(
    connection: &mut AnyConnection,
    project: &ProjectId,
    file: &TextFile,
) -> Result<()> {
    let query =
        sqlx::query("DELETE FROM deleted_text_files WHERE project_id = $1 AND name = $2 AND tag = $3");
    query.bind(project).bind(&file.name).bind(&file.tag).execute(connection).await?;
    Ok(())
}

/// The hand-written files that can be restored, the most recently deleted first.
#[utoipa::path(
    get, path = "/projects/{project}/deleted-text", responses((status = 200, body = Vec<DeletedTextFile>)),
)]
async fn list_deleted_text_files(
    State(app): State<App>,
    member: Viewer,
) -> Result<Json<Vec<DeletedTextFile>>> {
    let query = sqlx::query_as(
        "SELECT id, name, deleted_at FROM deleted_text_files WHERE project_id = $1 ORDER BY deleted_at DESC, name",
    );
    Ok(Json(query.bind(&member.project).fetch_all(&app.store.read).await?))
}

/// Brings back a deleted file, with a number after its name if another file has taken that.
#[utoipa::path(
    post, path = "/projects/{project}/deleted-text/{id}/restore", responses((status = 200, body = RestoredTextFile)),
)]
async fn restore_text_file(
    State(app): State<App>,
    _: Editor,
    Path((project, id)): Path<(ProjectId, String)>,
) -> Result<Json<RestoredTextFile>> {
    let mut transaction = app.store.begin().await?;
    projects::lock(&mut transaction, &project).await?;
    let query = sqlx::query_as(
        "DELETE FROM deleted_text_files WHERE project_id = $1 AND id = $2 RETURNING name, tag, source",
    );
    let row = query.bind(&project).bind(id).fetch_optional(&mut *transaction).await?;
    let mut file = TextFile::from_row(row.ok_or_else(|| Error::NotFound("such deleted file".to_owned()))?)?;
    file.name = free_name(&mut transaction, &project, &file.name).await?;
    file.write(&mut transaction, &project).await?;
    transaction.commit().await?;
    list_changed(&app, &project);
    Ok(Json(RestoredTextFile { file: file.name }))
}

async fn free_name(connection: &mut AnyConnection, project: &ProjectId, wanted: &str) -> Result<String> {
    let (stem, extension) = wanted.rsplit_once('.').unwrap_or((wanted, ""));
    let stem: String = stem.chars().take(MAX_NAME_LENGTH - " 9999".len()).collect();
    let (mut name, mut number) = (wanted.to_owned(), 1);
    while TextFile::find(&mut *connection, project, &name).await?.is_some() {
        number += 1;
        name = format!("{} {number}.{extension}", stem.trim_end());
    }
    Ok(name)
}
