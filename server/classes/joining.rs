//! Class codes, and joining with one.

use std::net::SocketAddr;
use std::time::Instant;

use axum::Json;
use axum::extract::{ConnectInfo, State};
use axum::http::StatusCode;
use axum_extra::extract::CookieJar;
use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};
use sqlx::AnyConnection;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::Routes;
use super::School;
use super::access::Teacher;
use super::grants::Scope;
use super::manage::Class;
use super::{grants, lock};
use crate::accounts::users::{Account, Kind};
use crate::accounts::{Guesser, Login, User, sessions};
use crate::platform::error::{Error, Result};
use crate::platform::http::Input;
use crate::platform::ids::{ClassId, UserId};
use crate::platform::limits::MAX_STUDENTS;
use crate::platform::people::Person;

/// No two of these look alike on a whiteboard, and without vowels they spell nothing.
const LETTERS: &[u8] = b"BCDFGHJKMNPQRTVWXY3479";
const CODE_LETTERS: usize = 10;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(join_class)).routes(routes!(check_code)).routes(routes!(change_code))
}

#[derive(Deserialize, ToSchema)]
struct ClassCode {
    code: String,
}

/// Without a username, whoever is logged in joins.
#[derive(Deserialize, ToSchema)]
struct Application {
    code: String,
    username: Option<String>,
    password: Option<String>,
    /// The name that others see; the username by default.
    name: Option<String>,
}

#[derive(Serialize, ToSchema)]
struct Admission {
    #[serde(flatten)]
    user: User,
    class: ClassId,
}

pub fn random_code() -> String {
    let letters = (0..CODE_LETTERS).filter_map(|_| LETTERS.choose(&mut rand::rng()).copied().map(char::from));
    tidy_code(&letters.collect::<String>())
}

/// `bcdfg hjkmn` is `BCDFG-HJKMN`.
fn tidy_code(typed: &str) -> String {
    let mut code: String = typed.chars().filter(char::is_ascii_alphanumeric).collect();
    code.make_ascii_uppercase();
    code.insert(code.len() / 2, '-');
    code
}

async fn class_with_code(school: &School, address: SocketAddr, typed: &str) -> Result<ClassId> {
    let code = tidy_code(typed);
    let query = sqlx::query_as("SELECT id, open, archived_at FROM classes WHERE code = $1");
    let found: Option<(ClassId, i64, Option<i64>)> =
        query.bind(&code).fetch_optional(&school.hub.store.read).await?;
    let guesser = Guesser::of_code(address.ip(), &code);
    school.accounts.throttle.check(&guesser, Instant::now())?;
    match found {
        Some((class, 1, None)) => Ok(class),
        Some(_) => {
            Err(Error::Forbidden("This class is not taking new students. Ask your teacher.".to_owned()))
        }
        None => {
            school.accounts.throttle.record(guesser, false, Instant::now());
            Err(Error::NotFound("class with this code. Check each letter, or ask your teacher".to_owned()))
        }
    }
}

/// Makes someone a student of a locked class, unless they teach it. `is_new` says that their account was made for it.
pub async fn enrol(
    connection: &mut AnyConnection,
    class: &ClassId,
    user: &UserId,
    is_new: bool,
) -> Result<()> {
    let query = sqlx::query(
        "INSERT INTO class_members (class_id, user_id, role, made_here) VALUES ($1, $2, 'student', $3)
         ON CONFLICT (class_id, user_id) DO UPDATE SET role = 'student' WHERE class_members.role <> 'teacher'",
    );
    query.bind(class).bind(user).bind(i64::from(is_new)).execute(&mut *connection).await?;
    let query =
        sqlx::query_scalar("SELECT COUNT(*) FROM class_members WHERE class_id = $1 AND role = 'student'");
    let students: i64 = query.bind(class).fetch_one(connection).await?;
    check_room(students as usize)
}

/// A provider does not say who is a pupil, so an ordinary account that it made becomes a student's when its owner joins
/// a class. The owner may yet be a colleague who tries the code. So the teacher gets to look after the account, as after
/// one that the code made, only if it holds nothing but the first game as it came.
async fn become_student(connection: &mut AnyConnection, class: &ClassId, user: &UserId) -> Result<bool> {
    let query = sqlx::query(
        "UPDATE users SET kind = 'student' WHERE id = $1 AND kind = 'member' AND admin = 0
           AND EXISTS (SELECT 1 FROM identities WHERE user_id = $1 AND connected = 0)",
    );
    if query.bind(user).execute(&mut *connection).await?.rows_affected() == 0 {
        return Ok(false);
    }
    // The first game is the project that was made in the same moment as the account.
    let work = sqlx::query(
        "SELECT 1 FROM members m JOIN projects p ON p.id = m.project_id JOIN users u ON u.id = m.user_id
         WHERE u.id = $1 AND (p.version > 1 OR ABS(p.created_at - u.created_at) > 5000
               OR EXISTS (SELECT 1 FROM members WHERE project_id = p.id AND user_id <> $1)
               OR EXISTS (SELECT 1 FROM members WHERE project_id <> p.id AND user_id = $1))
         UNION ALL SELECT 1 FROM class_members WHERE user_id = $1 AND class_id <> $2 LIMIT 1",
    );
    let is_unused = work.bind(user).bind(class).fetch_optional(&mut *connection).await?.is_none();
    // This also ends any claim from an earlier time as a student.
    let query = sqlx::query("UPDATE class_members SET made_here = $1 WHERE user_id = $2");
    query.bind(i64::from(is_unused)).bind(user).execute(connection).await?;
    Ok(true)
}

/// An admin's word on who is a pupil, where `become_student` could not tell or was wrong.
pub async fn set_student(connection: &mut AnyConnection, user: &User, is_student: bool) -> Result<()> {
    let Person { id, name, .. } = &user.person;
    if !is_student {
        let query = sqlx::query("UPDATE users SET kind = 'member' WHERE id = $1 AND kind = 'student'");
        query.bind(id).execute(connection).await?;
        return Ok(());
    }
    if user.may_teach() {
        return Err(Error::Conflict(format!("{name} is a teacher or an admin, and so cannot be a student.")));
    }
    let query = sqlx::query("UPDATE class_members SET made_here = 1 WHERE user_id = $1 AND role = 'student'");
    if query.bind(id).execute(&mut *connection).await?.rows_affected() == 0 {
        return Err(Error::Conflict(format!("{name} is in no class.")));
    }
    sqlx::query("UPDATE users SET kind = 'student' WHERE id = $1").bind(id).execute(connection).await?;
    Ok(())
}

pub fn check_room(students: usize) -> Result<()> {
    match students > MAX_STUDENTS {
        true => Err(Error::OverLimit(format!("A class can have {MAX_STUDENTS} students at most."))),
        false => Ok(()),
    }
}

/// Says whether a code lets students in, and refuses it as joining would.
#[utoipa::path(post, path = "/classes/join/check", request_body = ClassCode, security(), responses((status = 204)))]
async fn check_code(
    State(school): State<School>,
    ConnectInfo(address): ConnectInfo<SocketAddr>,
    Input(ClassCode { code }): Input<ClassCode>,
) -> Result<StatusCode> {
    class_with_code(&school, address, &code).await.map(|_| StatusCode::NO_CONTENT)
}

/// Joins a class by its code: with a new student account, which is then logged in, or as the caller. An ordinary
/// account that was made by signing in with a provider becomes a student's.
#[utoipa::path(
    post, path = "/classes/join", request_body = Application, security(),
    responses((status = 201, body = Admission), (status = 200, body = Admission)),
)]
async fn join_class(
    State(school): State<School>,
    ConnectInfo(address): ConnectInfo<SocketAddr>,
    login: Result<Login>,
    Input(form): Input<Application>,
) -> Result<(StatusCode, CookieJar, Json<Admission>)> {
    let Some(username) = form.username else {
        let mut user = login?.user;
        let class = class_with_code(&school, address, &form.code).await?;
        let mut transaction = school.hub.begin().await?;
        lock(&mut transaction, &class).await?;
        enrol(&mut transaction, &class, &user.person.id, false).await?;
        if become_student(&mut transaction, &class, &user.person.id).await? {
            user.kind = Kind::Student;
        }
        // A former student gets their work back.
        grants::commit(transaction, &class, Scope::Person(&user.person.id)).await?;
        return Ok((StatusCode::OK, CookieJar::new(), Json(Admission { user, class })));
    };
    let class = class_with_code(&school, address, &form.code).await?;
    let password = form.password.unwrap_or_default();
    let account = Account::new(&username, form.name.as_deref(), &password, false).await?;
    let mut transaction = school.hub.begin().await?;
    lock(&mut transaction, &class).await?;
    let user = account.of_kind(Kind::Student).insert(&mut transaction).await?;
    enrol(&mut transaction, &class, &user.person.id, true).await?;
    transaction.commit().await?;
    Ok((
        StatusCode::CREATED,
        sessions::start(&school.accounts, &user).await?,
        Json(Admission { user, class }),
    ))
}

/// Gives the class a new code. The old one stops working, and those who used it stay.
#[utoipa::path(post, path = "/classes/{class}/code", responses((status = 200, body = Class)))]
async fn change_code(State(school): State<School>, teacher: Teacher) -> Result<Json<Class>> {
    let query = sqlx::query("UPDATE classes SET code = $1 WHERE id = $2");
    query.bind(random_code()).bind(&teacher.class).execute(&school.hub.store.write).await?;
    Class::of(&school, &teacher).await
}
