//! A script as files: `NAME.json` and `NAME.prose`.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use prose_lang::{Diagnostic, Script};
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{catalog, compiles, manage, refresh};
use crate::api::Routes;
use crate::app::App;
use crate::platform::blocking;
use crate::platform::error::{Error, Result};
use crate::platform::http::{Conditions, File, JSON, Path, STALE, TEXT};
use crate::platform::ids::{ProjectId, ScriptId, hash};
use crate::platform::limits::MAX_SCRIPT_BYTES;
use crate::projects::{Editor, Fetcher};

pub fn routes() -> Routes {
    Routes::new().routes(routes!(get_script_file, put_script_file, delete_script_file))
}

#[derive(Serialize, ToSchema)]
struct StoredScript {
    id: ScriptId,
    name: String,
    diagnostics: Vec<Diagnostic>,
}

fn stem<'a>(file: &'a str, extension: &str) -> Option<&'a str> {
    file.rsplit_once('.').filter(|(_, found)| found.eq_ignore_ascii_case(extension)).map(|(stem, _)| stem)
}

fn json_stem(file: &str) -> Result<&str> {
    stem(file, "json")
        .ok_or_else(|| Error::Invalid(format!("“{file}” is not a script file, whose name ends in .json.")))
}

async fn existing(app: &App, project: &ProjectId, name: &str) -> Result<ScriptId> {
    let found = catalog::find(&app.store.read, project, name).await?;
    found.map(|(script, _)| script).ok_or_else(|| Error::NotFound(format!("script called “{name}”")))
}

/// `NAME.json` is the block tree as it is now. `NAME.prose` is the newest compile without errors: it carries
/// `Prose-Stale: true` while the script has errors, and is 409 if the script has never compiled.
#[utoipa::path(
    get, path = "/projects/{project}/scripts/{file}",
    responses((status = 200, content((Script = "application/json"), (String = "text/plain"))), (status = 304)),
)]
async fn get_script_file(
    State(app): State<App>,
    fetcher: Fetcher,
    Path((project, file)): Path<(ProjectId, String)>,
    conditions: Conditions,
) -> Result<Response> {
    match (stem(&file, "prose"), stem(&file, "json")) {
        (Some(name), _) => get_prose(&app, &fetcher.project, name, &conditions).await,
        _ if fetcher.person.is_none() => Err(Error::BuildToken),
        (_, Some(name)) => get_tree(&app, &project, name, &conditions).await,
        _ => Err(Error::NotFound(format!("file “{file}”: a script's files end in .json and .prose"))),
    }
}

async fn get_tree(app: &App, project: &ProjectId, name: &str, conditions: &Conditions) -> Result<Response> {
    let script = existing(app, project, name).await?;
    let tag = refresh::summary(app, project, &script).await?.tree_tag;
    let (tag, file) = if conditions.has(&tag) {
        (tag, String::new())
    } else {
        let (tag, tree) = compiles::tree_file(&app.store, &script).await?;
        (tag, tree.file()?)
    };
    Ok(conditions.respond(&tag, JSON, file))
}

async fn get_prose(app: &App, project: &ProjectId, name: &str, conditions: &Conditions) -> Result<Response> {
    let script = existing(app, project, name).await?;
    let summary = refresh::summary(app, project, &script).await?;
    let (tag, file, errors) = match summary.prose_tag {
        Some(tag) if conditions.has(&tag) => (tag, Vec::new(), summary.errors),
        Some(_) => compiles::prose_file(&app.store, &script).await?,
        None => {
            let detail = format!("“{name}” has errors, and has never compiled without any.");
            return Err(Error::HasErrors { detail, diagnostics: summary.diagnostics()? });
        }
    };
    Ok(((errors > 0).then_some([(STALE, "true")]), conditions.respond(&tag, TEXT, file)).into_response())
}

/// Creates a script from `NAME.json`. Replacing one needs `If-Match`, and reaches open editors as the
/// smallest edit. A script with errors is stored too.
#[utoipa::path(
    put, path = "/projects/{project}/scripts/{file}", request_body = Script,
    responses((status = 200, body = StoredScript), (status = 201, body = StoredScript)),
)]
async fn put_script_file(
    State(app): State<App>,
    editor: Editor,
    Path((project, file)): Path<(ProjectId, String)>,
    conditions: Conditions,
    body: File<MAX_SCRIPT_BYTES>,
) -> Result<Response> {
    let name = json_stem(&file)?;
    let tree = blocking(|| Script::parse(&body.text(&file)?).map_err(Error::in_file(&file)))?;
    let (status, id, name) = match catalog::find(&app.store.read, &project, name).await? {
        Some((_, stored_name)) if stored_name != name => return Err(catalog::taken(&stored_name)),
        Some(_) if !conditions.has_if_match() => return Err(Error::NeedsIfMatch(file)),
        Some((script, name)) => {
            // The state that is about to go may be the last good one.
            refresh(&app, &project, None).await?;
            let room = app.rooms.open(&project, &script).await?;
            room.edit(&editor.login.user.person.id, |flat| {
                conditions.check(&file, Some(&hash(flat.read().to_json())))?;
                Ok(flat.edits_to(&tree, rand::random()))
            })
            .await?;
            room.all_committed().await?;
            (StatusCode::OK, script, name)
        }
        None => {
            conditions.check(&file, None)?;
            let script = manage::create(&app, &project, name, &tree, &editor.login.user.person.id).await?;
            (StatusCode::CREATED, script, name.to_owned())
        }
    };
    refresh(&app, &project, None).await?;
    let summary = refresh::summary(&app, &project, &id).await?;
    let stored = StoredScript { id, name, diagnostics: summary.diagnostics()? };
    Ok((status, Conditions::header(&summary.tree_tag), Json(stored)).into_response())
}

/// Deletes the script whose file is `NAME.json`. It can be restored. Honours `If-Match`.
#[utoipa::path(delete, path = "/projects/{project}/scripts/{file}", responses((status = 204)))]
async fn delete_script_file(
    State(app): State<App>,
    _: Editor,
    Path((project, file)): Path<(ProjectId, String)>,
    conditions: Conditions,
) -> Result<StatusCode> {
    let script = existing(&app, &project, json_stem(&file)?).await?;
    conditions.check(&file, Some(&refresh::summary(&app, &project, &script).await?.tree_tag))?;
    manage::delete(&app, &project, &script).await
}
