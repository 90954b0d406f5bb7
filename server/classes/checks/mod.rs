//! Automatic checks. Each is a Prose check on a runtime of its own, whose host holds a student's game.

mod blocks;
mod calls;
mod examiner;
mod subject;
mod trial;

use std::collections::HashSet;
use std::sync::{Arc, LazyLock};

use prose_lang::{Project, Registry};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

pub use blocks::{make_room, strip};
pub use subject::Subject;

use super::assignments::Assignment;
use crate::classes::School;
use crate::folders;
use crate::platform::blocking;
use crate::platform::budget;
use crate::platform::cache::{SizedCache, sized_cache};
use crate::platform::error::{Error, Result};
use crate::platform::http::clean_name;
use crate::platform::limits::{MAX_CHECK_BYTES, MAX_CHECKS};

/// By the basis of the checks, so an entry is never out of date.
static SUITES: LazyLock<SizedCache<String, Arc<Suite>>> = LazyLock::new(|| sized_cache(8 * 1024 * 1024));

#[derive(Clone, Serialize, Deserialize, ToSchema)]
pub struct TextCheck {
    pub name: String,
    pub prose: String,
}

#[derive(Clone, Serialize, Deserialize, ToSchema)]
#[schema(as = CheckOutcome)]
pub struct Outcome {
    pub name: String,
    pub passed: bool,
    /// Why it did not pass, for the student. It may be empty.
    pub message: String,
}

/// Refuses checks that could never run, so that the teacher hears of it, rather than the class.
pub fn accept(checks: Vec<TextCheck>, registry: &Registry) -> Result<Vec<TextCheck>> {
    if checks.len() > MAX_CHECKS || checks.iter().any(|check| check.prose.len() > MAX_CHECK_BYTES) {
        let size = MAX_CHECK_BYTES >> 10;
        return Err(Error::OverLimit(format!(
            "An assignment can have {MAX_CHECKS} checks, of {size} KiB each."
        )));
    }
    let mut names = HashSet::new();
    let accept = |TextCheck { name, prose }| {
        let name = clean_name(&name)?.to_owned();
        if !names.insert(name.to_lowercase()) {
            return Err(Error::Invalid(format!("Two checks are called “{name}”.")));
        }
        calls::prepare(&prose, registry).map_err(Error::in_file(&name))?;
        Ok(TextCheck { name, prose })
    };
    checks.into_iter().map(accept).collect()
}

/// An assignment's checks: those in text, and then those in blocks. One that has an error has no program.
pub struct Suite(Vec<(String, Option<String>)>);

impl Suite {
    pub async fn of(school: &School, assignment: &Assignment) -> Result<Arc<Self>> {
        let read = || async {
            let starter =
                folders::read_sources(&*school.versions.current(assignment.starter()).await?).await?;
            let suite = blocking(|| Self::new(&assignment.checks, &starter));
            let size = suite.0.iter().flat_map(|(_, prose)| prose).map(String::len).sum();
            Ok((Arc::new(suite), size))
        };
        Ok(budget::restarting(|| SUITES.get_or_insert_async(&assignment.checks_basis, read())).await?.0)
    }

    fn new(in_text: &[TextCheck], starter: &Project) -> Self {
        let registry = starter.registry();
        let in_text = in_text.iter().map(|check| (check.name.clone(), Some(check.prose.clone())));
        let all = in_text.chain(blocks::read(starter, &registry)).take(2 * MAX_CHECKS);
        Self(
            all.map(|(name, prose)| (name, prose.and_then(|prose| calls::prepare(&prose, &registry).ok())))
                .collect(),
        )
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(name, _)| name.as_str())
    }

    /// Each check gets a game of its own, which starts afresh.
    pub fn run(&self, subject: &Subject) -> Vec<Outcome> {
        let run = |(name, program): &(String, Option<String>)| {
            let failure = match program {
                Some(program) => examiner::run(program, subject).err(),
                None => Some("This check has an error of its own. Tell your teacher.".to_owned()),
            };
            Outcome { name: name.clone(), passed: failure.is_none(), message: failure.unwrap_or_default() }
        };
        self.0.iter().map(run).collect()
    }
}
