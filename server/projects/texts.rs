//! Hand-written scripts and checks: a project's `text/` folder.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use prose_lang::{Diagnostic, Flat, Source, script_name};
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::Routes;
use crate::accounts::{Editor, Viewer};
use crate::platform::blocking;
use crate::platform::budget::{self, cost};
use crate::platform::error::{Error, Result};
use crate::platform::http::{Conditions, File, Input, Name, Path, TEXT};
use crate::platform::ids::ProjectId;
use crate::platform::limits::MAX_TEXT_FILE_BYTES;
use crate::versions::{Item, Snapshot, Versions};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_text_files))
        .routes(routes!(get_text_file, put_text_file, rename_text_file, delete_text_file))
        .routes(routes!(get_present_name))
}

pub struct TextFile {
    /// With its extension, which is in small letters.
    pub name: String,
    pub text: String,
}

#[derive(Serialize, ToSchema)]
struct CheckedText {
    file: String,
    diagnostics: Vec<Diagnostic>,
}

#[derive(Serialize, ToSchema)]
struct PresentName {
    /// `null` if it was deleted, or never was.
    #[schema(required)]
    name: Option<String>,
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
        Ok(Self { name: format!("{stem}.{}", extension.to_ascii_lowercase()), text })
    }

    pub fn source(&self) -> Source<'_> {
        Source::of_file(&self.name, &self.text).expect("the name was checked when the file was made")
    }

    /// It comes before the file is stored, so that no refusal follows a write.
    async fn checked(&self, snapshot: &Snapshot) -> Result<Json<CheckedText>> {
        budget::need(cost::of_prose(self.text.len())).await?;
        let inputs = snapshot.inputs().await?;
        let diagnostics = blocking(|| inputs.compile(self.source())).0.diagnostics;
        Ok(Json(CheckedText { file: self.name.clone(), diagnostics }))
    }
}

fn missing(file: &str) -> Error {
    Error::NotFound(format!("file called “{file}”"))
}

/// The names of the project's hand-written files.
#[utoipa::path(get, path = "/projects/{project}/text", responses((status = 200, body = Vec<String>)))]
async fn list_text_files(State(versions): State<Versions>, member: Viewer) -> Result<Json<Vec<String>>> {
    Ok(Json(versions.of(&member).await?.catalog.texts().map(|(_, file)| file.name.clone()).collect()))
}

/// The source of a hand-written `.prose` or `.stuck` file.
#[utoipa::path(get, path = "/projects/{project}/text/{file}", responses((status = 200, body = String), (status = 304)))]
async fn get_text_file(
    State(versions): State<Versions>,
    member: Viewer,
    Path((_, name)): Path<(ProjectId, String)>,
    conditions: Conditions,
) -> Result<Response> {
    let snapshot = versions.of(&member).await?;
    let (_, file) = snapshot.catalog.find_text(&name).ok_or_else(|| missing(&name))?;
    Ok(conditions.respond(file.tag(), TEXT, snapshot.text(file).await?))
}

/// What the file that had this name is called now, after any renames.
#[utoipa::path(get, path = "/projects/{project}/text/{file}/name", responses((status = 200, body = PresentName)))]
async fn get_present_name(
    State(versions): State<Versions>,
    member: Viewer,
    Path((_, name)): Path<(ProjectId, String)>,
) -> Result<Json<PresentName>> {
    let snapshot = versions.of(&member).await?;
    Ok(Json(PresentName { name: snapshot.text_once_called(&name).await?.map(|file| file.name.clone()) }))
}

/// Stores a hand-written file, errors or not. Honours `If-Match`, and `If-None-Match: *` to only create.
#[utoipa::path(
    put, path = "/projects/{project}/text/{file}", request_body = String,
    responses((status = 200, body = CheckedText), (status = 201, body = CheckedText)),
)]
async fn put_text_file(
    State(versions): State<Versions>,
    editor: Editor,
    Path((_, name)): Path<(ProjectId, String)>,
    conditions: Conditions,
    body: File<MAX_TEXT_FILE_BYTES>,
) -> Result<Response> {
    let file = TextFile::new(&name, &body.text(&name)?)?;
    let checked = file.checked(&*versions.of(&editor).await?).await?;
    let mut change = versions.begin(&editor).await?;
    let (base, tag) = (change.base.clone(), change.put_text(&file.name, file.text.clone()));
    change.check()?;
    let old = base.catalog.get(&Item::Text(file.name.clone()));
    conditions.check(&name, old.map(|old| old.tag()))?;
    change.commit().await?;
    let status = if old.is_some() { StatusCode::OK } else { StatusCode::CREATED };
    Ok((status, Conditions::header(&tag), checked).into_response())
}

/// Renames a hand-written file. The objects that have it follow, in deleted scenes too. Honours `If-Match`.
#[utoipa::path(patch, path = "/projects/{project}/text/{file}", request_body = Name, responses((status = 200, body = CheckedText)))]
async fn rename_text_file(
    State(versions): State<Versions>,
    editor: Editor,
    Path((_, name)): Path<(ProjectId, String)>,
    conditions: Conditions,
    Input(Name { name: new_name }): Input<Name>,
) -> Result<Json<CheckedText>> {
    let mut change = versions.begin(&editor).await?;
    let base = change.base.clone();
    let (item, old) = base.catalog.find_text(&name).ok_or_else(|| missing(&name))?;
    conditions.check(&name, Some(old.tag()))?;
    let new = TextFile::new(new_name.trim(), &base.text(old).await?)?;
    if let Some((_, other)) = base.catalog.find_text(&new.name).filter(|(other, _)| *other != item) {
        return Err(Error::Conflict(format!("The project already has a file called “{}”.", other.name)));
    }
    change.remove(item.clone());
    change.put_text(&new.name, new.text.clone());
    let follow = |flat: &Flat| {
        let renamed =
            flat.layout().with_scripts(|key| Some(if key == old.name { &new.name } else { key }.to_owned()));
        Ok(flat.layout_edits(&flat.layout(), &renamed))
    };
    change.edit_document(follow).await?;
    let checked = new.checked(&base).await?;
    change.commit().await?;
    Ok(checked)
}

/// Deletes a hand-written file, which can be restored. Honours `If-Match`.
#[utoipa::path(delete, path = "/projects/{project}/text/{file}", responses((status = 204)))]
async fn delete_text_file(
    State(versions): State<Versions>,
    editor: Editor,
    Path((_, name)): Path<(ProjectId, String)>,
    conditions: Conditions,
) -> Result<StatusCode> {
    let mut change = versions.begin(&editor).await?;
    let (item, file) = change.base.catalog.find_text(&name).ok_or_else(|| missing(&name))?;
    conditions.check(&name, Some(file.tag()))?;
    let item = item.clone();
    change.remove(item);
    change.commit().await?;
    Ok(StatusCode::NO_CONTENT)
}
