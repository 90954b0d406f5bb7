//! The ready lessons in `res/lessons`. Each is a project folder, with instructions, a palette and checks beside it.

use std::collections::BTreeSet;

use anyhow::Context;
use axum::Json;
use prose_lang::{Files, Project};
use rust_embed::Embed;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::Routes;
use super::assignments::Assignment;
use super::checks::TextCheck;
use crate::accounts::Login;
use crate::folders;
use crate::platform::error::{Error, Result};

pub fn routes() -> Routes {
    Routes::new().routes(routes!(list_lessons))
}

#[derive(Embed)]
#[folder = "res/lessons"]
struct Lessons;

#[derive(Serialize, Deserialize, ToSchema)]
struct Lesson {
    #[serde(default)]
    #[schema(required)]
    id: String,
    name: String,
    /// For the teacher.
    about: String,
    palette: BTreeSet<String>,
}

fn all() -> Result<Vec<Lesson>> {
    let read = |path: std::borrow::Cow<str>| {
        let (id, file) = (path.strip_suffix("/lesson.json")?.to_owned(), Lessons::get(&path)?);
        Some(serde_json::from_slice(&file.data).map(|lesson| Lesson { id, ..lesson }))
    };
    Ok(Lessons::iter().filter_map(read).collect::<Result<_, _>>()?)
}

/// The assignment that a lesson makes, and its starter.
pub fn find(id: &str) -> Result<(Assignment, Project)> {
    let lesson = all()?.into_iter().find(|lesson| lesson.id == id);
    let lesson = lesson.ok_or_else(|| Error::NotFound(format!("ready lesson “{id}”")))?;
    let inside = |path: std::borrow::Cow<str>| {
        Some((path.strip_prefix(id)?.strip_prefix('/')?.to_owned(), Lessons::get(&path)?.data.into_owned()))
    };
    let files: Files = Lessons::iter().filter_map(inside).collect();
    let text = |bytes: &Vec<u8>| String::from_utf8_lossy(bytes).into_owned();

    let mut assignment = Assignment::blank();
    (assignment.name, assignment.palette) = (lesson.name, Some(lesson.palette));
    assignment.instructions = files.get("instructions.md").map(text).unwrap_or_default();
    for (_, file) in files.iter().filter(|(path, _)| path.starts_with("checks/")) {
        let file = text(file);
        let (title, prose) =
            file.split_once('\n').context("a lesson's check starts with its name, as a comment")?;
        let name = title.trim_start_matches('/').trim().to_owned();
        assignment.checks.push(TextCheck { name, prose: prose.to_owned() });
    }
    Ok((assignment, folders::parse(&files)?))
}

/// The lessons that an assignment can be made from.
#[utoipa::path(get, path = "/lessons", responses((status = 200, body = Vec<Lesson>)))]
async fn list_lessons(_: Login) -> Result<Json<Vec<Lesson>>> {
    all().map(Json)
}
