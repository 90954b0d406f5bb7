//! The sessions, tokens and passwords that came back with a backup. Any of them may have been ended since it was made,
//! and nothing says which.

use serde::Serialize;
use sqlx::{AnyConnection, AnyExecutor, Executor, FromRow};
use utoipa::ToSchema;

use crate::accounts::{Login, users};
use crate::platform::error::Result;
use crate::platform::ids::{TokenId, UserId};
use crate::platform::store::now;
use crate::realtime::{Close, Hub, Sockets};

#[derive(Serialize, FromRow, ToSchema)]
#[schema(as = RestoredCredentials)]
pub struct Counts {
    pub sessions: i64,
    pub personal_tokens: i64,
    pub build_tokens: i64,
    pub passwords: i64,
}

macro_rules! with_restored_password {
    ($query:literal) => {
        concat!(
            $query,
            " AND SUBSTR(password_hash, CAST(LENGTH(password_hash) - 7 AS INTEGER)) = restored_password"
        )
    };
}

/// Invitations end at once: one may have been used since, and nothing that is running depends on them.
pub(super) async fn mark(connection: &mut AnyConnection) -> Result<()> {
    for statement in [
        "DELETE FROM tokens WHERE kind NOT IN ('session', 'personal', 'build')",
        "UPDATE tokens SET restored = 1",
        "UPDATE users SET restored_password = SUBSTR(password_hash, CAST(LENGTH(password_hash) - 7 AS INTEGER))
         WHERE password_hash <> ''",
    ] {
        connection.execute(statement).await?;
    }
    Ok(())
}

/// Those that still work, and that `revoke` would end.
pub async fn count(database: impl AnyExecutor<'_>, caller: Option<&Login>) -> Result<Counts> {
    let query = sqlx::query_as(concat!(
        "SELECT COUNT(CASE WHEN kind = 'session' THEN 1 END) AS sessions,
                COUNT(CASE WHEN kind = 'personal' THEN 1 END) AS personal_tokens,
                COUNT(CASE WHEN kind = 'build' THEN 1 END) AS build_tokens, (",
        with_restored_password!("SELECT COUNT(*) FROM users WHERE id <> $2"),
        ") AS passwords FROM tokens WHERE restored = 1 AND id <> $1 AND (expires_at IS NULL OR expires_at > $3)"
    ));
    let (token, user) = spared(caller);
    Ok(query.bind(token).bind(user).bind(now()).fetch_one(database).await?)
}

/// An admin keeps the login that they came with, and their password, so that they cannot lock themselves out.
fn spared(caller: Option<&Login>) -> (&str, &str) {
    caller.map_or(("", ""), |login| (login.token.as_ref(), login.user.person.id.as_ref()))
}

/// What has been made since the restore stays, unless a password that now ends could have made it.
pub async fn revoke(hub: &Hub, caller: Option<&Login>, with_passwords: bool) -> Result<Counts> {
    let (token, user) = spared(caller);
    let mut transaction = hub.begin().await?;
    let counts = count(&mut *transaction, caller).await?;
    let query = sqlx::query_scalar("DELETE FROM tokens WHERE restored = 1 AND id <> $1 RETURNING id");
    let tokens: Vec<TokenId> = query.bind(token).fetch_all(&mut *transaction).await?;
    tokens.into_iter().for_each(|token| transaction.close(Sockets::OfToken(token), Close::LoggedOut));
    if with_passwords {
        let query = sqlx::query_scalar(concat!(
            with_restored_password!(
                "UPDATE users SET password_hash = '', restored_password = NULL WHERE id <> $1"
            ),
            " RETURNING id"
        ));
        let locked_out: Vec<UserId> = query.bind(user).fetch_all(&mut *transaction).await?;
        for user in &locked_out {
            users::end_logins(&mut transaction, user).await?;
            // As with a new password: whoever knew the old one may have connected a sign-in of their own.
            let query = sqlx::query("DELETE FROM identities WHERE user_id = $1 AND connected = 1");
            query.bind(user).execute(&mut *transaction).await?;
        }
    }
    transaction.commit().await?;
    Ok(Counts { passwords: if with_passwords { counts.passwords } else { 0 }, ..counts })
}
