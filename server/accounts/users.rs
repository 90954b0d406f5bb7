//! User accounts.

use serde::Serialize;
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, FromRow, Row};
use utoipa::ToSchema;

use super::{Accounts, passwords, tokens};
use crate::platform::error::{Error, Result};
use crate::platform::http::clean_name;
use crate::platform::ids::{ProjectId, UserId};
use crate::platform::limits::MAX_USERNAME_CHARS;
use crate::platform::people::Person;
use crate::platform::store::{Store, is_duplicate, now};
use crate::realtime::{Close, Event, Hub, Sockets, Topic, Transaction};

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct User {
    #[serde(flatten)]
    pub person: Person,
    pub admin: bool,
    pub kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
#[schema(as = UserKind)]
pub enum Kind {
    Member,
    Teacher,
    /// Made by joining a class, or from its roster.
    Student,
}

impl Kind {
    fn as_str(self) -> &'static str {
        ["member", "teacher", "student"][self as usize]
    }
}

impl User {
    pub fn may_teach(&self) -> bool {
        self.admin || self.kind == Kind::Teacher
    }
}

impl FromRow<'_, AnyRow> for User {
    fn from_row(row: &AnyRow) -> sqlx::Result<Self> {
        let stored: String = row.try_get("kind")?;
        let kind = [Kind::Teacher, Kind::Student].into_iter().find(|kind| kind.as_str() == stored);
        let admin = row.try_get::<i64, _>("admin")? != 0;
        Ok(Self { person: Person::from_row(row)?, admin, kind: kind.unwrap_or(Kind::Member) })
    }
}

#[derive(FromRow)]
pub struct Account {
    #[sqlx(flatten)]
    pub user: User,
    pub password_hash: String,
}

/// Tablets capitalise the first letter and add a space after the word, so neither counts.
pub fn username_key(username: &str) -> String {
    username.trim().to_lowercase()
}

/// Spaces, the blank Braille cell, and what Unicode calls default-ignorable, some of which count as letters.
fn is_invisible(letter: char) -> bool {
    letter.is_whitespace()
        || matches!(letter as u32,
            0xAD | 0x34F | 0x61C | 0x115F..=0x1160 | 0x17B4..=0x17B5 | 0x180B..=0x180F | 0x200B..=0x200F
            | 0x202A..=0x202E | 0x2060..=0x206F | 0x2800 | 0x3164 | 0xFE00..=0xFE0F | 0xFEFF | 0xFFA0
            | 0xFFF0..=0xFFF8 | 0x1BCA0..=0x1BCA3 | 0x1D173..=0x1D17A | 0xE0000..=0xE0FFF)
}

/// A name that shows nothing counts as an empty one.
pub fn visible(name: &str) -> &str {
    if name.chars().all(is_invisible) { "" } else { name }
}

pub fn clean_username(username: &str) -> Result<&str> {
    let username = username.trim();
    let fits = username.starts_with(char::is_alphanumeric)
        && !username.contains(is_invisible)
        && username.chars().count() <= MAX_USERNAME_CHARS
        && username.chars().all(|letter| letter.is_alphanumeric() || "._-@".contains(letter));
    match fits {
        true => Ok(username),
        false => Err(Error::Invalid(format!(
            "A username is 1 to {MAX_USERNAME_CHARS} letters and digits, with no spaces. \
             After the first, it may also have . _ - and @."
        ))),
    }
}

impl Account {
    /// Checks the details and hashes the password, which is too slow to do inside a transaction.
    pub async fn new(username: &str, name: Option<&str>, password: &str, admin: bool) -> Result<Self> {
        let username = clean_username(username)?;
        let name = clean_name(name.filter(|name| !visible(name).is_empty()).unwrap_or(username))?;
        let person = Person { id: UserId::random(), username: username.to_owned(), name: name.to_owned() };
        Ok(Self {
            user: User { person, admin, kind: Kind::Member },
            password_hash: passwords::hash(password).await?,
        })
    }

    pub fn of_kind(mut self, kind: Kind) -> Self {
        self.user.kind = kind;
        self
    }

    pub async fn insert(self, connection: &mut AnyConnection) -> Result<User> {
        let person = &self.user.person;
        sqlx::query(
            "INSERT INTO users (id, username, username_key, name, password_hash, admin, kind, created_at)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8)",
        )
        .bind(&person.id)
        .bind(&person.username)
        .bind(username_key(&person.username))
        .bind(&person.name)
        .bind(&self.password_hash)
        .bind(i64::from(self.user.admin))
        .bind(self.user.kind.as_str())
        .bind(now())
        .execute(connection)
        .await
        .map_err(|error| match is_duplicate(&error) {
            true => Error::Conflict(format!("The username “{}” is taken. Pick another.", person.username)),
            false => error.into(),
        })?;
        Ok(self.user)
    }

    pub async fn find(store: &Store, username: &str) -> Result<Option<Self>> {
        let query = sqlx::query_as(
            "SELECT id, username, name, admin, kind, password_hash FROM users WHERE username_key = $1",
        );
        Ok(query.bind(username_key(username)).fetch_optional(&store.read).await?)
    }
}

/// It also takes `~` and an id, which unlike a username never passes to someone else.
pub async fn named(store: &Store, username: &str) -> Result<Person> {
    if let Some(id) = username.strip_prefix('~') {
        let query = sqlx::query_as("SELECT id, username, name FROM users WHERE id = $1").bind(id);
        let person = query.fetch_optional(&store.read).await?;
        return person.ok_or_else(|| Error::NotFound("such account any more".to_owned()));
    }
    let account = Account::find(store, username).await?;
    account
        .map(|account| account.user.person)
        .ok_or_else(|| Error::NotFound(format!("user called “{username}”")))
}

/// Changes the name that others see. Pages fetch it anew, and the user's open documents connect again under it.
pub async fn rename(transaction: &mut Transaction, user: &UserId, name: &str) -> Result<()> {
    let query = sqlx::query("UPDATE users SET name = $1 WHERE id = $2");
    query.bind(clean_name(visible(name))?).bind(user).execute(&mut **transaction).await?;
    let query = sqlx::query_scalar("SELECT project_id FROM members WHERE user_id = $1");
    let projects: Vec<ProjectId> = query.bind(user).fetch_all(&mut **transaction).await?;
    for project in &projects {
        transaction.publish(project, Event::Changed { what: Topic::Members });
    }
    transaction.close(Sockets::DocumentsOf(user.clone()), Close::RENAMED);
    Ok(())
}

/// Locks an account that may log in, and gives its password's hash. A login or a token that is made under this lock cannot
/// outlast a reset or a disabling that came at the same moment.
pub async fn lock(connection: &mut AnyConnection, user: &UserId) -> Result<String> {
    let query = sqlx::query_scalar(
        "UPDATE users SET disabled = 0 WHERE id = $1 AND disabled = 0 RETURNING password_hash",
    );
    let password_hash = query.bind(user).fetch_optional(connection).await?;
    password_hash.ok_or(Error::Unauthorized("This account is switched off. Ask an admin."))
}

/// For a change to who has an account, may log in or is an admin. Such changes come one at a time, and `admin` must still
/// be one, so that two cannot each remove the other.
pub async fn begin_changing(hub: &Hub, admin: Option<&UserId>) -> Result<Transaction> {
    let mut transaction = hub.begin().await?;
    lock_accounts(&mut transaction).await?;
    if let Some(admin) = admin {
        let query =
            sqlx::query("SELECT 1 FROM users WHERE id = $1 AND admin = 1 AND disabled = 0").bind(admin);
        let found = query.fetch_optional(&mut *transaction).await?;
        found.ok_or_else(|| Error::Forbidden("You are no longer an admin.".to_owned()))?;
    }
    Ok(transaction)
}

/// Makes other such changes wait. It comes before any other lock.
pub async fn lock_accounts(transaction: &mut Transaction) -> Result<()> {
    Ok(transaction.store().lock(transaction, "accounts", false).await?)
}

/// Whether an admin other than this user can log in.
pub async fn has_other_admin(connection: &mut AnyConnection, user: &UserId) -> Result<bool> {
    let query = sqlx::query("SELECT 1 FROM users WHERE admin = 1 AND disabled = 0 AND id <> $1 LIMIT 1");
    Ok(query.bind(user).fetch_optional(connection).await?.is_some())
}

pub fn last_admin(username: &str) -> String {
    format!("“{username}” is the last admin. Make someone else an admin first.")
}

/// Ends the user's sessions and tokens, and their sockets. The invitations that they made go too, since each is a way back in.
pub async fn end_logins(transaction: &mut Transaction, user: &UserId) -> Result<()> {
    tokens::revoke_invitations_of(transaction, user).await?;
    sqlx::query("DELETE FROM tokens WHERE user_id = $1").bind(user).execute(&mut **transaction).await?;
    transaction.close(Sockets::OfUser(user.clone()), Close::LoggedOut);
    Ok(())
}

/// Also ends their sessions, tokens and connections to a sign-in provider, since someone else may have made them.
pub async fn replace_password(hub: &Hub, user: &UserId, password: &str) -> Result<()> {
    let password_hash = passwords::hash(password).await?;
    let mut transaction = hub.begin().await?;
    let query = sqlx::query("UPDATE users SET password_hash = $1 WHERE id = $2");
    query.bind(password_hash).bind(user).execute(&mut *transaction).await?;
    end_logins(&mut transaction, user).await?;
    let query = sqlx::query("DELETE FROM identities WHERE user_id = $1 AND connected = 1");
    query.bind(user).execute(&mut *transaction).await?;
    transaction.commit().await
}

/// Replaces the password, closes the user's sockets, and lets them try again at once.
pub async fn reset_password(accounts: &Accounts, person: &Person, password: &str) -> Result<()> {
    replace_password(&accounts.hub, &person.id, password).await?;
    accounts.throttle.forgive(&person.username);
    tracing::info!(user = %person.id, "password reset");
    Ok(())
}
