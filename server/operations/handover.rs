//! Giving a new owner to the projects, and a new teacher to the classes, that nobody looks after any more. Whatever still
//! has an owner or a teacher who can log in is not even named, so this is no way into it.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use sqlx::{AnyConnection, FromRow};
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::Routes;
use crate::accounts::{Admin, Login, users};
use crate::classes;
use crate::platform::error::{Error, Result};
use crate::platform::http::{Input, Path};
use crate::platform::ids::{ClassId, ProjectId, UserId};
use crate::platform::people::Role;
use crate::platform::store::Flag;
use crate::realtime::{Hub, Topic};

pub fn routes() -> Routes {
    Routes::new().routes(routes!(list_orphans, hand_over_orphans))
}

#[derive(Serialize, ToSchema)]
pub struct Orphans {
    /// Every owner of these is disabled.
    pub projects: Vec<OrphanedProject>,
    /// Every teacher of these is disabled, or may no longer teach.
    pub classes: Vec<OrphanedClass>,
}

#[derive(Serialize, FromRow, ToSchema)]
pub struct OrphanedProject {
    pub id: ProjectId,
    pub name: String,
    /// Its owner has deleted it, and the new one can restore it.
    #[sqlx(try_from = "Flag")]
    pub in_trash: bool,
}

#[derive(Serialize, FromRow, ToSchema)]
pub struct OrphanedClass {
    pub id: ClassId,
    pub name: String,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Handover {
    /// A username. For a class, that of a teacher or an admin.
    pub to: String,
    #[serde(default)]
    pub projects: Vec<ProjectId>,
    #[serde(default)]
    pub classes: Vec<ClassId>,
}

impl Orphans {
    pub async fn of(connection: &mut AnyConnection, user: &UserId) -> Result<Self> {
        let projects = sqlx::query_as(
            "SELECT p.id, p.name, CASE WHEN p.deleted_at IS NULL THEN 0 ELSE 1 END AS in_trash
             FROM members m JOIN projects p ON p.id = m.project_id WHERE m.user_id = $1 AND m.role = 'owner'
             AND NOT EXISTS (SELECT 1 FROM members o JOIN users u ON u.id = o.user_id
                             WHERE o.project_id = p.id AND o.role = 'owner' AND u.disabled = 0)
             ORDER BY p.name, p.id",
        );
        let classes = sqlx::query_as(
            "SELECT c.id, c.name FROM class_members m JOIN classes c ON c.id = m.class_id
             WHERE m.user_id = $1 AND m.role IN ('teacher', 'suspended')
             AND NOT EXISTS (SELECT 1 FROM class_members o JOIN users u ON u.id = o.user_id
                             WHERE o.class_id = c.id AND o.role = 'teacher' AND u.disabled = 0)
             ORDER BY c.name, c.id",
        );
        Ok(Self {
            projects: projects.bind(user).fetch_all(&mut *connection).await?,
            classes: classes.bind(user).fetch_all(connection).await?,
        })
    }
}

impl Handover {
    /// All of it, or nothing. `by` is the admin, unless it is a command.
    pub async fn carry_out(mut self, hub: &Hub, from: &UserId, by: Option<&UserId>) -> Result<()> {
        if self.projects.is_empty() && self.classes.is_empty() {
            return Err(Error::Invalid("Choose a project or a class to hand over.".to_owned()));
        }
        let heir = users::named(&hub.store, &self.to).await?;
        let mut transaction = users::begin_changing(hub, by).await?;
        let orphans = Orphans::of(&mut transaction, from).await?;
        if !self.projects.iter().all(|id| orphans.projects.iter().any(|it| it.id == *id))
            || !self.classes.iter().all(|id| orphans.classes.iter().any(|it| it.id == *id))
        {
            return Err(Error::Conflict(
                "Nothing was handed over. Some of it is not theirs, or has an owner or a teacher who can log in."
                    .to_owned(),
            ));
        }
        let enabled = sqlx::query("SELECT 1 FROM users WHERE id = $1 AND disabled = 0").bind(&heir.id);
        if enabled.fetch_optional(&mut *transaction).await?.is_none() {
            return Err(Error::Conflict(format!(
                "{} is disabled, so they cannot take anything over.",
                heir.name
            )));
        }
        if !self.classes.is_empty() && classes::active_teacher(&mut transaction, &self.to).await?.is_none() {
            return Err(Error::Conflict(format!(
                "{} is not a teacher, so they cannot take a class over.",
                heir.name
            )));
        }
        for class in &self.classes {
            classes::appoint(&mut transaction, class, &heir.id).await?;
        }
        // In the order in which all others lock them.
        self.projects.sort();
        for project in &self.projects {
            transaction.lock(project, Topic::Members).await?;
            transaction.set_role(project, &heir.id, Some(Role::Owner)).await?;
            transaction.set_role(project, from, Some(Role::Editor)).await?;
        }
        transaction.commit().await?;
        let by = by.map(tracing::field::display);
        tracing::info!(by, %from, to = %heir.id, projects = ?self.projects, classes = ?self.classes, "handed over");
        Ok(())
    }
}

/// Someone's projects and classes that can be handed over, since nobody who can log in owns or teaches them.
#[utoipa::path(get, path = "/users/{username}/handover", responses((status = 200, body = Orphans)))]
async fn list_orphans(
    State(hub): State<Hub>,
    _: Admin,
    Path(username): Path<String>,
) -> Result<Json<Orphans>> {
    let person = users::named(&hub.store, &username).await?;
    Orphans::of(&mut *hub.store.begin_reading().await?, &person.id).await.map(Json)
}

/// Makes someone else the owner of these projects and a teacher of these classes. The former owner stays as an editor.
#[utoipa::path(post, path = "/users/{username}/handover", request_body = Handover, responses((status = 204)))]
async fn hand_over_orphans(
    State(hub): State<Hub>,
    _: Admin,
    login: Login,
    Path(username): Path<String>,
    Input(handover): Input<Handover>,
) -> Result<StatusCode> {
    let person = users::named(&hub.store, &username).await?;
    handover.carry_out(&hub, &person.id, Some(&login.user.person.id)).await?;
    Ok(StatusCode::NO_CONTENT)
}
