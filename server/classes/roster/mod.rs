//! Adding a whole list of students to a class.

mod cards;
mod lines;
mod plain;
mod sheet;

use std::collections::HashSet;

use axum::Json;
use axum::extract::State;
use encoding_rs::Encoding;
use futures_util::{StreamExt, TryStreamExt, stream};
use serde::{Deserialize, Serialize};
use sqlx::FromRow;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

pub use cards::{LoginCard, random_password};
use sheet::{Row, Sheet};

use super::access::Teacher;
use super::grants::Scope;
use super::{grants, joining, lock};
use crate::accounts::passwords;
use crate::accounts::users::{self, Account, Kind, username_key};
use crate::classes::Routes;
use crate::classes::School;
use crate::platform::blocking;
use crate::platform::error::{Error, Result};
use crate::platform::http::{File, Query, clean_name};
use crate::platform::limits::MAX_JSON_BYTES;
use crate::platform::people::Person;
use crate::platform::store::Store;

/// Few enough that other people's logins still get their turn.
const HASHES_AT_ONCE: usize = 2;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(import_roster))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
struct ImportOptions {
    /// Only says what would happen. The passwords that it shows are not the ones that an import makes.
    preview: Option<bool>,
    /// Such as `windows-1252`, for a file that is neither UTF-8 nor marked as UTF-16.
    encoding: Option<String>,
}

#[derive(Serialize, ToSchema)]
struct Roster {
    cards: Vec<LoginCard>,
    /// A title above the names, remarks, people whose role is not a student's, and those who were removed from the class.
    left_out: Vec<String>,
}

/// A student of this class, or of another of the teacher's.
#[derive(FromRow)]
struct Known {
    #[sqlx(flatten)]
    person: Person,
    here: i64,
    former: i64,
}

/// What becomes of a row.
enum Entrant {
    New {
        name: String,
        username: String,
        password: String,
    },
    Known(Person),
    /// Only **Take back**, or the code, brings them in again.
    Removed(Person),
}

/// Adds the students of a CSV file: all of them, or with a faulty row none. Those already in the class are left
/// as they are, so a list can be sent again when it has grown.
#[utoipa::path(
    post, path = "/classes/{class}/roster", params(ImportOptions),
    request_body(content = String, content_type = "text/csv"), responses((status = 200, body = Roster)),
)]
async fn import_roster(
    State(school): State<School>,
    teacher: Teacher,
    Query(options): Query<ImportOptions>,
    file: File<MAX_JSON_BYTES>,
) -> Result<Json<Roster>> {
    teacher.require_active()?;
    let text = match options.encoding {
        None => file.text("The list")?,
        Some(label) => Encoding::for_label(label.as_bytes())
            .map(|encoding| encoding.decode(&file.0).0.into_owned())
            .ok_or_else(|| Error::Invalid(format!("“{label}” is not the name of an encoding.")))?,
    };
    let Sheet { rows, mut left_out } = blocking(|| sheet::read(&text)).map_err(Error::Invalid)?;
    joining::check_room(rows.len())?;
    let entrants = plan(&school.hub.store, &teacher, rows).await?;
    if options.preview != Some(true) {
        admit(&school, &teacher, &entrants).await?;
    }
    let mut cards = Vec::new();
    for entrant in entrants {
        match entrant {
            Entrant::New { name, username, password } => {
                cards.push(LoginCard { name, username, password: Some(password) })
            }
            Entrant::Known(Person { name, username, .. }) => {
                cards.push(LoginCard { name, username, password: None })
            }
            Entrant::Removed(person) => left_out.push(format!("{} (removed from this class)", person.name)),
        }
    }
    Ok(Json(Roster { cards, left_out }))
}

/// A row never brings in an account that the teacher does not already teach.
async fn plan(store: &Store, teacher: &Teacher, rows: Vec<Row>) -> Result<Vec<Entrant>> {
    let query = sqlx::query_as(
        "SELECT u.id, u.username, u.name, MAX(CASE WHEN m.class_id = $1 THEN 1 ELSE 0 END) AS here,
                MAX(CASE WHEN m.role = 'former' THEN 1 ELSE 0 END) AS former
         FROM class_members t JOIN class_members m ON m.class_id = t.class_id JOIN users u ON u.id = m.user_id
         WHERE t.user_id = $2 AND t.role = 'teacher' AND (m.role = 'student' OR m.role = 'former' AND m.class_id = $1)
         GROUP BY u.id, u.username, u.name, u.username_key ORDER BY u.username_key",
    );
    let known: Vec<Known> = query.bind(&teacher.class).bind(teacher.id()).fetch_all(&store.read).await?;
    let listed: HashSet<String> =
        rows.iter().filter_map(|row| row.username.as_deref()).map(username_key).collect();
    let mut planner = Planner { store, known, listed, given: HashSet::new() };
    let mut entrants = Vec::new();
    for row in rows {
        let line = row.line;
        entrants.push(planner.place(row).await.map_err(|error| match error {
            Error::Invalid(why) => Error::Invalid(format!("Line {line}: {why}")),
            error => error,
        })?);
    }
    Ok(entrants)
}

struct Planner<'a> {
    store: &'a Store,
    known: Vec<Known>,
    /// The keys of the usernames that the file names.
    listed: HashSet<String>,
    /// The keys of the usernames that earlier rows got.
    given: HashSet<String>,
}

impl Planner<'_> {
    async fn place(&mut self, row: Row) -> Result<Entrant> {
        if row.name.is_empty() {
            return Err(Error::Invalid("This row has no name.".to_owned()));
        }
        let name = clean_name(users::visible(&row.name))?.to_owned();
        let (wanted, name_key) = (row.username.as_deref().map(username_key), name.to_lowercase());
        let is_meant = |known: &Known| match &wanted {
            Some(wanted) => *wanted == username_key(&known.person.username),
            None => {
                known.here == 1
                    && known.person.name.to_lowercase() == name_key
                    && !self.listed.contains(&username_key(&known.person.username))
            }
        };
        if let Some(at) = self.known.iter().position(is_meant) {
            let Known { person, former, .. } = self.known.remove(at);
            self.given.insert(username_key(&person.username));
            return Ok(if former == 1 { Entrant::Removed(person) } else { Entrant::Known(person) });
        }
        let username = match row.username {
            Some(username) => self.claim(users::clean_username(&username)?).await?,
            None => self.invent(&name).await?,
        };
        let password = row.password.unwrap_or_else(random_password);
        passwords::check(&password)?;
        Ok(Entrant::New { name, username, password })
    }

    async fn claim(&mut self, username: &str) -> Result<String> {
        let fault = if !self.given.insert(username_key(username)) {
            "is on an earlier line too"
        } else if Account::find(self.store, username).await?.is_some() {
            "is taken. Change it, or if it is this student’s own, have them log in and join with the class code"
        } else {
            return Ok(username.to_owned());
        };
        Err(Error::Invalid(format!("The username “{username}” {fault}.")))
    }

    async fn invent(&mut self, name: &str) -> Result<String> {
        for username in cards::usernames_for(name) {
            if !self.listed.contains(&username)
                && self.given.insert(username.clone())
                && Account::find(self.store, &username).await?.is_none()
            {
                return Ok(username);
            }
        }
        unreachable!("the numbers never run out")
    }
}

async fn admit(school: &School, teacher: &Teacher, entrants: &[Entrant]) -> Result<()> {
    let (mut newcomers, mut known) = (Vec::new(), Vec::new());
    for entrant in entrants {
        match entrant {
            Entrant::New { name, username, password } => {
                let (name, username, password) = (name.clone(), username.clone(), password.clone());
                newcomers.push(async move { Account::new(&username, Some(&name), &password, false).await });
            }
            Entrant::Known(person) => known.push(&person.id),
            Entrant::Removed(_) => {}
        }
    }
    let accounts = stream::iter(newcomers).map(tokio::spawn).buffered(HASHES_AT_ONCE);
    let accounts: Vec<Result<Account>> = accounts.try_collect().await.map_err(anyhow::Error::from)?;

    let mut transaction = school.hub.begin().await?;
    lock(&mut transaction, &teacher.class).await?;
    for account in accounts {
        let user = account?.of_kind(Kind::Student).insert(&mut transaction).await?;
        joining::enrol(&mut transaction, &teacher.class, &user.person.id, true).await?;
    }
    for student in known {
        joining::enrol(&mut transaction, &teacher.class, student, false).await?;
    }
    grants::commit(transaction, &teacher.class, Scope::Class).await
}
