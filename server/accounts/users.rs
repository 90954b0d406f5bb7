//! User accounts.

use serde::Serialize;
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, FromRow, Row};
use utoipa::ToSchema;

use super::passwords;
use crate::error::{Error, Result};
use crate::http::clean_name;
use crate::ids::UserId;
use crate::limits::MAX_USERNAME_CHARS;
use crate::store::{Store, is_duplicate, now};

/// A user as others see them.
#[derive(Clone, Debug, PartialEq, Serialize, FromRow, ToSchema)]
pub struct Person {
    pub id: UserId,
    pub username: String,
    pub name: String,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct User {
    #[serde(flatten)]
    pub person: Person,
    pub admin: bool,
}

impl FromRow<'_, AnyRow> for User {
    fn from_row(row: &AnyRow) -> sqlx::Result<Self> {
        Ok(Self { person: Person::from_row(row)?, admin: row.try_get::<i64, _>("admin")? != 0 })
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

impl Account {
    /// Checks the details and hashes the password, which is too slow to do inside a transaction.
    pub async fn new(username: &str, name: Option<&str>, password: &str, admin: bool) -> Result<Self> {
        let username = username.trim();
        let fits = username.starts_with(char::is_alphanumeric)
            && username.chars().count() <= MAX_USERNAME_CHARS
            && username.chars().all(|letter| letter.is_alphanumeric() || "._-@".contains(letter));
        if !fits {
            return Err(Error::Invalid(format!(
                "A username is 1 to {MAX_USERNAME_CHARS} letters and digits, with no spaces. \
                 After the first, it may also have . _ - and @."
            )));
        }
        let name = clean_name(name.filter(|name| !name.trim().is_empty()).unwrap_or(username))?;
        let person = Person { id: UserId::random(), username: username.to_owned(), name: name.to_owned() };
        Ok(Self { user: User { person, admin }, password_hash: passwords::hash(password).await? })
    }

    pub async fn insert(self, connection: &mut AnyConnection) -> Result<User> {
        let person = &self.user.person;
        sqlx::query(
            "INSERT INTO users (id, username, username_key, name, password_hash, admin, created_at)
             VALUES ($1, $2, $3, $4, $5, $6, $7)",
        )
        .bind(&person.id)
        .bind(&person.username)
        .bind(username_key(&person.username))
        .bind(&person.name)
        .bind(&self.password_hash)
        .bind(i64::from(self.user.admin))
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
            "SELECT id, username, name, admin, password_hash FROM users WHERE username_key = $1",
        );
        Ok(query.bind(username_key(username)).fetch_optional(&store.read).await?)
    }
}

pub async fn named(store: &Store, username: &str) -> Result<Person> {
    let account = Account::find(store, username).await?;
    account
        .map(|account| account.user.person)
        .ok_or_else(|| Error::NotFound(format!("user called “{username}”")))
}
