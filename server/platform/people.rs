//! People as others see them, and their roles in a project.

use serde::{Deserialize, Serialize};
use sqlx::any::AnyRow;
use sqlx::{FromRow, Row};
use utoipa::ToSchema;

use super::ids::UserId;

/// A user as others see them.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, FromRow, ToSchema)]
pub struct Person {
    pub id: UserId,
    pub username: String,
    pub name: String,
}

impl Person {
    /// From the columns of an outer join, which may have found nobody.
    pub fn from_joined(row: &AnyRow) -> sqlx::Result<Option<Self>> {
        row.try_get::<Option<String>, _>("username")?.map(|_| Self::from_row(row)).transpose()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Viewer,
    Commenter,
    Editor,
    Owner,
}

impl Role {
    pub const ALL: [Self; 4] = [Self::Viewer, Self::Commenter, Self::Editor, Self::Owner];

    pub fn as_str(self) -> &'static str {
        ["viewer", "commenter", "editor", "owner"][self as usize]
    }
}

impl TryFrom<String> for Role {
    type Error = anyhow::Error;

    fn try_from(name: String) -> anyhow::Result<Self> {
        Self::ALL
            .into_iter()
            .find(|role| role.as_str() == name)
            .ok_or_else(|| anyhow::anyhow!("unknown role {name}"))
    }
}
