//! What scripts ask of the game, so that an older game can refuse them before it runs any.

use std::collections::BTreeSet;
use std::ptr::from_ref;

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use crate::builtin::builtin;
use crate::syntax::{ExprKind, File};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Needs {
    /// The calls that are neither the language's nor the script's own.
    pub functions: BTreeSet<String>,
    /// Likewise for the calls on `events:` lines.
    pub events: BTreeSet<String>,
    /// Dotted names, such as `Pawns.Red`.
    pub constants: BTreeSet<String>,
}

impl Needs {
    pub fn of(file: &File) -> Self {
        let own: HashSet<_> = file.functions().map(|function| function.name.as_str()).collect();
        let mut events = HashSet::default();
        for sentence in file.sentences() {
            sentence.walk(&mut |sentence| events.extend(sentence.events.iter().map(from_ref)));
        }
        let mut needs = Self::default();
        file.walk_expressions(&mut |expr| match &expr.kind {
            ExprKind::Call(name, _) if builtin(name).is_some() => {}
            ExprKind::Call(name, _) if events.contains(&from_ref(expr)) => add(&mut needs.events, name),
            ExprKind::Call(name, _) if !own.contains(name.as_str()) => add(&mut needs.functions, name),
            ExprKind::Constant(name) => add(&mut needs.constants, name),
            _ => {}
        });
        needs
    }

    pub(super) fn include(&mut self, other: &Self) {
        other.functions.iter().for_each(|name| add(&mut self.functions, name));
        other.events.iter().for_each(|name| add(&mut self.events, name));
        other.constants.iter().for_each(|name| add(&mut self.constants, name));
    }
}

fn add(names: &mut BTreeSet<String>, name: &str) {
    if !names.contains(name) {
        names.insert(name.into());
    }
}
