//! What an admin sees of backups, and of the last restore.

use std::path::PathBuf;

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::credentials::{self, Counts};
use crate::accounts::{Admin, Login};
use crate::operations::{Operations, Routes};
use crate::platform::error::Result;
use crate::platform::http::Input;
use crate::platform::store::{Store, now};
use crate::realtime::Hub;

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(get_backups))
        .routes(routes!(dismiss_restore))
        .routes(routes!(revoke_restored))
}

#[derive(Serialize, ToSchema)]
#[schema(as = BackupOutcome)]
pub struct Outcome {
    /// When it began.
    pub at: i64,
    /// By the server's clock, and below zero if that has been set back.
    pub age_seconds: i64,
    /// The file's path, or the failure's cause.
    detail: String,
}

#[derive(Serialize, ToSchema)]
#[schema(as = BackupOutcomes)]
pub struct Outcomes {
    /// The last backup, whether by the schedule or by `prose backup`.
    #[schema(required)]
    pub made: Option<Outcome>,
    /// The last failure, unless a backup has been made since.
    #[schema(required)]
    pub failed: Option<Outcome>,
}

impl Outcomes {
    pub async fn read(store: &Store) -> Result<Self> {
        let read = async |outcome: &str| {
            let query = sqlx::query_as("SELECT at, detail FROM backup_outcomes WHERE outcome = $1");
            let row: Option<(i64, String)> = query.bind(outcome).fetch_optional(&store.read).await?;
            Ok::<_, sqlx::Error>(row.map(|(at, detail)| Outcome {
                at,
                age_seconds: (now() - at) / 1000,
                detail,
            }))
        };
        Ok(Self { made: read("made").await?, failed: read("failed").await? })
    }

    pub(super) async fn record(store: &Store, at: i64, outcome: &anyhow::Result<PathBuf>) -> Result<()> {
        let (outcome, detail) = match outcome {
            Ok(file) => ("made", file.display().to_string()),
            Err(error) => ("failed", format!("{error:#}")),
        };
        let mut transaction = store.begin().await?;
        store.lock(&mut transaction, "backup outcomes", false).await?;
        let query = sqlx::query("DELETE FROM backup_outcomes WHERE outcome IN ($1, 'failed')");
        query.bind(outcome).execute(&mut *transaction).await?;
        let query = sqlx::query("INSERT INTO backup_outcomes (outcome, at, detail) VALUES ($1, $2, $3)");
        query.bind(outcome).bind(at).bind(detail).execute(&mut *transaction).await?;
        Ok(transaction.commit().await?)
    }
}

#[derive(Serialize, ToSchema)]
struct Backups {
    #[serde(flatten)]
    outcomes: Outcomes,
    /// Where this node writes scheduled backups.
    #[schema(required)]
    folder: Option<String>,
    /// Until an admin has dismissed it.
    #[schema(required)]
    restore: Option<LastRestore>,
}

#[derive(Serialize, ToSchema)]
struct LastRestore {
    at: i64,
    /// When the newest change in the backup was made.
    as_of: i64,
    /// Those from the backup that still work, but for the caller's password and the login that they came with.
    credentials: Counts,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Revocation {
    /// Also end each password that has not been changed since the restore. Its user then needs a new one.
    passwords: Option<bool>,
}

/// The last backup, its failure, and what came back with the last restore.
#[utoipa::path(get, path = "/backups", responses((status = 200, body = Backups)))]
async fn get_backups(
    State(Operations { hub, backups, .. }): State<Operations>,
    _: Admin,
    login: Login,
) -> Result<Json<Backups>> {
    let query = sqlx::query_as("SELECT at, as_of FROM last_restore WHERE reviewed = 0");
    let restore = match query.fetch_optional(&hub.store.read).await? {
        Some((at, as_of)) => Some(LastRestore {
            at,
            as_of,
            credentials: credentials::count(&hub.store.read, Some(&login)).await?,
        }),
        None => None,
    };
    let folder = backups.map(|schedule| schedule.folder.display().to_string());
    Ok(Json(Backups { outcomes: Outcomes::read(&hub.store).await?, folder, restore }))
}

/// Dismisses the notice of the last restore, for all admins.
#[utoipa::path(delete, path = "/backups/restore", responses((status = 204)))]
async fn dismiss_restore(State(hub): State<Hub>, _: Admin) -> Result<StatusCode> {
    sqlx::query("UPDATE last_restore SET reviewed = 1").execute(&hub.store.write).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Ends the sessions and tokens that came back with the last restore, and says how many. The caller's login stays.
#[utoipa::path(post, path = "/backups/restore/revoke", request_body = Revocation, responses((status = 200, body = Counts)))]
async fn revoke_restored(
    State(hub): State<Hub>,
    _: Admin,
    login: Login,
    Input(Revocation { passwords }): Input<Revocation>,
) -> Result<Json<Counts>> {
    let counts = credentials::revoke(&hub, Some(&login), passwords == Some(true)).await?;
    tracing::info!(by = %login.user.person.id, passwords, "restored credentials ended");
    Ok(Json(counts))
}
