//! Who may do what in a class. A handler asks for a permission by taking it as an argument.

use std::ops::Deref;

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::School;
use crate::accounts::Login;
use crate::platform::error::{Error, Result};
use crate::platform::http::Path;
use crate::platform::ids::{AssignmentId, ClassId, UserId};

#[derive(Clone, Copy, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum ClassRole {
    Teacher,
    Student,
}

impl From<String> for ClassRole {
    fn from(name: String) -> Self {
        if name == "teacher" { Self::Teacher } else { Self::Student }
    }
}

/// A teacher or student of the class that the path's `{class}` or `{assignment}` leads to.
pub struct Attendee {
    pub login: Login,
    pub class: ClassId,
    pub role: ClassRole,
    is_archived: bool,
}

pub struct Teacher(Attendee);
pub struct Student(Attendee);

impl Attendee {
    pub fn id(&self) -> &UserId {
        &self.login.user.person.id
    }

    pub fn teaches(&self) -> bool {
        self.role == ClassRole::Teacher
    }

    /// For whatever changes a class's people or work.
    pub fn require_active(&self) -> Result<()> {
        match self.is_archived {
            true => Err(Error::Conflict("This class is archived, so nothing in it can change.".to_owned())),
            false => Ok(()),
        }
    }

    fn require(self, role: ClassRole, refusal: &str) -> Result<Self> {
        if self.role == role { Ok(self) } else { Err(Error::Forbidden(refusal.to_owned())) }
    }
}

#[derive(Deserialize)]
struct Target {
    class: Option<ClassId>,
    assignment: Option<AssignmentId>,
}

impl FromRequestParts<School> for Attendee {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, school: &School) -> Result<Self> {
        let login = Login::from_request_parts(parts, school).await?;
        let Path(target) = Path::<Target>::from_request_parts(parts, school).await?;
        let hidden = if target.class.is_some() { "such class" } else { "such assignment" };
        let (class, role, archived_at): (ClassId, String, Option<i64>) = sqlx::query_as(
            "SELECT c.id, m.role, c.archived_at FROM classes c JOIN class_members m ON m.class_id = c.id
             WHERE c.id = COALESCE($1, (SELECT class_id FROM assignments WHERE id = $2))
               AND m.user_id = $3 AND m.role IN ('teacher', 'student')
               AND (m.role = 'teacher' OR NOT EXISTS (SELECT 1 FROM assignments WHERE id = $2 AND hidden = 1))",
        )
        .bind(target.class)
        .bind(target.assignment)
        .bind(&login.user.person.id)
        .fetch_optional(&school.hub.store.read)
        .await?
        .ok_or_else(|| Error::NotFound(hidden.to_owned()))?;
        Ok(Self { login, class, role: role.into(), is_archived: archived_at.is_some() })
    }
}

macro_rules! only {
    ($role:ident, $refusal:literal) => {
        impl FromRequestParts<School> for $role {
            type Rejection = Error;

            async fn from_request_parts(parts: &mut Parts, school: &School) -> Result<Self> {
                Attendee::from_request_parts(parts, school)
                    .await?
                    .require(ClassRole::$role, $refusal)
                    .map(Self)
            }
        }

        impl Deref for $role {
            type Target = Attendee;

            fn deref(&self) -> &Attendee {
                &self.0
            }
        }
    };
}

only!(Teacher, "Only a teacher of this class can do this.");
only!(Student, "Only a student of this class can do this.");
