//! What blocks teach about the calls that they emit, so that hand-written text gets the same help.

use foldhash::HashMap;

use super::{BlockDefinition, Slot};
use crate::builtin::{BUILTINS, Builtin};
use crate::syntax::{Expr, ExprKind};

#[derive(Debug, Clone, Default)]
pub(crate) struct Callable {
    pub builtin: Option<&'static Builtin>,
    /// Nobody wants it on every tick.
    pub once: bool,
    pub binds_it: bool,
    pub names: Vec<NameArgument>,
    /// The arguments that blocks pick from the project's lists, by index.
    pub ids: Vec<(usize, Slot)>,
}

/// An argument that holds a name.
#[derive(Debug, Clone)]
pub(crate) struct NameArgument {
    pub index: usize,
    pub kind: String,
    pub sets: bool,
}

pub(super) fn gather<'a>(blocks: impl Iterator<Item = &'a BlockDefinition>) -> HashMap<String, Callable> {
    let mut calls: HashMap<_, Callable> =
        BUILTINS.iter().map(|builtin| (builtin.name.to_owned(), builtin.into())).collect();
    for block in blocks {
        for statement in &block.template {
            statement.walk_expressions(&mut |expr| {
                if let Some((name, _)) = expr.as_call() {
                    calls.entry(name.to_owned()).or_default().learn(block, expr);
                }
            });
        }
    }
    calls
}

impl Callable {
    fn learn(&mut self, block: &BlockDefinition, call: &Expr) {
        let is_games = self.builtin.is_none();
        if is_games && block.expression().is_some_and(|whole| std::ptr::eq(whole, call)) {
            self.once |= block.once;
            self.binds_it |= block.provides.iter().any(|provided| provided == "it");
        }
        for (index, argument) in call.operands().iter().enumerate() {
            let ExprKind::Slot(id) = argument.kind else { continue };
            let Some(slot) = block.slot(id) else { continue };
            let is_named = self.names.iter().any(|name| name.index == index);
            if let Some(kind) = slot.holds.as_ref().filter(|_| is_games && !is_named) {
                self.names.push(NameArgument { index, kind: kind.clone(), sets: slot.sets });
            }
            if slot.ty.is_listed() && !is_named && self.ids.iter().all(|(known, _)| *known != index) {
                self.ids.push((index, slot.clone()));
            }
        }
    }
}

impl From<&'static Builtin> for Callable {
    fn from(builtin: &'static Builtin) -> Self {
        let name = |(index, kind, sets): (usize, &str, bool)| NameArgument { index, kind: kind.into(), sets };
        let names = builtin.names.map(name).into_iter().collect();
        Self {
            builtin: Some(builtin),
            once: builtin.name == "spawn",
            binds_it: builtin.binds_it,
            names,
            ids: Vec::new(),
        }
    }
}
