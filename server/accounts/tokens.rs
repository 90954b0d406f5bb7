//! Secrets that stand for a user, a project's builds, or an invitation.

use std::time::Duration;

use serde::Serialize;
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, AnyExecutor, AssertSqlSafe, FromRow, Row};
use utoipa::ToSchema;

use crate::platform::error::{Error, Result};
use crate::platform::ids::{ProjectId, TokenId, UserId, hash, random_text};
use crate::platform::limits::{MAX_SESSIONS, MAX_TOKENS};
use crate::platform::people::Person;
use crate::platform::store::now;
use crate::realtime::{Close, Hub, Sockets, Transaction};

const DAY: Duration = Duration::from_secs(24 * 60 * 60);

#[derive(Clone, Copy)]
pub enum Grant<'a> {
    Session(&'a UserId),
    Personal(&'a UserId),
    Build(&'a ProjectId),
    Invite,
    TeacherInvite,
    /// Creates the first admin.
    Setup,
}

#[derive(Serialize, FromRow, ToSchema)]
pub struct Token {
    pub id: TokenId,
    pub name: String,
    pub created_at: i64,
}

#[derive(Serialize, ToSchema)]
pub struct NewToken {
    #[serde(flatten)]
    pub details: Token,
    /// Shown only this once.
    pub token: String,
}

/// A build token or an invitation, which is nobody's own, and so says who made it.
#[derive(Serialize, ToSchema)]
pub struct MadeToken {
    #[serde(flatten)]
    pub details: Token,
    /// Null if their account is erased, or if it was made by version 0.1.0, which did not record that.
    #[schema(required)]
    pub maker: Option<Person>,
    pub maker_erased: bool,
}

impl MadeToken {
    /// A query for the tokens `t` that `rest` picks, which may have `more` columns.
    pub fn query(more: &str, rest: &str) -> AssertSqlSafe<String> {
        AssertSqlSafe(format!(
            "SELECT t.id AS token_id, t.name AS token_name, t.created_at, t.has_maker, u.id, u.username, u.name {more}
             FROM tokens t LEFT JOIN lasting_users u ON u.id = t.maker_id {rest}"
        ))
    }
}

impl FromRow<'_, AnyRow> for MadeToken {
    fn from_row(row: &AnyRow) -> sqlx::Result<Self> {
        let (id, name) = (row.try_get("token_id")?, row.try_get("token_name")?);
        let maker = Person::from_joined(row)?;
        Ok(Self {
            details: Token { id, name, created_at: row.try_get("created_at")? },
            maker_erased: maker.is_none() && row.try_get::<i64, _>("has_maker")? != 0,
            maker,
        })
    }
}

impl<'a> Grant<'a> {
    fn columns(self) -> (&'static str, Option<&'a UserId>, Option<&'a ProjectId>) {
        match self {
            Self::Session(user) => ("session", Some(user), None),
            Self::Personal(user) => ("personal", Some(user), None),
            Self::Build(project) => ("build", None, Some(project)),
            Self::Invite => ("invite", None, None),
            Self::TeacherInvite => ("teacher_invite", None, None),
            Self::Setup => ("setup", None, None),
        }
    }

    fn lifetime(self) -> Option<Duration> {
        match self {
            Self::Session(_) => Some(30 * DAY),
            Self::Invite | Self::TeacherInvite | Self::Setup => Some(7 * DAY),
            Self::Personal(_) | Self::Build(_) => None,
        }
    }

    pub async fn issue(self, database: impl AnyExecutor<'_>, name: &str) -> Result<NewToken> {
        self.issue_by(database, name, None).await
    }

    pub async fn issue_by(
        self,
        database: impl AnyExecutor<'_>,
        name: &str,
        maker: Option<&UserId>,
    ) -> Result<NewToken> {
        let (kind, user, project) = self.columns();
        let details = Token { id: TokenId::random(), name: name.to_owned(), created_at: now() };
        let token = format!("prose_{}", random_text(40));
        let listed_with = match (user, project) {
            (None, None) => "user_id IS NULL AND project_id IS NULL",
            _ => "user_id = $4 OR project_id = $5",
        };
        sqlx::query(AssertSqlSafe(format!(
            "INSERT INTO tokens (id, hash, kind, user_id, project_id, name, created_at, expires_at, maker_id, has_maker, sequence)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10,
                     (SELECT COALESCE(MAX(sequence), 0) + 1 FROM tokens WHERE {listed_with}))"
        )))
        .bind(&details.id)
        .bind(hash(&token))
        .bind(kind)
        .bind(user)
        .bind(project)
        .bind(name)
        .bind(details.created_at)
        .bind(self.lifetime().map(|lifetime| details.created_at + lifetime.as_millis() as i64))
        .bind(maker)
        .bind(i64::from(maker.is_some()))
        .execute(database)
        .await?;
        Ok(NewToken { details, token })
    }

    /// Comes before a personal or a build token is issued. Its user or its project is locked.
    pub async fn require_room(self, database: impl AnyExecutor<'_>) -> Result<()> {
        match self.list(database).await?.len() < MAX_TOKENS {
            true => Ok(()),
            false => {
                Err(Error::OverLimit(format!("There can be {MAX_TOKENS} tokens at most. Revoke one first.")))
            }
        }
    }

    /// The tokens that grant this to a user or a project, oldest first.
    pub async fn list(self, database: impl AnyExecutor<'_>) -> Result<Vec<Token>> {
        let (kind, user, project) = self.columns();
        let query = sqlx::query_as(
            "SELECT id, name, created_at FROM tokens
             WHERE kind = $1 AND (user_id = $2 OR project_id = $3) ORDER BY sequence, id",
        );
        Ok(query.bind(kind).bind(user).bind(project).fetch_all(database).await?)
    }

    /// Revokes `token` if it is one of those that grant this.
    pub async fn revoke(self, hub: &Hub, token: &TokenId) -> Result<()> {
        match self.list(&hub.store.read).await?.iter().any(|listed| listed.id == *token) {
            true => revoke(hub, token).await,
            false => Err(Error::NotFound("such token".to_owned())),
        }
    }

    /// Whether `secret` grants this. If so, it never will again.
    pub async fn spend(self, database: impl AnyExecutor<'_>, secret: &str) -> Result<bool> {
        let query = sqlx::query("DELETE FROM tokens WHERE hash = $1 AND kind = $2 AND expires_at > $3");
        Ok(query
            .bind(hash(secret))
            .bind(self.columns().0)
            .bind(now())
            .execute(database)
            .await?
            .rows_affected()
            == 1)
    }
}

/// Ends a token, and the sockets that were opened with it.
pub async fn revoke(hub: &Hub, token: &TokenId) -> Result<()> {
    let mut transaction = hub.begin().await?;
    sqlx::query("DELETE FROM tokens WHERE id = $1").bind(token).execute(&mut *transaction).await?;
    transaction.close(Sockets::OfToken(token.clone()), Close::LoggedOut);
    transaction.commit().await
}

pub async fn revoke_invitations_of(connection: &mut AnyConnection, maker: &UserId) -> Result<()> {
    sqlx::query("DELETE FROM tokens WHERE maker_id = $1 AND kind <> 'build'")
        .bind(maker)
        .execute(connection)
        .await?;
    Ok(())
}

/// A user's sessions, or else the invitations, which are nobody's.
pub async fn forget_expired(database: impl AnyExecutor<'_>, user: Option<&UserId>) -> Result<()> {
    let query = match user {
        Some(user) => sqlx::query("DELETE FROM tokens WHERE user_id = $1 AND expires_at < $2").bind(user),
        None => sqlx::query("DELETE FROM tokens WHERE user_id IS NULL AND expires_at < $1"),
    };
    query.bind(now()).execute(database).await?;
    Ok(())
}

/// Makes room for one more session.
pub async fn end_oldest_sessions(transaction: &mut Transaction, user: &UserId) -> Result<()> {
    let query = sqlx::query_scalar(
        "DELETE FROM tokens WHERE user_id = $1 AND kind = 'session' AND id NOT IN (
             SELECT id FROM tokens WHERE user_id = $1 AND kind = 'session' ORDER BY sequence DESC LIMIT $2)
         RETURNING id",
    );
    for token in query.bind(user).bind(MAX_SESSIONS as i64 - 1).fetch_all(&mut **transaction).await? {
        transaction.close(Sockets::OfToken(token), Close::LoggedOut);
    }
    Ok(())
}
