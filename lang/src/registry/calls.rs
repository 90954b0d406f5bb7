//! What blocks teach about the calls that they emit, so that hand-written text gets the same help.

use foldhash::HashMap;

use super::{BlockDefinition, Slot, SlotType, slot_in};
use crate::builtin::{BUILTINS, Builtin, LIBRARY};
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
    /// The texts that dropdowns offer for an argument, by index. None where some block lets any value in.
    pub choices: Vec<Option<Vec<String>>>,
    /// How many values the blocks give it. None if one gives it any number.
    pub counts: Option<Vec<usize>>,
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
        BUILTINS.iter().chain(LIBRARY).map(|builtin| (builtin.name.to_owned(), builtin.into())).collect();
    for block in blocks {
        for statement in &block.template {
            statement.walk_expressions(&mut |expr| {
                if let Some((name, _)) = expr.as_call().filter(|(name, _)| slot_in(name).is_none()) {
                    let fresh = || Callable { counts: Some(Vec::new()), ..Callable::default() };
                    calls.entry(name.to_owned()).or_insert_with(fresh).learn(block, expr);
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
        self.counts.iter_mut().for_each(|counts| counts.push(call.operands().len()));
        for (index, argument) in call.operands().iter().enumerate() {
            if is_games {
                self.learn_choices(index, argument, argument.as_slot().and_then(|id| block.slot(id)));
            }
            let ExprKind::Slot(id) = argument.kind else { continue };
            let Some(slot) = block.slot(id) else { continue };
            let is_named = self.names.iter().any(|name| name.index == index);
            if let Some(kind) = slot.holds.as_ref().filter(|_| is_games && !is_named) {
                self.names.push(NameArgument { index, kind: kind.clone(), sets: slot.sets });
            }
            if slot.ty.is_listed() && !is_named && self.ids.iter().all(|(known, _)| *known != index) {
                self.ids.push((index, slot.clone()));
            }
            if slot.ty == SlotType::Values {
                self.counts = None;
            }
        }
    }

    fn learn_choices(&mut self, index: usize, argument: &Expr, slot: Option<&Slot>) {
        if index == self.choices.len() {
            self.choices.push(Some(Vec::new()));
        }
        match (&mut self.choices[index], slot) {
            (Some(known), Some(slot)) if slot.ty == SlotType::Enum => {
                let texts = slot
                    .options
                    .iter()
                    .filter_map(|it| it.expr.as_ref().map_or(Some(&*it.id), Expr::as_text));
                known.extend(texts.map(str::to_owned));
            }
            (Some(known), None) if !known.is_empty() => known.extend(argument.as_text().map(str::to_owned)),
            (known, Some(_)) => *known = None,
            _ => {}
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
            ..Self::default()
        }
    }
}
