//! What blocks teach about the calls that they emit, so that hand-written text gets the same help.

use foldhash::HashMap;

use super::BlockDefinition;
use crate::builtin::{BUILTINS, Builtin};
use crate::syntax::ExprKind;

#[derive(Debug, Clone, Default)]
pub(crate) struct Callable {
    pub builtin: Option<&'static Builtin>,
    pub event: bool,
    pub once: bool,
    pub binds_it: bool,
    pub names: Vec<NameArgument>,
}

/// An argument that holds a name.
#[derive(Debug, Clone)]
pub(crate) struct NameArgument {
    pub index: usize,
    pub kind: String,
    pub sets: bool,
}

pub(super) fn gather<'a>(blocks: impl Iterator<Item = &'a BlockDefinition>) -> HashMap<String, Callable> {
    let mut calls: HashMap<_, _> =
        BUILTINS.iter().map(|builtin| (builtin.name.to_owned(), builtin.into())).collect();
    for block in blocks {
        for statement in &block.template {
            statement.walk_expressions(&mut |expr| {
                let Some((name, arguments)) = expr.as_call() else { return };
                let callable: &mut Callable = calls.entry(name.to_owned()).or_default();
                let is_whole = block.expression().is_some_and(|whole| std::ptr::eq(whole, expr));
                // A whiteboard write may be part of a one-shot block without being one itself.
                callable.once |= is_whole && block.once && (callable.builtin.is_none() || name == "spawn");
                if callable.builtin.is_some() {
                    return;
                }
                callable.event |= is_whole && block.event;
                callable.binds_it |= is_whole && block.provides.iter().any(|provided| provided == "it");
                for (index, argument) in arguments.iter().enumerate() {
                    if let ExprKind::Slot(id) = argument.kind
                        && let Some(slot) = block.slot(id)
                        && let Some(kind) = &slot.holds
                        && callable.names.iter().all(|name| name.index != index)
                    {
                        callable.names.push(NameArgument { index, kind: kind.clone(), sets: slot.sets });
                    }
                }
            });
        }
    }
    calls
}

impl From<&'static Builtin> for Callable {
    fn from(builtin: &'static Builtin) -> Self {
        let name = |(index, kind, sets): (usize, &str, bool)| NameArgument { index, kind: kind.into(), sets };
        let names = builtin.names.map(name).into_iter().collect();
        Self { builtin: Some(builtin), event: builtin.event, once: false, binds_it: builtin.binds_it, names }
    }
}
