//! Turning play links on, and revoking them. The view `publishers` says who may; `visits.rs` serves the visitors.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use sqlx::{AnyConnection, FromRow};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::{Delivery, Game, Routes, Which, channels};
use crate::accounts::{Admin, Login, Viewer};
use crate::platform::error::{Error, Result};
use crate::platform::http::{Path, Query};
use crate::platform::ids::{PlayLinkId, ProjectId};
use crate::platform::people::Role;
use crate::realtime::{Event, Hub, LIVE, Topic};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_play_links))
        .routes(routes!(turn_on_play_link, revoke_play_link))
        .routes(routes!(list_all_play_links))
        .routes(routes!(revoke_any_play_link))
}

#[derive(Serialize, FromRow, ToSchema)]
struct PlayLink {
    /// Its page is `/play/ID`.
    id: PlayLinkId,
    channel: String,
    /// The name of who turned it on. It is `null` while the link is off.
    #[schema(required)]
    publisher: Option<String>,
}

#[derive(Serialize, ToSchema)]
struct PlayLinks {
    links: Vec<PlayLink>,
    /// Why the caller may not turn one on, if they may not.
    #[schema(required)]
    refusal: Option<&'static str>,
    is_student_work: bool,
}

#[derive(Serialize, FromRow, ToSchema)]
struct OpenPlayLink {
    id: PlayLinkId,
    project_name: String,
    channel: String,
    publisher_name: String,
    publisher_username: String,
    /// The names of the students whose work it is, with commas between them.
    #[schema(required)]
    students: Option<String>,
}

/// What the project is, and what the caller is to it.
struct Standing {
    may_publish: bool,
    is_student_work: bool,
    is_in_class: bool,
}

impl Standing {
    async fn of(connection: &mut AnyConnection, member: &Viewer) -> Result<Self> {
        let query = sqlx::query_as(
            "SELECT (SELECT COUNT(*) FROM publishers WHERE project_id = $1 AND user_id = $2),
                    (SELECT COUNT(*) FROM student_projects WHERE project_id = $1),
                    (SELECT COUNT(*) FROM class_projects WHERE project_id = $1)",
        );
        let (publishers, students, classes): (i64, i64, i64) =
            query.bind(&member.project).bind(member.id()).fetch_one(connection).await?;
        Ok(Self { may_publish: publishers > 0, is_student_work: students > 0, is_in_class: classes > 0 })
    }

    fn refusal(&self) -> Option<&'static str> {
        match self {
            Self { may_publish: true, .. } => None,
            Self { is_in_class: true, .. } => Some("Only a teacher of the class can turn a play link on."),
            Self { is_student_work: true, .. } => Some(
                "This is a student’s work, so only a teacher can turn a play link on. They must be an owner of the project.",
            ),
            _ => Some("Only an owner can turn a play link on."),
        }
    }

    fn require_publisher(&self) -> Result<()> {
        self.refusal().map_or(Ok(()), |why| Err(Error::Forbidden(why.to_owned())))
    }
}

/// The project's play links. One is off when the person who turned it on no longer answers for it.
#[utoipa::path(get, path = "/projects/{project}/play-links", responses((status = 200, body = PlayLinks)))]
async fn list_play_links(State(hub): State<Hub>, member: Viewer) -> Result<Json<PlayLinks>> {
    let mut connection = hub.store.read.acquire().await?;
    let query = sqlx::query_as(
        "SELECT id, channel,
                (SELECT u.name FROM open_play_links o JOIN users u ON u.id = o.publisher_id WHERE o.id = l.id) AS publisher
         FROM play_links l WHERE project_id = $1 ORDER BY channel",
    );
    let links = query.bind(&member.project).fetch_all(&mut *connection).await?;
    let standing = Standing::of(&mut connection, &member).await?;
    Ok(Json(PlayLinks { links, refusal: standing.refusal(), is_student_work: standing.is_student_work }))
}

/// Turns a channel's play link on, with the address that it has if it has one. It takes an owner, and for a student's
/// work a teacher. 409 if the channel has nothing that can be played.
#[utoipa::path(put, path = "/projects/{project}/play-links/{channel}", responses((status = 200, body = PlayLink)))]
async fn turn_on_play_link(
    State(delivery): State<Delivery>,
    member: Viewer,
    Path((project, channel)): Path<(ProjectId, String)>,
) -> Result<Json<PlayLink>> {
    let hub = &delivery.hub;
    Standing::of(&mut *hub.store.read.acquire().await?, &member).await?.require_publisher()?;
    Game::find(&delivery, &project, member.version, &Which::channel(channel.clone())).await?;

    let mut transaction = hub.begin().await?;
    transaction.lock(&project, Topic::Releases).await?;
    // The role or the channel may have gone while the game was being made.
    Standing::of(&mut transaction, &member).await?.require_publisher()?;
    let query = sqlx::query_scalar(
        "INSERT INTO play_links (id, project_id, channel, publisher_id) SELECT $1, $2, $3, $4
         WHERE $3 = $5 OR EXISTS (SELECT 1 FROM channels WHERE project_id = $2 AND name = $3)
         ON CONFLICT (project_id, channel) DO UPDATE SET publisher_id = excluded.publisher_id RETURNING id",
    );
    let query = query.bind(PlayLinkId::random()).bind(&project).bind(&channel).bind(member.id()).bind(LIVE);
    let id = query.fetch_optional(&mut *transaction).await?.ok_or_else(|| channels::missing(&channel))?;
    transaction.commit().await?;
    tracing::info!(by = %member.id(), %project, "play link turned on");
    Ok(Json(PlayLink { id, channel, publisher: Some(member.login.user.person.name) }))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Meant {
    /// The link that the caller has seen. 404 if the channel has another by now.
    id: Option<PlayLinkId>,
}

/// Revokes a channel's play link for good. It takes an editor, or someone who may turn it on.
#[utoipa::path(delete, path = "/projects/{project}/play-links/{channel}", params(Meant), responses((status = 204)))]
async fn revoke_play_link(
    State(hub): State<Hub>,
    member: Viewer,
    Path((project, channel)): Path<(ProjectId, String)>,
    Query(meant): Query<Meant>,
) -> Result<StatusCode> {
    if !Standing::of(&mut *hub.store.read.acquire().await?, &member).await?.may_publish {
        member.require(Role::Editor)?;
    }
    let mut transaction = hub.begin().await?;
    transaction.lock(&project, Topic::Releases).await?;
    let revoked = revoke(&mut transaction, &project, &channel).await?;
    revoked.filter(|id| meant.id.is_none_or(|meant| meant == *id)).ok_or_else(missing)?;
    transaction.commit().await?;
    tracing::info!(by = %member.id(), %project, "play link revoked");
    Ok(StatusCode::NO_CONTENT)
}

/// Gives the link that the channel had.
pub async fn revoke(
    connection: &mut AnyConnection,
    project: &ProjectId,
    channel: &str,
) -> Result<Option<PlayLinkId>> {
    let query =
        sqlx::query_scalar("DELETE FROM play_links WHERE project_id = $1 AND channel = $2 RETURNING id");
    Ok(query.bind(project).bind(channel).fetch_optional(connection).await?)
}

fn missing() -> Error {
    Error::NotFound("such play link any more".to_owned())
}

/// Every play link that is on, for an admin.
#[utoipa::path(get, path = "/play-links", responses((status = 200, body = Vec<OpenPlayLink>)))]
async fn list_all_play_links(State(hub): State<Hub>, _: Admin) -> Result<Json<Vec<OpenPlayLink>>> {
    let query = sqlx::query_as(
        "SELECT l.id, p.name AS project_name, l.channel, u.name AS publisher_name, u.username AS publisher_username,
                (SELECT string_agg(name, ', ' ORDER BY name) FROM users
                 WHERE id IN (SELECT user_id FROM student_authors WHERE project_id = p.id)) AS students
         FROM open_play_links l JOIN projects p ON p.id = l.project_id JOIN users u ON u.id = l.publisher_id
         ORDER BY p.name, p.id, l.channel",
    );
    Ok(Json(query.fetch_all(&hub.store.read).await?))
}

/// Revokes any project's play link, for an admin.
#[utoipa::path(delete, path = "/play-links/{link}", responses((status = 204)))]
async fn revoke_any_play_link(
    State(hub): State<Hub>,
    _: Admin,
    login: Login,
    Path(link): Path<PlayLinkId>,
) -> Result<StatusCode> {
    let mut transaction = hub.begin().await?;
    let query = sqlx::query_scalar("DELETE FROM play_links WHERE id = $1 RETURNING project_id");
    let project: ProjectId = query.bind(link).fetch_optional(&mut *transaction).await?.ok_or_else(missing)?;
    transaction.publish(&project, Event::Changed { what: Topic::Releases });
    transaction.commit().await?;
    tracing::info!(by = %login.user.person.id, %project, "play link revoked");
    Ok(StatusCode::NO_CONTENT)
}
