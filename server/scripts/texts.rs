//! Hand-written scripts and checks: a project's `text/` folder.

use anyhow::Context;
use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use prose_lang::{Diagnostic, Source, script_name};
use serde::Serialize;
use sqlx::{AnyConnection, AnyExecutor};
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::manage::list_changed;
use super::refresh;
use crate::api::Routes;
use crate::app::App;
use crate::platform::blocking;
use crate::platform::error::{Error, Result};
use crate::platform::http::{Conditions, File, Path, TEXT};
use crate::platform::ids::{ProjectId, hash};
use crate::platform::limits::{MAX_SCRIPTS, MAX_TEXT_FILE_BYTES};
use crate::projects::{self, Editor, Inputs, Viewer, earlier};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_text_files))
        .routes(routes!(get_text_file, put_text_file, delete_text_file))
        .routes(routes!(check_text))
}

pub struct TextFile {
    /// With its extension, which is in small letters.
    pub name: String,
    pub tag: String,
    pub text: String,
}

#[derive(Serialize, ToSchema)]
struct CheckedText {
    file: String,
    diagnostics: Vec<Diagnostic>,
}

impl TextFile {
    pub fn new(name: &str, text: &str) -> Result<Self> {
        let (stem, extension) =
            name.rsplit_once('.').filter(|_| Source::of_file(name, "").is_some()).ok_or_else(|| {
                Error::Invalid(format!(
                    "“{name}” is not a hand-written file, whose name ends in .prose or .stuck."
                ))
            })?;
        script_name::check(stem).map_err(Error::Invalid)?;
        // So that a game gets the same bytes whichever system the file was saved on.
        let text = text.replace("\r\n", "\n");
        Ok(Self { name: format!("{stem}.{}", extension.to_ascii_lowercase()), tag: hash(&text), text })
    }

    pub fn source(&self) -> Source<'_> {
        Source::of_file(&self.name, &self.text).expect("the name was checked when the file was made")
    }

    fn from_row((name, tag, source): (String, String, Vec<u8>)) -> Result<Self> {
        Ok(Self { name, tag, text: String::from_utf8(source).context("a stored text file is not text")? })
    }

    /// In the order of their names' bytes, whatever the database's collation.
    pub async fn all(database: impl AnyExecutor<'_>, project: &ProjectId) -> Result<Vec<Self>> {
        let query = sqlx::query_as("SELECT name, tag, source FROM text_files WHERE project_id = $1");
        let mut rows: Vec<(String, String, Vec<u8>)> = query.bind(project).fetch_all(database).await?;
        rows.sort_by(|a, b| a.0.cmp(&b.0));
        rows.into_iter().map(Self::from_row).collect()
    }

    /// In the same order as `all`.
    pub async fn names(database: impl AnyExecutor<'_>, project: &ProjectId) -> Result<Vec<String>> {
        let query = sqlx::query_scalar("SELECT name FROM text_files WHERE project_id = $1");
        let mut names: Vec<String> = query.bind(project).fetch_all(database).await?;
        names.sort();
        Ok(names)
    }

    pub async fn not_compiled_for(
        database: impl AnyExecutor<'_>,
        project: &ProjectId,
        basis: &str,
    ) -> Result<Vec<Self>> {
        let query = sqlx::query_as(
            "SELECT name, tag, source FROM text_files WHERE project_id = $1 AND compiled_for <> $2",
        );
        query.bind(project).bind(basis).fetch_all(database).await?.into_iter().map(Self::from_row).collect()
    }

    pub async fn mark_compiled(
        &self,
        connection: &mut AnyConnection,
        project: &ProjectId,
        basis: &str,
        is_broken: bool,
    ) -> Result<()> {
        sqlx::query(
            "UPDATE text_files SET compiled_for = $3, is_broken = $4 WHERE project_id = $1 AND name_key = $2",
        )
        .bind(project)
        .bind(script_name::key(&self.name))
        .bind(basis)
        .bind(i64::from(is_broken))
        .execute(connection)
        .await?;
        Ok(())
    }

    /// The file that has this name in any letter case.
    pub async fn find(
        database: impl AnyExecutor<'_>,
        project: &ProjectId,
        name: &str,
    ) -> Result<Option<Self>> {
        let query = sqlx::query_as(
            "SELECT name, tag, source FROM text_files WHERE project_id = $1 AND name_key = $2",
        );
        let row = query.bind(project).bind(script_name::key(name)).fetch_optional(database).await?;
        row.map(Self::from_row).transpose()
    }

    /// The project must be locked.
    pub async fn write(&self, connection: &mut AnyConnection, project: &ProjectId) -> Result<()> {
        projects::registry::check_not_fixed(connection, project).await?;
        sqlx::query(
            "INSERT INTO text_files (project_id, name_key, name, tag, source) VALUES ($1, $2, $3, $4, $5)
             ON CONFLICT (project_id, name_key)
             DO UPDATE SET name = excluded.name, tag = excluded.tag, source = excluded.source, compiled_for = ''",
        )
        .bind(project)
        .bind(script_name::key(&self.name))
        .bind(&self.name)
        .bind(&self.tag)
        .bind(self.text.as_bytes())
        .execute(&mut *connection)
        .await?;
        let query = sqlx::query_scalar("SELECT COUNT(*) FROM text_files WHERE project_id = $1");
        let count: i64 = query.bind(project).fetch_one(connection).await?;
        match count > MAX_SCRIPTS as i64 {
            true => {
                Err(Error::OverLimit(format!("A project can have {MAX_SCRIPTS} hand-written files at most.")))
            }
            false => Ok(()),
        }
    }

    /// The project must be locked.
    pub async fn remove(connection: &mut AnyConnection, project: &ProjectId, name: &str) -> Result<()> {
        let query = sqlx::query("DELETE FROM text_files WHERE project_id = $1 AND name_key = $2");
        query.bind(project).bind(script_name::key(name)).execute(connection).await?;
        Ok(())
    }

    async fn keep(self, connection: &mut AnyConnection, project: &ProjectId) -> Result<()> {
        earlier::keep_one(connection, project, format!("text/{}", self.name), self.text).await
    }

    async fn checked(self, app: &App, project: &ProjectId) -> Result<Json<CheckedText>> {
        let inputs = Inputs::read(&app.store, project).await?;
        let diagnostics = blocking(|| inputs.compile(self.source())).0.diagnostics;
        Ok(Json(CheckedText { file: self.name, diagnostics }))
    }
}

fn missing(file: &str) -> Error {
    Error::NotFound(format!("file called “{file}”"))
}

/// The names of the project's hand-written files.
#[utoipa::path(get, path = "/projects/{project}/text", responses((status = 200, body = Vec<String>)))]
async fn list_text_files(State(app): State<App>, member: Viewer) -> Result<Json<Vec<String>>> {
    Ok(Json(TextFile::names(&app.store.read, &member.project).await?))
}

/// The source of a hand-written `.prose` or `.stuck` file.
#[utoipa::path(get, path = "/projects/{project}/text/{file}", responses((status = 200, body = String), (status = 304)))]
async fn get_text_file(
    State(app): State<App>,
    _: Viewer,
    Path((project, name)): Path<(ProjectId, String)>,
    conditions: Conditions,
) -> Result<Response> {
    let file = TextFile::find(&app.store.read, &project, &name).await?.ok_or_else(|| missing(&name))?;
    Ok(conditions.respond(&file.tag, TEXT, file.text))
}

/// Stores a hand-written file, errors or not. Honours `If-Match`, and `If-None-Match: *` to only create.
#[utoipa::path(
    put, path = "/projects/{project}/text/{file}", request_body = String,
    responses((status = 200, body = CheckedText), (status = 201, body = CheckedText)),
)]
async fn put_text_file(
    State(app): State<App>,
    _: Editor,
    Path((project, name)): Path<(ProjectId, String)>,
    conditions: Conditions,
    body: File<MAX_TEXT_FILE_BYTES>,
) -> Result<Response> {
    let file = TextFile::new(&name, &body.text(&name)?)?;
    // The state that is about to go may be the last good one.
    refresh(&app, &project, None).await?;
    let mut transaction = app.store.begin().await?;
    projects::lock(&mut transaction, &project).await?;
    let old = TextFile::find(&mut *transaction, &project, &name).await?;
    if let Some(twin) = old.as_ref().filter(|old| old.name != file.name) {
        return Err(Error::Conflict(format!("The project already has a file called “{}”.", twin.name)));
    }
    conditions.check(&name, old.as_ref().map(|old| old.tag.as_str()))?;
    let status = if old.is_some() { StatusCode::OK } else { StatusCode::CREATED };
    if let Some(old) = old.filter(|old| old.tag != file.tag) {
        old.keep(&mut transaction, &project).await?;
    }
    file.write(&mut transaction, &project).await?;
    transaction.commit().await?;
    list_changed(&app, &project);
    Ok((status, Conditions::header(&file.tag), file.checked(&app, &project).await?).into_response())
}

/// Deletes a hand-written file, which can be restored. Honours `If-Match`.
#[utoipa::path(delete, path = "/projects/{project}/text/{file}", responses((status = 204)))]
async fn delete_text_file(
    State(app): State<App>,
    _: Editor,
    Path((project, name)): Path<(ProjectId, String)>,
    conditions: Conditions,
) -> Result<StatusCode> {
    let mut transaction = app.store.begin().await?;
    projects::lock(&mut transaction, &project).await?;
    let file = TextFile::find(&mut *transaction, &project, &name).await?.ok_or_else(|| missing(&name))?;
    conditions.check(&name, Some(&file.tag))?;
    TextFile::remove(&mut transaction, &project, &name).await?;
    file.keep(&mut transaction, &project).await?;
    transaction.commit().await?;
    list_changed(&app, &project);
    Ok(StatusCode::NO_CONTENT)
}

/// The errors and hints that this text would have as this file. Nothing is stored.
#[utoipa::path(
    post, path = "/projects/{project}/text/{file}/check", request_body = String,
    responses((status = 200, body = CheckedText)),
)]
async fn check_text(
    State(app): State<App>,
    _: Editor,
    Path((project, name)): Path<(ProjectId, String)>,
    body: File<MAX_TEXT_FILE_BYTES>,
) -> Result<Json<CheckedText>> {
    TextFile::new(&name, &body.text(&name)?)?.checked(&app, &project).await
}
