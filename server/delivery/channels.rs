//! Channels: names that games ask for, each of which points at a release.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use sqlx::{AnyExecutor, FromRow};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::{Routes, play_links, releases};
use crate::accounts::{Editor, Viewer};
use crate::platform::error::{Error, Result};
use crate::platform::http::{Input, Path, Query};
use crate::platform::ids::ProjectId;
use crate::platform::limits::{MAX_CHANNEL_CHARS, MAX_CHANNELS};
use crate::platform::store::{Store, now};
use crate::realtime::{Event, Hub, LIVE, Topic};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_channels))
        .routes(routes!(put_channel, delete_channel))
        .routes(routes!(roll_back_channel))
}

#[derive(Serialize, FromRow, ToSchema)]
struct Channel {
    name: String,
    release: i64,
    /// Where a rollback would take it.
    #[schema(required)]
    previous: Option<i64>,
    updated_at: i64,
}

#[derive(Deserialize, ToSchema)]
struct Promotion {
    release: i64,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Condition {
    /// The release that the channel must still have. If it has been moved or deleted, the answer is 409.
    from: Option<i64>,
}

impl Condition {
    fn check(&self, name: &str, channel: Option<&Channel>) -> Result<()> {
        match (self.from, channel.map(|channel| channel.release)) {
            (Some(_), None) => {
                Err(Error::Conflict(format!("“{name}” has been deleted since, so nothing was changed.")))
            }
            (Some(from), Some(release)) if from != release => Err(Error::Conflict(format!(
                "“{name}” has been moved to release {release} since, so nothing was changed."
            ))),
            _ => Ok(()),
        }
    }
}

/// A name goes into addresses and shell commands as it is.
pub fn check_name(name: &str) -> Result<()> {
    let is_plain = name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c));
    match is_plain && name.len() <= MAX_CHANNEL_CHARS {
        true => Ok(()),
        false => Err(Error::Invalid(format!(
            "A channel's name is a letter or a digit, and then more of those or - _ . up to {MAX_CHANNEL_CHARS} in all."
        ))),
    }
}

fn check_movable(name: &str) -> Result<()> {
    match name.eq_ignore_ascii_case(LIVE) {
        true => Err(Error::Conflict(
            "The channel “live” always follows the editors. Choose another name.".to_owned(),
        )),
        false => check_name(name),
    }
}

pub fn missing(name: &str) -> Error {
    Error::NotFound(format!("channel called “{name}”"))
}

pub async fn release_on(store: &Store, project: &ProjectId, name: &str) -> Result<Option<i64>> {
    let query = sqlx::query_scalar("SELECT release FROM channels WHERE project_id = $1 AND name = $2");
    Ok(query.bind(project).bind(name).fetch_optional(&store.read).await?)
}

async fn all(database: impl AnyExecutor<'_>, project: &ProjectId) -> Result<Vec<Channel>> {
    let query = sqlx::query_as(
        "SELECT name, release, previous, updated_at FROM channels WHERE project_id = $1 ORDER BY name",
    );
    Ok(query.bind(project).fetch_all(database).await?)
}

/// Moves a channel to the release, and the previous one, that `choose` picks from where it stands now.
async fn point(
    hub: &Hub,
    project: &ProjectId,
    name: String,
    condition: Condition,
    choose: impl FnOnce(Option<&Channel>) -> Result<(i64, Option<i64>)>,
) -> Result<Json<Channel>> {
    check_movable(&name)?;
    let mut transaction = hub.begin().await?;
    transaction.lock(project, Topic::Releases).await?;
    let channels = all(&mut *transaction, project).await?;
    let old = channels.iter().find(|channel| channel.name.eq_ignore_ascii_case(&name));
    if let Some(twin) = old.filter(|old| old.name != name) {
        return Err(Error::Conflict(format!("The project already has a channel called “{}”.", twin.name)));
    }
    condition.check(&name, old)?;
    let (release, previous) = choose(old)?;
    if old.is_none() && channels.len() >= MAX_CHANNELS {
        return Err(Error::OverLimit(format!("A project can have {MAX_CHANNELS} channels at most.")));
    }
    let channel = sqlx::query_as(
        "INSERT INTO channels (project_id, name, release, previous, updated_at)
         SELECT project_id, $2, number, $4, $5 FROM releases WHERE project_id = $1 AND number = $3
         ON CONFLICT (project_id, name)
         DO UPDATE SET release = excluded.release, previous = excluded.previous, updated_at = excluded.updated_at
         RETURNING name, release, previous, updated_at",
    )
    .bind(project)
    .bind(&name)
    .bind(release)
    .bind(previous)
    .bind(now())
    .fetch_optional(&mut *transaction)
    .await?
    .ok_or_else(|| releases::missing(release))?;
    transaction.publish(project, Event::Bundle { channel: name });
    transaction.commit().await?;
    Ok(Json(channel))
}

/// The project's channels, apart from `live`.
#[utoipa::path(get, path = "/projects/{project}/channels", responses((status = 200, body = Vec<Channel>)))]
async fn list_channels(State(hub): State<Hub>, member: Viewer) -> Result<Json<Vec<Channel>>> {
    Ok(Json(all(&hub.store.read, &member.project).await?))
}

/// Points a channel, new or not, at any release.
#[utoipa::path(
    put, path = "/projects/{project}/channels/{channel}",
    params(Condition), request_body = Promotion, responses((status = 200, body = Channel)),
)]
async fn put_channel(
    State(hub): State<Hub>,
    _: Editor,
    Path((project, name)): Path<(ProjectId, String)>,
    Query(condition): Query<Condition>,
    Input(Promotion { release }): Input<Promotion>,
) -> Result<Json<Channel>> {
    // A request that is sent twice must not use up the way back.
    let previous = |old: &Channel| if old.release == release { old.previous } else { Some(old.release) };
    point(&hub, &project, name, condition, |old| Ok((release, old.and_then(previous)))).await
}

/// Takes a channel back to the release that it had before. A second rollback is 409, and never undoes the first.
#[utoipa::path(
    post, path = "/projects/{project}/channels/{channel}/rollback",
    params(Condition), responses((status = 200, body = Channel)),
)]
async fn roll_back_channel(
    State(hub): State<Hub>,
    _: Editor,
    Path((project, name)): Path<(ProjectId, String)>,
    Query(condition): Query<Condition>,
) -> Result<Json<Channel>> {
    let nowhere = || {
        Error::Conflict(format!("“{name}” has no step to take back. Point it at the release that you want."))
    };
    point(&hub, &project, name.clone(), condition, |old| {
        Ok((old.ok_or_else(|| missing(&name))?.previous.ok_or_else(nowhere)?, None))
    })
    .await
}

/// Deletes a channel, and revokes its play link. Its releases stay.
#[utoipa::path(delete, path = "/projects/{project}/channels/{channel}", responses((status = 204)))]
async fn delete_channel(
    State(hub): State<Hub>,
    _: Editor,
    Path((project, name)): Path<(ProjectId, String)>,
) -> Result<StatusCode> {
    check_movable(&name)?;
    let mut transaction = hub.begin().await?;
    transaction.lock(&project, Topic::Releases).await?;
    let query = sqlx::query("DELETE FROM channels WHERE project_id = $1 AND name = $2");
    if query.bind(&project).bind(&name).execute(&mut *transaction).await?.rows_affected() == 0 {
        return Err(missing(&name));
    }
    play_links::revoke(&mut transaction, &project, &name).await?;
    transaction.commit().await?;
    Ok(StatusCode::NO_CONTENT)
}
