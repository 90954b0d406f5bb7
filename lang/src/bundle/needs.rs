//! What scripts ask of the game, so that an older game can refuse them before it runs any.

use std::collections::BTreeSet;
use std::ptr::from_ref;

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use crate::builtin::{builtin, library};
use crate::syntax::{ExprKind, File, StmtKind};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Needs {
    /// The calls that are neither the language's nor the script's own.
    pub functions: BTreeSet<String>,
    /// Likewise for the calls on `events:` lines.
    pub events: BTreeSet<String>,
    /// Dotted names, such as `Pawns.Red`.
    pub constants: BTreeSet<String>,
    /// What they use of the language that 0.1.0 lacks: `lists`, `shared functions`, and calls of the library.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub language: BTreeSet<String>,
}

const LISTS: &str = "lists";
pub const SHARED_FUNCTIONS: &str = "shared functions";

impl Needs {
    pub fn of(file: &File) -> Self {
        let own: HashSet<_> = file.functions().map(|function| function.name.as_str()).collect();
        let mut events = HashSet::default();
        for sentence in file.sentences() {
            sentence.walk(&mut |sentence| events.extend(sentence.events.iter().map(from_ref)));
        }
        let mut needs = Self::default();
        file.walk_expressions(&mut |expr| match &expr.kind {
            ExprKind::List(_) | ExprKind::Table(_) | ExprKind::Index(_) => add(&mut needs.language, LISTS),
            ExprKind::Call(name, _) if name.starts_with("shared ") => {
                add(&mut needs.language, SHARED_FUNCTIONS)
            }
            ExprKind::Call(name, _) if builtin(name).is_some() => {}
            ExprKind::Call(name, _) if events.contains(&from_ref(expr)) => add(&mut needs.events, name),
            ExprKind::Call(name, _) if own.contains(name.as_str()) => {}
            ExprKind::Call(name, _) if library(name).is_some() => add(&mut needs.language, name),
            ExprKind::Call(name, _) => add(&mut needs.functions, name),
            ExprKind::Constant(name) => add(&mut needs.constants, name),
            _ => {}
        });
        file.walk_statements(&mut |statement| {
            if let StmtKind::ForEach(_) = statement.kind {
                add(&mut needs.language, LISTS);
            }
        });
        needs
    }

    /// The format of a bundle with these needs. It is 2 only where 0.1.0 could not parse the scripts, so that it says
    /// why it refuses them. A call of the library may be its game's own, and if not, it refuses that by name.
    pub(super) fn format(&self) -> u32 {
        if [LISTS, SHARED_FUNCTIONS].iter().any(|grammar| self.language.contains(*grammar)) { 2 } else { 1 }
    }

    pub(super) fn include(&mut self, other: &Self) {
        other.functions.iter().for_each(|name| add(&mut self.functions, name));
        other.events.iter().for_each(|name| add(&mut self.events, name));
        other.constants.iter().for_each(|name| add(&mut self.constants, name));
        other.language.iter().for_each(|name| add(&mut self.language, name));
    }
}

fn add(names: &mut BTreeSet<String>, name: &str) {
    if !names.contains(name) {
        names.insert(name.into());
    }
}
