//! A teacher's pause and mute. They go with the student, so they hold in projects of their own too.

use std::time::Duration;

use axum::Json;
use axum::extract::State;
use prose_stage::run::Hold;
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::Routes;
use crate::accounts::Login;
use crate::platform::error::Result;
use crate::platform::ids::UserId;
use crate::platform::store::{Store, now};
use crate::realtime::Hub;

/// The database is asked, because the teacher may be on another node.
const POLL_INTERVAL: Duration = Duration::from_secs(1);

pub fn routes() -> Routes {
    Routes::new().routes(routes!(get_hold))
}

/// The milliseconds that each has left, or 0. With them a page that loses its connection still lets go in time.
#[derive(Default, Serialize, ToSchema)]
struct HoldTimes {
    paused_for: i64,
    muted_for: i64,
}

/// What the caller's teachers ask of their games. The sockets of the caller's projects say when it changes.
#[utoipa::path(get, path = "/session/hold", responses((status = 200, body = HoldTimes)))]
async fn get_hold(State(hub): State<Hub>, login: Login) -> Result<Json<HoldTimes>> {
    Ok(Json(hold_on(&hub.store, &login.user.person.id).await?.unwrap_or_default()))
}

/// `None` for someone who is in no class.
async fn hold_on(store: &Store, user: &UserId) -> sqlx::Result<Option<HoldTimes>> {
    let query = sqlx::query_as(
            "SELECT MAX(c.paused_until), MAX(c.muted_until) FROM class_members m JOIN classes c ON c.id = m.class_id
             WHERE m.user_id = $1 AND m.role = 'student' AND c.archived_at IS NULL",
        );
    let (paused, muted): (Option<i64>, Option<i64>) = query.bind(user).fetch_one(&store.read).await?;
    let left = |until: i64| (until - now()).max(0);
    Ok(paused
        .zip(muted)
        .map(|(paused, muted)| HoldTimes { paused_for: left(paused), muted_for: left(muted) }))
}

/// Waits until the hold on `user` is another than `known`.
pub async fn next_hold(known: Hold, store: &Store, user: &UserId) -> Hold {
    let hold_of = |times: HoldTimes| Hold { paused: times.paused_for > 0, muted: times.muted_for > 0 };
    loop {
        match hold_on(store, user).await.map(|times| times.map(hold_of)) {
            Ok(hold) if hold.unwrap_or_default() != known => return hold.unwrap_or_default(),
            Ok(None) => std::future::pending().await,
            _ => tokio::time::sleep(POLL_INTERVAL).await,
        }
    }
}
