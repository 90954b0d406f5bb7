//! Creating and changing classes, and who teaches them.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use sqlx::{AnyConnection, FromRow};
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::Routes;
use super::School;
use super::access::{Attendee, ClassRole, Teacher};
use super::grants::{Audience, Scope};
use super::{grants, joining, lock};
use crate::accounts::users::{self, Account};
use crate::accounts::{Login, User};
use crate::platform::error::{Error, Result};
use crate::platform::http::{Input, Name, Path, clean_name};
use crate::platform::ids::{ClassId, UserId};
use crate::platform::people::Person;
use crate::platform::store::{Flag, Store, now};
use crate::realtime::Transaction;

/// A pause that the teacher forgets must not last into the evening's homework.
const PAUSE_MILLISECONDS: i64 = 60 * 60 * 1000;

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_classes, create_class))
        .routes(routes!(get_class, change_class))
        .routes(routes!(add_teacher, remove_teacher))
}

#[derive(Serialize, FromRow, ToSchema)]
struct ClassEntry {
    id: ClassId,
    name: String,
    /// The caller's.
    #[sqlx(try_from = "String")]
    role: ClassRole,
    students: i64,
    assignments: i64,
    #[schema(required)]
    archived_at: Option<i64>,
}

#[derive(Serialize, FromRow, ToSchema)]
pub struct Class {
    id: ClassId,
    name: String,
    /// The caller's.
    #[sqlx(try_from = "String")]
    pub role: ClassRole,
    /// What students join with. Only teachers see it.
    #[schema(required)]
    code: Option<String>,
    /// Whether the code works.
    #[sqlx(try_from = "Flag")]
    open: bool,
    /// Whether the students' games are held still.
    #[sqlx(try_from = "Flag")]
    paused: bool,
    #[sqlx(try_from = "Flag")]
    muted: bool,
    #[schema(required)]
    archived_at: Option<i64>,
    #[sqlx(skip)]
    teachers: Vec<Person>,
}

/// What is left out stays as it is.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct ClassChange {
    name: Option<String>,
    open: Option<bool>,
    /// A pause ends by itself after an hour, and so does muting.
    paused: Option<bool>,
    muted: Option<bool>,
    /// An archived class takes no new students, and its work can only be looked at.
    archived: Option<bool>,
}

impl Class {
    pub async fn read(store: &Store, class: &ClassId, reader: &Person) -> Result<Self> {
        let query = sqlx::query_as(
            "SELECT c.id, c.name, m.role, CASE WHEN m.role = 'teacher' THEN c.code END AS code, c.open,
                    CASE WHEN c.paused_until > $3 THEN 1 ELSE 0 END AS paused,
                    CASE WHEN c.muted_until > $3 THEN 1 ELSE 0 END AS muted, c.archived_at
             FROM classes c JOIN class_members m ON m.class_id = c.id WHERE c.id = $1 AND m.user_id = $2",
        );
        let details: Self = query.bind(class).bind(&reader.id).bind(now()).fetch_one(&store.read).await?;
        let query = sqlx::query_as(
            "SELECT u.id, u.username, u.name FROM class_members m JOIN users u ON u.id = m.user_id
             WHERE m.class_id = $1 AND m.role = 'teacher' ORDER BY u.username_key",
        );
        Ok(Self { teachers: query.bind(class).fetch_all(&store.read).await?, ..details })
    }

    pub async fn of(school: &School, attendee: &Attendee) -> Result<Json<Self>> {
        Self::read(&school.hub.store, &attendee.class, &attendee.login.user.person).await.map(Json)
    }
}

/// The classes that the caller teaches or is in, newest first.
#[utoipa::path(get, path = "/classes", responses((status = 200, body = Vec<ClassEntry>)))]
async fn list_classes(State(school): State<School>, login: Login) -> Result<Json<Vec<ClassEntry>>> {
    let query = sqlx::query_as(
        "SELECT c.id, c.name, m.role, c.archived_at,
                (SELECT COUNT(*) FROM class_members WHERE class_id = c.id AND role = 'student') AS students,
                (SELECT COUNT(*) FROM assignments WHERE class_id = c.id) AS assignments
         FROM class_members m JOIN classes c ON c.id = m.class_id
         WHERE m.user_id = $1 AND m.role IN ('teacher', 'student') ORDER BY c.sequence DESC, c.id",
    );
    Ok(Json(query.bind(&login.user.person.id).fetch_all(&school.hub.store.read).await?))
}

/// Creates a class. The caller is a teacher or an admin.
#[utoipa::path(post, path = "/classes", request_body = Name, responses((status = 201, body = Class)))]
async fn create_class(
    State(school): State<School>,
    Login { user, .. }: Login,
    Input(Name { name }): Input<Name>,
) -> Result<(StatusCode, Json<Class>)> {
    if !user.may_teach() {
        return Err(Error::Forbidden(
            "Only a teacher can create a class. An admin invites teachers.".to_owned(),
        ));
    }
    let (class, name) = (ClassId::random(), clean_name(&name)?);
    let mut transaction = school.hub.begin().await?;
    sqlx::query(
        "INSERT INTO classes (id, name, code, created_at, sequence)
         VALUES ($1, $2, $3, $4, (SELECT COALESCE(MAX(sequence), 0) + 1 FROM classes))",
    )
    .bind(&class)
    .bind(name)
    .bind(joining::random_code())
    .bind(now())
    .execute(&mut *transaction)
    .await?;
    let query = sqlx::query("INSERT INTO class_members (class_id, user_id, role) VALUES ($1, $2, 'teacher')");
    query.bind(&class).bind(&user.person.id).execute(&mut *transaction).await?;
    transaction.commit().await?;
    Ok((StatusCode::CREATED, Json(Class::read(&school.hub.store, &class, &user.person).await?)))
}

/// A class, with its teachers.
#[utoipa::path(get, path = "/classes/{class}", responses((status = 200, body = Class)))]
async fn get_class(State(school): State<School>, attendee: Attendee) -> Result<Json<Class>> {
    Class::of(&school, &attendee).await
}

/// Renames a class, closes its code, pauses or mutes its games, archives it, or undoes any of these.
#[utoipa::path(patch, path = "/classes/{class}", request_body = ClassChange, responses((status = 200, body = Class)))]
async fn change_class(
    State(school): State<School>,
    teacher: Teacher,
    Input(change): Input<ClassChange>,
) -> Result<Json<Class>> {
    let name = change.name.as_deref().map(clean_name).transpose()?;
    let until = |on: bool| if on { now() + PAUSE_MILLISECONDS } else { 0 };
    let mut transaction = school.hub.begin().await?;
    sqlx::query(
        "UPDATE classes SET name = COALESCE($2, name), open = COALESCE($3, open),
                paused_until = COALESCE($4, paused_until), muted_until = COALESCE($5, muted_until)
         WHERE id = $1",
    )
    .bind(&teacher.class)
    .bind(name)
    .bind(change.open.map(i64::from))
    .bind(change.paused.map(until))
    .bind(change.muted.map(until))
    .execute(&mut *transaction)
    .await?;
    if let Some(archived) = change.archived {
        let query = sqlx::query("UPDATE classes SET archived_at = $2 WHERE id = $1");
        query.bind(&teacher.class).bind(archived.then(now)).execute(&mut *transaction).await?;
        grants::apply(&mut transaction, &teacher.class, Scope::Class).await?;
    }
    grants::announce(&mut transaction, Audience::Class(&teacher.class)).await?;
    transaction.commit().await?;
    Class::of(&school, &teacher).await
}

/// Makes another teacher a co-teacher, who can do all that the caller can.
#[utoipa::path(put, path = "/classes/{class}/teachers/{username}", responses((status = 200, body = Class)))]
async fn add_teacher(
    State(school): State<School>,
    teacher: Teacher,
    Path((class, username)): Path<(ClassId, String)>,
) -> Result<Json<Class>> {
    let account =
        Account::find(&school.hub.store, &username).await?.filter(|account| account.user.may_teach());
    let account = account.ok_or_else(|| Error::NotFound(format!("teacher called “{username}”")))?;
    let mut transaction = school.hub.begin().await?;
    appoint(&mut transaction, &class, &account.user.person.id).await?;
    transaction.commit().await?;
    Class::of(&school, &teacher).await
}

/// Makes someone who may teach a teacher of the class.
pub async fn appoint(transaction: &mut Transaction, class: &ClassId, teacher: &UserId) -> Result<()> {
    lock(transaction, class).await?;
    let query = sqlx::query(
        "INSERT INTO class_members (class_id, user_id, role) VALUES ($1, $2, 'teacher')
         ON CONFLICT (class_id, user_id) DO UPDATE SET role = 'teacher'",
    );
    query.bind(class).bind(teacher).execute(&mut **transaction).await?;
    grants::apply(transaction, class, Scope::Person(teacher)).await
}

/// Whoever has this username, if they may teach and can log in.
pub async fn active_teacher(connection: &mut AnyConnection, username: &str) -> Result<Option<Person>> {
    let query = sqlx::query_as(
        "SELECT id, username, name, admin, kind FROM users WHERE username_key = $1 AND disabled = 0",
    );
    let user: Option<User> = query.bind(users::username_key(username)).fetch_optional(connection).await?;
    Ok(user.filter(User::may_teach).map(|user| user.person))
}

/// Removes a teacher, unless they are the last.
#[utoipa::path(delete, path = "/classes/{class}/teachers/{username}", responses((status = 204)))]
async fn remove_teacher(
    State(school): State<School>,
    _: Teacher,
    Path((class, username)): Path<(ClassId, String)>,
) -> Result<StatusCode> {
    let person = users::named(&school.hub.store, &username).await?;
    let mut transaction = school.hub.begin().await?;
    lock(&mut transaction, &class).await?;
    let query =
        sqlx::query("DELETE FROM class_members WHERE class_id = $1 AND user_id = $2 AND role = 'teacher'");
    query.bind(&class).bind(&person.id).execute(&mut *transaction).await?;
    let others = sqlx::query("SELECT 1 FROM class_members WHERE class_id = $1 AND role = 'teacher' LIMIT 1");
    if others.bind(&class).fetch_optional(&mut *transaction).await?.is_none() {
        return Err(Error::Conflict("A class needs a teacher. Add another one first.".to_owned()));
    }
    grants::commit(transaction, &class, Scope::Person(&person.id)).await?;
    Ok(StatusCode::NO_CONTENT)
}
