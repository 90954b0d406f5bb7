//! An admin's view of the accounts.

use std::future::ready;

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use futures_util::{StreamExt, TryStreamExt};
use serde::{Deserialize, Serialize};
use sqlx::{AssertSqlSafe, FromRow};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::Routes;
use crate::accounts::users::{self, username_key};
use crate::accounts::{Accounts, Admin, Login, User, tokens};
use crate::classes;
use crate::platform::error::{Error, Result};
use crate::platform::http::{Input, Path, Query};
use crate::platform::ids::UserId;
use crate::platform::people::Person;
use crate::platform::publishing;
use crate::platform::quota::Totals;
use crate::platform::store::Flag;
use crate::realtime::Hub;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(list_users)).routes(routes!(change_user)).routes(routes!(set_user_password))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Search {
    /// Part of a username or a name.
    search: Option<String>,
}

#[derive(Serialize, FromRow, ToSchema)]
struct UserEntry {
    #[serde(flatten)]
    #[sqlx(flatten)]
    user: User,
    #[sqlx(try_from = "Flag")]
    disabled: bool,
    #[sqlx(flatten)]
    storage: Totals,
}

#[derive(Default, Deserialize, ToSchema)]
pub struct UserChange {
    pub admin: Option<bool>,
    pub teacher: Option<bool>,
    /// `true` makes them a student whose account the teachers of their classes look after. `false` makes a student
    /// an ordinary member.
    pub student: Option<bool>,
    /// A disabled user cannot log in, and keeps all their work.
    pub disabled: Option<bool>,
}

#[derive(Deserialize, ToSchema)]
struct ChosenPassword {
    password: String,
}

/// The first 200 accounts that match.
#[utoipa::path(get, path = "/users", params(Search), responses((status = 200, body = Vec<UserEntry>)))]
async fn list_users(
    State(hub): State<Hub>,
    _: Admin,
    Query(search): Query<Search>,
) -> Result<Json<Vec<UserEntry>>> {
    let words = username_key(&search.search.unwrap_or_default());
    // Not in SQL, where only PostgreSQL knows the small letters beyond ASCII.
    let matches = |UserEntry { user, .. }: &UserEntry| {
        ready(
            [&user.person.username, &user.person.name]
                .iter()
                .any(|name| name.to_lowercase().contains(&words)),
        )
    };
    let query = sqlx::query_as(AssertSqlSafe(format!(
        "SELECT id, username, name, admin, kind, disabled, {} FROM users
         WHERE id IN (SELECT id FROM lasting_users) ORDER BY username_key",
        Totals::COLUMNS
    )));
    Ok(Json(
        query.bind(hub.quota.0).fetch(&hub.store.read).try_filter(matches).take(200).try_collect().await?,
    ))
}

/// Makes someone an admin or a teacher, or disables their account. One who may no longer teach is out of their
/// classes until they may again.
#[utoipa::path(patch, path = "/users/{username}", request_body = UserChange, responses((status = 204)))]
async fn change_user(
    State(hub): State<Hub>,
    _: Admin,
    login: Login,
    Path(username): Path<String>,
    Input(change): Input<UserChange>,
) -> Result<StatusCode> {
    let person = users::named(&hub.store, &username).await?;
    if person.id == login.user.person.id && (change.admin == Some(false) || change.disabled == Some(true)) {
        return Err(Error::Conflict(
            "You cannot lock yourself out. Ask another admin to do this.".to_owned(),
        ));
    }
    apply(&hub, Some(&login.user.person.id), &person, &change).await?;
    tracing::info!(by = %login.user.person.id, user = %person.id, change.admin, change.teacher, change.student, change.disabled, "account changed");
    Ok(StatusCode::NO_CONTENT)
}

/// `by` is the admin, unless it is a command.
pub async fn apply(hub: &Hub, by: Option<&UserId>, person: &Person, change: &UserChange) -> Result<()> {
    let mut transaction = users::begin_changing(hub, by).await?;
    let query =
        sqlx::query_scalar("SELECT admin FROM users WHERE id = (SELECT id FROM lasting_users WHERE id = $1)");
    let admin: Option<i64> = query.bind(&person.id).fetch_optional(&mut *transaction).await?;
    let was_admin = admin.ok_or_else(|| Error::NotFound("such user".to_owned()))? != 0;
    if was_admin && (change.admin == Some(false) || change.disabled == Some(true)) {
        if !users::has_other_admin(&mut transaction, &person.id).await? {
            return Err(Error::Conflict(users::last_admin(&person.username)));
        }
        tokens::revoke_invitations_of(&mut transaction, &person.id).await?;
    }
    // A student who is given powers stops being one, or their teacher could take the account with a password reset.
    let user: User = sqlx::query_as(
        "UPDATE users SET admin = COALESCE($1, admin), disabled = COALESCE($2, disabled),
             kind = CASE WHEN $3 = 1 THEN 'teacher'
                         WHEN ($3 = 0 AND kind = 'teacher') OR ($1 = 1 AND kind = 'student') THEN 'member' ELSE kind END
         WHERE id = $4 RETURNING id, username, name, admin, kind",
    )
    .bind(change.admin.map(i64::from))
    .bind(change.disabled.map(i64::from))
    .bind(change.teacher.map(i64::from))
    .bind(&person.id)
    .fetch_one(&mut *transaction)
    .await?;
    if change.disabled == Some(true) {
        users::end_logins(&mut transaction, &person.id).await?;
        publishing::follow_lockout(&mut transaction, &person.id).await?;
    }
    if let Some(is_student) = change.student {
        classes::set_student(&mut transaction, &user, is_student).await?;
    }
    classes::apply_right_to_teach(&mut transaction, &user).await?;
    transaction.commit().await
}

/// Gives someone a new password, and ends their sessions and tokens.
#[utoipa::path(put, path = "/users/{username}/password", request_body = ChosenPassword, responses((status = 204)))]
async fn set_user_password(
    State(accounts): State<Accounts>,
    _: Admin,
    Path(username): Path<String>,
    Input(chosen): Input<ChosenPassword>,
) -> Result<StatusCode> {
    users::reset_password(&accounts, &users::named(&accounts.hub.store, &username).await?, &chosen.password)
        .await?;
    Ok(StatusCode::NO_CONTENT)
}
