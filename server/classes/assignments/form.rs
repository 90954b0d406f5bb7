//! What a teacher sends to set or change an assignment.

use std::collections::BTreeSet;

use prose_lang::{Block, Project};
use serde::{Deserialize, Deserializer};
use utoipa::ToSchema;

use super::Assignment;
use crate::classes::checks::{self, TextCheck};
use crate::platform::error::{Error, Result};
use crate::platform::http::{clean_name, clean_text};
use crate::platform::ids::{AssignmentId, ProjectId};
use crate::platform::limits::MAX_WRITING_CHARS;

/// The end of the year 9999, after which no calendar shows a date.
const LAST_MOMENT: i64 = 253_402_300_799_999;

#[derive(Deserialize, ToSchema)]
pub struct NewAssignment {
    /// A project that the caller can see.
    pub starter: Option<ProjectId>,
    /// In place of a starter: a ready lesson, which brings its name, instructions, palette and checks.
    pub lesson: Option<String>,
    /// In place of a starter: an assignment of one of the caller's classes, which brings the same.
    pub copy_of: Option<AssignmentId>,
    #[serde(flatten)]
    pub details: AssignmentChange,
}

/// What is left out stays as it is. `null` takes away a due date or a palette.
#[derive(Clone, Deserialize, ToSchema)]
pub struct AssignmentChange {
    name: Option<String>,
    instructions: Option<String>,
    #[serde(default, deserialize_with = "given")]
    #[schema(value_type = Option<i64>)]
    due_at: Option<Option<i64>>,
    #[serde(default, deserialize_with = "given")]
    #[schema(value_type = Option<Vec<String>>)]
    palette: Option<Option<BTreeSet<String>>>,
    checks: Option<Vec<TextCheck>>,
    gallery: Option<bool>,
    /// It can be hidden until a student has started it.
    hidden: Option<bool>,
    /// So that a misspelt `palette` is refused, rather than leaving students with every block.
    #[serde(flatten)]
    #[schema(ignore)]
    unknown: serde_json::Map<String, serde_json::Value>,
}

fn given<'de, D: Deserializer<'de>, T: Deserialize<'de>>(deserializer: D) -> Result<Option<T>, D::Error> {
    T::deserialize(deserializer).map(Some)
}

impl AssignmentChange {
    pub fn apply(self, assignment: &mut Assignment, starter: &Project) -> Result<()> {
        if let Some(field) = self.unknown.keys().next() {
            return Err(Error::Invalid(format!("An assignment has no field called “{field}”.")));
        }
        let registry = starter.registry();
        assignment.name = clean_name(self.name.as_ref().unwrap_or(&assignment.name))?.to_owned();
        assignment.gallery = self.gallery.unwrap_or(assignment.gallery);
        assignment.hidden = self.hidden.unwrap_or(assignment.hidden);
        assignment.due_at = self.due_at.unwrap_or(assignment.due_at);
        if assignment.due_at.is_some_and(|due_at| !(0..=LAST_MOMENT).contains(&due_at)) {
            return Err(Error::Invalid("The due date is in milliseconds since 1970.".to_owned()));
        }
        if let Some(instructions) = self.instructions {
            assignment.instructions = clean_text("The instructions", &instructions, MAX_WRITING_CHARS)?;
        }
        if let Some(palette) = self.palette {
            let is_unknown = |kind: &&String| registry.definition(&Block::of_kind(kind)).is_none();
            if let Some(kind) = palette.iter().flatten().find(is_unknown) {
                return Err(Error::Invalid(format!(
                    "The palette names “{kind}”, which is no block of the starter."
                )));
            }
            assignment.palette = palette;
        }
        if let Some(written) = self.checks {
            assignment.checks = checks::accept(written, &registry)?;
        }
        Ok(())
    }
}
