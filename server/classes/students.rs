//! A class's students, as their teacher looks after them.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use sqlx::{AnyConnection, FromRow};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::Routes;
use super::School;
use super::access::Teacher;
use super::grants::Scope;
use super::roster::{LoginCard, random_password};
use super::{grants, joining, lock};
use crate::accounts::users;
use crate::platform::error::{Error, Result};
use crate::platform::http::{Input, Path};
use crate::platform::ids::{ClassId, ProjectId, UserId};
use crate::platform::people::Person;
use crate::platform::store::{Flag, Store};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_students))
        .routes(routes!(change_student, remove_student))
        .routes(routes!(reset_student_password))
}

#[derive(Clone, Serialize, FromRow, ToSchema)]
pub struct Enrolment {
    #[serde(flatten)]
    #[sqlx(flatten)]
    pub person: Person,
    /// They were removed from the class. Their work is kept, until it is erased.
    #[sqlx(try_from = "Flag")]
    pub former: bool,
    /// Their account was made as a student of one of the caller's classes, so the caller may reset or erase it.
    #[sqlx(try_from = "Flag")]
    pub managed: bool,
    /// Their account was made by signing in with a provider, so no teacher may give it a password.
    #[sqlx(try_from = "Flag")]
    pub from_provider: bool,
}

/// Of the class `$1`, as its teacher `$2` sees them.
macro_rules! enrolments {
    ($which:literal) => {
        concat!(
            "SELECT u.id, u.username, u.name, CASE WHEN m.role = 'former' THEN 1 ELSE 0 END AS former,
                    (SELECT COUNT(*) FROM class_members home JOIN class_members t ON t.class_id = home.class_id
                     WHERE home.user_id = u.id AND home.made_here = 1 AND t.user_id = $2 AND t.role = 'teacher'
                       AND u.kind = 'student' AND u.admin = 0) AS managed,
                    (SELECT COUNT(*) FROM identities WHERE user_id = u.id AND connected = 0) AS from_provider
             FROM class_members m JOIN users u ON u.id = m.user_id WHERE m.class_id = $1 AND m.role IN ('student', 'former')",
            $which
        )
    };
}

impl Enrolment {
    /// In the order of their names.
    pub async fn all(store: &Store, teacher: &Teacher) -> Result<Vec<Self>> {
        let query = sqlx::query_as(enrolments!("")).bind(&teacher.class).bind(teacher.id());
        let mut all: Vec<Self> = query.fetch_all(&store.read).await?;
        all.sort_by_cached_key(|student| sort_key(&student.person));
        Ok(all)
    }

    pub async fn named(store: &Store, teacher: &Teacher, username: &str) -> Result<Self> {
        let query =
            sqlx::query_as(enrolments!(" AND u.username_key = $3")).bind(&teacher.class).bind(teacher.id());
        let found = query.bind(users::username_key(username)).fetch_optional(&store.read).await?;
        found.ok_or_else(|| not_in_class(username))
    }

    pub fn require_managed(&self) -> Result<()> {
        match self.managed {
            true => Ok(()),
            false => Err(Error::Forbidden(format!(
                "The account “{}” was not made in one of your classes, so you cannot change it. Ask an admin.",
                self.person.username
            ))),
        }
    }
}

pub async fn owned_alone(connection: &mut AnyConnection, user: &UserId) -> Result<Vec<ProjectId>> {
    let query = sqlx::query_scalar(
        "SELECT project_id FROM members m WHERE user_id = $1 AND role = 'owner' AND NOT EXISTS (
             SELECT 1 FROM members WHERE project_id = m.project_id AND role = 'owner' AND user_id <> $1)",
    );
    Ok(query.bind(user).fetch_all(connection).await?)
}

pub fn not_in_class(username: &str) -> Error {
    Error::NotFound(format!("student called “{username}” in this class"))
}

/// The same order whatever the database's collation, with É among the Es.
pub fn sort_key(person: &Person) -> (String, String) {
    (
        person.name.to_lowercase().nfd().filter(|letter| !is_combining_mark(*letter)).collect(),
        person.username.clone(),
    )
}

/// What is left out stays as it is.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct StudentChange {
    name: Option<String>,
    /// Takes a former student back.
    #[serde(default)]
    readmit: bool,
}

#[derive(Deserialize, ToSchema)]
struct PasswordReset {
    /// A random one by default.
    password: Option<String>,
}

/// The class's students, former ones too.
#[utoipa::path(get, path = "/classes/{class}/students", responses((status = 200, body = Vec<Enrolment>)))]
async fn list_students(State(school): State<School>, teacher: Teacher) -> Result<Json<Vec<Enrolment>>> {
    Enrolment::all(&school.hub.store, &teacher).await.map(Json)
}

/// Corrects a student's name, or takes a former student back.
#[utoipa::path(
    patch, path = "/classes/{class}/students/{username}", request_body = StudentChange, responses((status = 204)),
)]
async fn change_student(
    State(school): State<School>,
    teacher: Teacher,
    Path((class, username)): Path<(ClassId, String)>,
    Input(change): Input<StudentChange>,
) -> Result<StatusCode> {
    teacher.require_active()?;
    let student = Enrolment::named(&school.hub.store, &teacher, &username).await?;
    let mut transaction = school.hub.begin().await?;
    lock(&mut transaction, &class).await?;
    if let Some(name) = change.name {
        student.require_managed()?;
        users::rename(&mut transaction, &student.person.id, &name).await?;
    }
    if change.readmit {
        joining::enrol(&mut transaction, &class, &student.person.id, false).await?;
    }
    grants::commit(transaction, &class, Scope::Person(&student.person.id)).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Takes a student out of the class. Their account and their work are kept.
#[utoipa::path(delete, path = "/classes/{class}/students/{username}", responses((status = 204)))]
async fn remove_student(
    State(school): State<School>,
    teacher: Teacher,
    Path((class, username)): Path<(ClassId, String)>,
) -> Result<StatusCode> {
    let student = Enrolment::named(&school.hub.store, &teacher, &username).await?;
    let mut transaction = school.hub.begin().await?;
    lock(&mut transaction, &class).await?;
    let query = sqlx::query("UPDATE class_members SET role = 'former' WHERE class_id = $1 AND user_id = $2");
    query.bind(&class).bind(&student.person.id).execute(&mut *transaction).await?;
    grants::commit(transaction, &class, Scope::Person(&student.person.id)).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Gives a student a new password, and ends their sessions and tokens. Only for a student whose account was
/// made in one of the caller's classes.
#[utoipa::path(
    post, path = "/classes/{class}/students/{username}/password",
    request_body = PasswordReset, responses((status = 200, body = LoginCard)),
)]
async fn reset_student_password(
    State(school): State<School>,
    teacher: Teacher,
    Path((_, username)): Path<(ClassId, String)>,
    Input(reset): Input<PasswordReset>,
) -> Result<Json<LoginCard>> {
    let student = Enrolment::named(&school.hub.store, &teacher, &username).await?;
    student.require_managed()?;
    if student.former {
        return Err(not_in_class(&username));
    }
    // A password would outlast the school's own account, and be a way into a colleague's.
    if student.from_provider {
        return Err(Error::Forbidden(format!(
            "“{username}” signs in with their school’s account, and has no password here."
        )));
    }
    let password = reset.password.unwrap_or_else(random_password);
    users::reset_password(&school.accounts, &student.person, &password).await?;
    let Person { name, username, .. } = student.person;
    Ok(Json(LoginCard { name, username, password: Some(password) }))
}
