//! A script as files: `NAME.json` and `NAME.prose`.

use axum::Json;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use prose_lang::{Diagnostic, Flat, Script};
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::Routes;
use crate::accounts::{Editor, Fetcher};
use crate::build::{Build, Builds};
use crate::platform::blocking;
use crate::platform::budget::{self, cost};
use crate::platform::error::{Error, Result};
use crate::platform::http::{Conditions, File, JSON, Path, TEXT};
use crate::platform::ids::{ProjectId, ScriptId, hash};
use crate::platform::limits::MAX_SCRIPT_BYTES;
use crate::versions::{Item, Snapshot, Versions};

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

fn existing(snapshot: &Snapshot, name: &str) -> Result<ScriptId> {
    let found = snapshot.catalog.find_script(name).map(|(script, _)| script.clone());
    found.ok_or_else(|| Error::NotFound(format!("script called “{name}”")))
}

/// The text of `NAME.json`, after its tag.
async fn tree_file(snapshot: &Snapshot, script: &ScriptId) -> Result<(String, String)> {
    let tree = snapshot.tree(script).await?;
    let file = blocking(|| tree.to_json());
    Ok((blocking(|| hash(&file)), file))
}

/// `NAME.json` is the block tree as it is now. `NAME.prose` is the newest compile without errors: it carries
/// `Prose-Stale: true` while the script has errors, and is 409 if the script has never compiled.
#[utoipa::path(
    get, path = "/projects/{project}/scripts/{file}",
    responses((status = 200, content((Script = "application/json"), (String = "text/plain"))), (status = 304)),
)]
async fn get_script_file(
    State(builds): State<Builds>,
    fetcher: Fetcher,
    Path((project, file)): Path<(ProjectId, String)>,
    request: HeaderMap,
) -> Result<Response> {
    match (stem(&file, "prose"), stem(&file, "json")) {
        (Some(name), _) => {
            get_prose(&*builds.fetch(&fetcher.project, fetcher.version).await?, name, &request).await
        }
        _ if fetcher.person.is_none() => Err(Error::BuildToken),
        (_, Some(name)) => {
            let snapshot = builds.versions.current(&project).await?;
            let (tag, file) = tree_file(&snapshot, &existing(&snapshot, name)?).await?;
            Ok(Conditions::of(&request).respond(&tag, JSON, file))
        }
        _ => Err(Error::NotFound(format!("file “{file}”: a script's files end in .json and .prose"))),
    }
}

async fn get_prose(build: &Build, name: &str, request: &HeaderMap) -> Result<Response> {
    let item = Item::Script(existing(&build.snapshot, name)?);
    let compile = &build.compiles[&item];
    match build.last_good(&item) {
        Some(part) => Ok(part.prose().await?.respond(request, TEXT, compile.is_broken())),
        None => Err(Error::HasErrors {
            detail: format!("“{name}” has errors, and has never compiled without any."),
            diagnostics: compile.diagnostics.clone(),
        }),
    }
}

/// Creates a script from `NAME.json`. Replacing one needs `If-Match`, and reaches open editors as the
/// smallest edit. A script with errors is stored too.
#[utoipa::path(
    put, path = "/projects/{project}/scripts/{file}", request_body = Script,
    responses((status = 200, body = StoredScript), (status = 201, body = StoredScript)),
)]
async fn put_script_file(
    State(builds): State<Builds>,
    editor: Editor,
    Path((project, file)): Path<(ProjectId, String)>,
    conditions: Conditions,
    body: File<MAX_SCRIPT_BYTES>,
) -> Result<Response> {
    let name = json_stem(&file)?.to_owned();
    budget::need(cost::of_json(&body.0)).await?;
    let tree = blocking(|| Script::parse(&body.text(&file)?).map_err(Error::in_file(&file)))?;
    let mut change = builds.versions.begin(&editor).await?;
    let old =
        change.base.catalog.find_script(&name).filter(|(_, old)| old.name == name).map(|(id, _)| id.clone());
    let (status, id) = match old {
        Some(_) if !conditions.has_if_match() => return Err(Error::NeedsIfMatch(file)),
        Some(script) => {
            let replace = |flat: &Flat| {
                conditions.check(&file, Some(&hash(flat.read().to_json())))?;
                Ok(flat.edits_to(&tree, rand::random()))
            };
            change.edit(&script.document(), replace).await?;
            (StatusCode::OK, script)
        }
        None => {
            let script = change.add_script(&name, &tree)?;
            change.check()?;
            conditions.check(&file, None)?;
            (StatusCode::CREATED, script)
        }
    };
    let before = change.base.version;
    let stored = builds.versions.at(&project, change.commit().await?.unwrap_or(before)).await?;
    let (tag, _) = tree_file(&stored, &id).await?;
    let build = builds.current(&project).await?;
    let diagnostics =
        build.compiles.get(&Item::Script(id.clone())).map(|it| it.diagnostics.clone()).unwrap_or_default();
    Ok((status, Conditions::header(&tag), Json(StoredScript { id, name, diagnostics })).into_response())
}

/// Deletes the script whose file is `NAME.json`. It can be restored. Honours `If-Match`.
#[utoipa::path(delete, path = "/projects/{project}/scripts/{file}", responses((status = 204)))]
async fn delete_script_file(
    State(versions): State<Versions>,
    editor: Editor,
    Path((_, file)): Path<(ProjectId, String)>,
    conditions: Conditions,
) -> Result<StatusCode> {
    let mut change = versions.begin(&editor).await?;
    let script = existing(&change.base, json_stem(&file)?)?;
    conditions.check(&file, Some(&tree_file(&change.base, &script).await?.0))?;
    change.remove(Item::Script(script));
    change.commit().await?;
    Ok(StatusCode::NO_CONTENT)
}
