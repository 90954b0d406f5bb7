//! Listing, creating, renaming and deleting projects.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use prose_lang::ProjectData;
use serde::Serialize;
use sqlx::{AnyExecutor, FromRow};
use utoipa::ToSchema;
use utoipa_axum::routes;

use crate::accounts::Login;
use crate::api::Routes;
use crate::app::App;
use crate::platform::error::{Error, Result};
use crate::platform::http::{Input, Name, Path, clean_name};
use crate::platform::ids::{AssignmentId, ProjectId};
use crate::platform::store::{Store, now};
use crate::projects::{Inputs, Owner, Role, Viewer, assignment_of, registry};
use crate::realtime::{Change, Close};
use crate::scripts::{self, ScriptEntry};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_projects, create_project))
        .routes(routes!(get_project, rename_project, delete_project))
        .routes(routes!(restore_project))
}

#[derive(Serialize, FromRow, ToSchema)]
struct ProjectEntry {
    id: ProjectId,
    name: String,
    #[sqlx(try_from = "String")]
    role: Role,
    scripts: i64,
    members: i64,
    created_at: i64,
    /// Set on a deleted project, which only its owners still see.
    #[schema(required)]
    deleted_at: Option<i64>,
}

#[derive(Serialize, ToSchema)]
struct Project {
    id: ProjectId,
    name: String,
    /// The caller's.
    role: Role,
    data: ProjectData,
    /// In the order in which they run.
    scripts: Vec<ScriptEntry>,
    deleted_scripts: Vec<ScriptEntry>,
    /// The blocks, as `category.id`, that need something that `host.json` does not offer.
    hidden_blocks: Vec<String>,
    /// Set on a project that belongs to a class.
    #[schema(required)]
    assignment: Option<AssignmentId>,
    /// Its assignment has a reduced palette, so it takes no other blocks and no hand-written files.
    fixed_blocks: bool,
}

async fn read(store: &Store, id: ProjectId, role: Role) -> Result<Json<Project>> {
    let name = sqlx::query_scalar("SELECT name FROM projects WHERE id = $1")
        .bind(&id)
        .fetch_one(&store.read)
        .await?;
    let Inputs { data, registry, host, .. } = Inputs::read(store, &id).await?;
    let hidden_blocks = host.map(|host| host.unsupported(&registry)).unwrap_or_default();
    let (scripts, deleted_scripts) =
        scripts::list_with_deleted(store, &id).await?.into_iter().partition(|s| s.deleted_at.is_none());
    let assignment = assignment_of(&store.read, &id).await?;
    let fixed_blocks = assignment.is_some() && registry::is_fixed(&store.read, &id).await?;
    Ok(Json(Project {
        assignment,
        fixed_blocks,
        id,
        name,
        role,
        data,
        scripts,
        deleted_scripts,
        hidden_blocks,
    }))
}

/// The caller's projects, newest first. Those of a class are found through its assignments.
#[utoipa::path(get, path = "/projects", responses((status = 200, body = Vec<ProjectEntry>)))]
async fn list_projects(State(app): State<App>, login: Login) -> Result<Json<Vec<ProjectEntry>>> {
    let query = sqlx::query_as(
        "SELECT p.id, p.name, m.role, p.created_at, p.deleted_at,
                (SELECT COUNT(name_key) FROM scripts WHERE project_id = p.id) AS scripts,
                (SELECT COUNT(*) FROM members WHERE project_id = p.id) AS members
         FROM members m JOIN projects p ON p.id = m.project_id
         WHERE m.user_id = $1 AND (p.deleted_at IS NULL OR m.role = 'owner')
           AND NOT EXISTS (SELECT 1 FROM class_projects WHERE project_id = p.id)
         ORDER BY p.created_at DESC, p.id",
    );
    Ok(Json(query.bind(&login.user.person.id).fetch_all(&app.store.read).await?))
}

/// Creates an empty project with the standard blocks.
#[utoipa::path(post, path = "/projects", request_body = Name, responses((status = 201, body = Project)))]
async fn create_project(
    State(app): State<App>,
    login: Login,
    Input(Name { name }): Input<Name>,
) -> Result<(StatusCode, Json<Project>)> {
    let name = clean_name(&name)?;
    let mut transaction = app.store.begin().await?;
    let project =
        super::create(&mut transaction, &login.user.person.id, name, &ProjectData::default()).await?;
    transaction.commit().await?;
    Ok((StatusCode::CREATED, read(&app.store, project, Role::Owner).await?))
}

/// A project, with its lists and the names of its scripts.
#[utoipa::path(get, path = "/projects/{project}", responses((status = 200, body = Project)))]
async fn get_project(State(app): State<App>, member: Viewer) -> Result<Json<Project>> {
    read(&app.store, member.project, member.role).await
}

pub async fn rename(database: impl AnyExecutor<'_>, project: &ProjectId, name: &str) -> Result<()> {
    let query = sqlx::query("UPDATE projects SET name = $1 WHERE id = $2");
    query.bind(clean_name(name)?).bind(project).execute(database).await?;
    Ok(())
}

/// Renames a project.
#[utoipa::path(patch, path = "/projects/{project}", request_body = Name, responses((status = 204)))]
async fn rename_project(
    State(app): State<App>,
    owner: Owner,
    Input(Name { name }): Input<Name>,
) -> Result<StatusCode> {
    rename(&app.store.write, &owner.project, &name).await?;
    app.connections.changed(&owner.project, Change::Project);
    Ok(StatusCode::NO_CONTENT)
}

/// Deletes a project. An owner can restore it.
#[utoipa::path(delete, path = "/projects/{project}", responses((status = 204)))]
async fn delete_project(State(app): State<App>, owner: Owner) -> Result<StatusCode> {
    let query = sqlx::query("UPDATE projects SET deleted_at = $1 WHERE id = $2");
    query.bind(now()).bind(&owner.project).execute(&app.store.write).await?;
    app.connections.close_all(|connection| connection.project == owner.project, Close::Deleted);
    Ok(StatusCode::NO_CONTENT)
}

/// Brings back a deleted project, with its members.
#[utoipa::path(post, path = "/projects/{project}/restore", responses((status = 200, body = Project)))]
async fn restore_project(
    State(app): State<App>,
    login: Login,
    Path(project): Path<ProjectId>,
) -> Result<Json<Project>> {
    let query = sqlx::query_scalar(
        "SELECT m.role FROM members m JOIN projects p ON p.id = m.project_id
         WHERE p.id = $1 AND m.user_id = $2 AND (p.deleted_at IS NULL OR m.role = 'owner')",
    );
    let role: Option<String> =
        query.bind(&project).bind(&login.user.person.id).fetch_optional(&app.store.read).await?;
    let role = role.ok_or_else(|| Error::NotFound("such project".to_owned()))?.try_into()?;
    Viewer { login, project: project.clone(), role }.require(Role::Owner)?;
    sqlx::query("UPDATE projects SET deleted_at = NULL WHERE id = $1")
        .bind(&project)
        .execute(&app.store.write)
        .await?;
    read(&app.store, project, Role::Owner).await
}
