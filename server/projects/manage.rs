//! Listing, creating, renaming, deleting and purging projects.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use prose_lang::ProjectData;
use serde::Serialize;
use sqlx::{AnyConnection, FromRow};
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::scripts::ScriptEntry;
use super::{Routes, assignment_of};
use crate::accounts::{Login, Owner, Viewer};
use crate::build::stored_errors;
use crate::platform::error::{Error, Result};
use crate::platform::http::{Input, Name, Path, clean_name};
use crate::platform::ids::{AssignmentId, ProjectId, Version};
use crate::platform::people::Role;
use crate::platform::store::now;
use crate::platform::{publishing, standard};
use crate::realtime::{Close, Hub, Sockets};
use crate::versions::{self, Item, NewProject, Snapshot, Versions};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_projects, create_project))
        .routes(routes!(get_project, rename_project, delete_project))
        .routes(routes!(restore_project))
        .routes(routes!(purge_project))
}

#[derive(Serialize, FromRow, ToSchema)]
struct ProjectEntry {
    id: ProjectId,
    name: String,
    #[sqlx(try_from = "String")]
    role: Role,
    scripts: i64,
    members: i64,
    /// What it stores, with its history.
    bytes: i64,
    created_at: i64,
    /// Set on a deleted project, which only its owners still see.
    #[schema(required)]
    deleted_at: Option<i64>,
}

#[derive(Serialize, ToSchema)]
struct Project {
    id: ProjectId,
    name: String,
    /// Rises with every change.
    version: Version,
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

async fn describe(snapshot: &Snapshot, role: Role) -> Result<Json<Project>> {
    let (Snapshot { project: id, catalog, .. }, store) = (snapshot, snapshot.store());
    let (inputs, errors) = (snapshot.inputs().await?, stored_errors(store, id).await?);
    let assignment = assignment_of(&store.read, id).await?;
    Ok(Json(Project {
        id: id.clone(),
        name: catalog.project_name().to_owned(),
        version: snapshot.version,
        role,
        data: inputs.data.clone(),
        scripts: ScriptEntry::all(snapshot, |item| errors.get(item).copied().unwrap_or(0)),
        deleted_scripts: ScriptEntry::deleted(snapshot),
        hidden_blocks: inputs
            .host
            .as_ref()
            .map(|host| host.unsupported(&inputs.registry))
            .unwrap_or_default(),
        fixed_blocks: assignment.is_some() && versions::is_fixed(&store.read, id).await?,
        assignment,
    }))
}

/// The caller's projects, newest first. Those of a class are found through its assignments.
#[utoipa::path(get, path = "/projects", responses((status = 200, body = Vec<ProjectEntry>)))]
async fn list_projects(State(hub): State<Hub>, login: Login) -> Result<Json<Vec<ProjectEntry>>> {
    let query = sqlx::query_as(
        "SELECT p.id, p.name, m.role, p.created_at, p.deleted_at, s.bytes,
                (SELECT COUNT(name_key) FROM scripts WHERE project_id = p.id) AS scripts,
                (SELECT COUNT(*) FROM members WHERE project_id = p.id) AS members
         FROM members m JOIN projects p ON p.id = m.project_id JOIN project_storage s ON s.project_id = p.id
         WHERE m.user_id = $1 AND (p.deleted_at IS NULL OR m.role = 'owner')
           AND NOT EXISTS (SELECT 1 FROM class_projects WHERE project_id = p.id)
         ORDER BY p.sequence DESC, p.id",
    );
    Ok(Json(query.bind(&login.user.person.id).fetch_all(&hub.store.read).await?))
}

/// Creates an empty project with the standard blocks.
#[utoipa::path(post, path = "/projects", request_body = Name, responses((status = 201, body = Project)))]
async fn create_project(
    State(versions): State<Versions>,
    login: Login,
    Input(Name { name }): Input<Name>,
) -> Result<(StatusCode, Json<Project>)> {
    let content = NewProject::of(&versions, standard::project())?;
    let project = versions.create(&content, &login.user.person.id, clean_name(&name)?).await?;
    Ok((StatusCode::CREATED, describe(&*versions.current(&project).await?, Role::Owner).await?))
}

/// A project, with its lists and the names of its scripts.
#[utoipa::path(get, path = "/projects/{project}", responses((status = 200, body = Project)))]
async fn get_project(State(versions): State<Versions>, member: Viewer) -> Result<Json<Project>> {
    describe(&*versions.of(&member).await?, member.role).await
}

/// Renames a project.
#[utoipa::path(patch, path = "/projects/{project}", request_body = Name, responses((status = 204)))]
async fn rename_project(
    State(versions): State<Versions>,
    owner: Owner,
    Input(Name { name }): Input<Name>,
) -> Result<StatusCode> {
    let mut change = versions.begin(&owner).await?;
    change.rename(Item::Name, clean_name(&name)?);
    change.commit().await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Deletes a project. An owner can restore it.
#[utoipa::path(delete, path = "/projects/{project}", responses((status = 204)))]
async fn delete_project(State(hub): State<Hub>, owner: Owner) -> Result<StatusCode> {
    let mut transaction = hub.begin().await?;
    let query = sqlx::query("UPDATE projects SET deleted_at = $1 WHERE id = $2");
    query.bind(now()).bind(&owner.project).execute(&mut *transaction).await?;
    publishing::follow_deletion(&mut transaction, &owner.project).await?;
    transaction.close(Sockets::InProject(owner.project), Close::Deleted);
    transaction.commit().await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Locks a project for its owner, whether or not it is deleted, and gives which.
async fn lock_for_owner(connection: &mut AnyConnection, login: Login, project: &ProjectId) -> Result<bool> {
    let query = sqlx::query_as(
        "UPDATE projects SET version = version
         WHERE id = $1 AND EXISTS (SELECT 1 FROM members
                                   WHERE project_id = $1 AND user_id = $2 AND (deleted_at IS NULL OR role = 'owner'))
         RETURNING version, deleted_at, (SELECT role FROM members WHERE project_id = $1 AND user_id = $2)",
    );
    let found = query.bind(project).bind(&login.user.person.id).fetch_optional(connection).await?;
    let (version, deleted_at, role): (Version, Option<i64>, String) =
        found.ok_or_else(|| Error::NotFound("such project".to_owned()))?;
    Viewer { login, project: project.clone(), version, role: role.try_into()? }.require(Role::Owner)?;
    Ok(deleted_at.is_some())
}

/// Brings back a deleted project, with its members.
#[utoipa::path(post, path = "/projects/{project}/restore", responses((status = 200, body = Project)))]
async fn restore_project(
    State(versions): State<Versions>,
    login: Login,
    Path(project): Path<ProjectId>,
) -> Result<Json<Project>> {
    let mut transaction = versions.hub.begin().await?;
    lock_for_owner(&mut transaction, login, &project).await?;
    sqlx::query("UPDATE projects SET deleted_at = NULL WHERE id = $1")
        .bind(&project)
        .execute(&mut *transaction)
        .await?;
    transaction.commit().await?;
    describe(&*versions.current(&project).await?, Role::Owner).await
}

/// Removes a deleted project for good, with its history, releases and uploads.
#[utoipa::path(
    post, path = "/projects/{project}/purge",
    responses((status = 204), (status = 202, description = "It is out of reach, and still being deleted.")),
)]
async fn purge_project(
    State(hub): State<Hub>,
    login: Login,
    Path(project): Path<ProjectId>,
) -> Result<StatusCode> {
    let mut transaction = hub.begin().await?;
    if !lock_for_owner(&mut transaction, login, &project).await? {
        return Err(Error::Conflict("This project is not deleted, so it was not purged.".to_owned()));
    }
    versions::erase(&mut transaction, &[project]).await?;
    transaction.commit().await?;
    Ok(versions::erased(&hub).await)
}
