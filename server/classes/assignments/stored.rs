//! An assignment as it is kept.

use std::collections::BTreeSet;

use serde::Serialize;
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, AnyExecutor, Row};
use utoipa::ToSchema;

use crate::classes::access::ClassRole;
use crate::classes::checks::TextCheck;
use crate::platform::error::Result;
use crate::platform::ids::{AssignmentId, ClassId, ProjectId, Version, hash};
use crate::platform::store::now;

#[derive(Clone, Serialize, ToSchema)]
pub struct Assignment {
    pub id: AssignmentId,
    pub class: ClassId,
    pub name: String,
    /// Plain text, in which a line may start with `#`, `-` or `1.`, and `**` makes words bold.
    pub instructions: String,
    /// In milliseconds since 1970. Work can still be handed in afterwards, and is then marked as late.
    #[schema(required)]
    pub due_at: Option<i64>,
    /// The blocks that students get, as `category.id`, besides those that the starter uses. `null` is all of them.
    #[schema(required)]
    pub palette: Option<BTreeSet<String>>,
    /// Those that were written as text. Those in blocks are in the starter's script `checks`.
    pub checks: Vec<TextCheck>,
    /// Whether students can play one another's games.
    pub gallery: bool,
    /// Whether only its teachers can see it yet.
    pub hidden: bool,
    #[schema(required)]
    starter: Option<ProjectId>,
    /// Changes whenever the checks may have.
    #[serde(skip)]
    pub checks_basis: String,
}

impl Assignment {
    pub fn blank() -> Self {
        Self {
            id: AssignmentId::random(),
            class: ClassId::random(),
            name: String::new(),
            instructions: String::new(),
            due_at: None,
            palette: None,
            checks: Vec::new(),
            gallery: false,
            hidden: false,
            starter: None,
            checks_basis: String::new(),
        }
    }

    /// For another class or another year, so without what belonged to one lesson.
    pub fn set_again(self) -> Self {
        let Self { name, instructions, palette, checks, .. } = self;
        Self { name, instructions, palette, checks, ..Self::blank() }
    }

    pub async fn read(database: impl AnyExecutor<'_>, id: &AssignmentId) -> Result<Self> {
        let query = sqlx::query(
            "SELECT a.class_id, a.name, a.instructions, a.due_at, a.palette, a.checks, a.gallery, a.hidden,
                    p.id AS starter, p.version
             FROM assignments a JOIN class_projects h ON h.assignment_id = a.id AND h.kind = 'starter'
                  JOIN projects p ON p.id = h.project_id
             WHERE a.id = $1",
        );
        let row: AnyRow = query.bind(id).fetch_one(database).await?;
        let (checks, palette): (String, Option<String>) = (row.try_get("checks")?, row.try_get("palette")?);
        let version: Version = row.try_get("version")?;
        Ok(Self {
            id: id.clone(),
            class: row.try_get("class_id")?,
            name: row.try_get("name")?,
            instructions: row.try_get("instructions")?,
            due_at: row.try_get("due_at")?,
            palette: palette.as_deref().map(serde_json::from_str).transpose()?,
            checks: serde_json::from_str(&checks)?,
            gallery: row.try_get::<i64, _>("gallery")? != 0,
            hidden: row.try_get::<i64, _>("hidden")? != 0,
            starter: row.try_get("starter")?,
            checks_basis: hash(format!("{} {id} {version} {checks}", env!("CARGO_PKG_VERSION"))),
        })
    }

    pub async fn save(&self, connection: &mut AnyConnection) -> Result<()> {
        sqlx::query(
            "INSERT INTO assignments
                 (id, class_id, name, instructions, due_at, palette, checks, gallery, hidden, created_at, sequence)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10,
                     (SELECT COALESCE(MAX(sequence), 0) + 1 FROM assignments WHERE class_id = $2))
             ON CONFLICT (id) DO UPDATE SET
                 name = excluded.name, instructions = excluded.instructions, due_at = excluded.due_at,
                 palette = excluded.palette, checks = excluded.checks, gallery = excluded.gallery,
                 hidden = excluded.hidden",
        )
        .bind(&self.id)
        .bind(&self.class)
        .bind(&self.name)
        .bind(&self.instructions)
        .bind(self.due_at)
        .bind(self.palette.as_ref().map(serde_json::to_string).transpose()?)
        .bind(serde_json::to_string(&self.checks)?)
        .bind(i64::from(self.gallery))
        .bind(i64::from(self.hidden))
        .bind(now())
        .execute(connection)
        .await?;
        Ok(())
    }

    pub fn starter(&self) -> &ProjectId {
        self.starter.as_ref().expect("an assignment that was read has its starter")
    }

    pub fn shown_to(self, role: ClassRole) -> Self {
        match role {
            ClassRole::Teacher => self,
            ClassRole::Student => Self { checks: Vec::new(), starter: None, ..self },
        }
    }
}
