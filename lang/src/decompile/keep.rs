//! Decompiles a row so that it keeps the blocks that the edited text still says.
//!
//! Several rows of blocks can compile to the same text, so plain decompiling would swap blocks that nobody touched.

use std::ops::Range;

use super::row::{Rows, THEN, WHEN, conjuncts};
use super::split_when;
use crate::align::{align, shared};
use crate::compile::Lowering;
use crate::registry::{Slot, SlotType};
use crate::syntax::{self, Expr, Origin, Stmt, print_expression, print_statement};
use crate::{Block, Input, Registry};

/// A block, and each statement or expression that it compiles to.
type Printed<'a> = (&'a Block, Vec<String>);

pub(super) struct Keeper<'a> {
    pub registry: &'a Registry,
    pub rows: Rows<'a>,
}

impl<'a> Keeper<'a> {
    pub fn lowering<'b>(&self) -> Lowering<'b>
    where
        'a: 'b,
    {
        Lowering::new(self.registry, None)
    }

    pub fn then(&self, base: &[Block], statements: &'a [Stmt], depth: usize) -> Vec<Block> {
        let base: Vec<_> = base.iter().map(|block| self.print_statements(block)).collect();
        let texts = statements.iter().map(print_statement).collect();
        self.row(&base, texts, |range| self.rows.statements(&statements[range], THEN, depth))
    }

    pub fn when(&self, base: &[Block], sentence: &'a syntax::Sentence, depth: usize) -> Vec<Block> {
        // The text has the events first, then any statements, and then the conditions.
        let group = |block: &Block| match self.registry.definition(block) {
            Some(definition) if definition.event => 0,
            Some(definition) if !definition.is_expression() => 1,
            _ => 2,
        };
        let members = |wanted| base.iter().filter(move |block| group(block) == wanted);
        let expression = |block| self.lowering().expression(block, WHEN, Origin::default());
        let expressions = |wanted, exprs: Vec<&'a Expr>, make: &dyn Fn(&'a Expr) -> Block| {
            let base: Vec<_> =
                members(wanted).map(|block| (block, vec![print_expression(&expression(block))])).collect();
            let texts = exprs.iter().copied().map(print_expression).collect();
            self.row(&base, texts, |range| exprs[range].iter().copied().map(make).collect())
        };
        let (statements, condition) = split_when(sentence);
        let first = members(2).next().map_or(1, |block| conjuncts(&expression(block)));
        let conditions = condition.map_or(Vec::new(), |condition| self.rows.conditions(condition, first));
        let mut groups = [
            expressions(0, sentence.events.iter().collect(), &|event| self.rows.event(event, depth)),
            self.row(
                &members(1).map(|block| self.print_statements(block)).collect::<Vec<_>>(),
                statements.iter().map(print_statement).collect(),
                |range| self.rows.statements(&statements[range], WHEN, depth),
            ),
            expressions(2, conditions, &|condition| self.rows.value(condition, WHEN, depth)),
        ]
        .map(Vec::into_iter);

        // The row may mix the three in any way, and does so as it did before.
        let kept: foldhash::HashSet<_> = groups
            .iter()
            .flat_map(|blocks| blocks.as_slice())
            .filter_map(|block| block.uid.clone())
            .collect();
        let mut row = Vec::new();
        for old in base.iter().filter(|old| old.uid.as_ref().is_some_and(|uid| kept.contains(uid))) {
            let blocks = &mut groups[group(old)];
            let new = blocks.as_slice().iter().take_while(|block| block.uid.is_none()).count();
            row.extend(blocks.take(new + 1));
        }
        row.extend(groups.into_iter().flatten());
        row
    }

    fn print_statements<'b>(&self, block: &'b Block) -> Printed<'b> {
        (
            block,
            self.lowering()
                .then(std::slice::from_ref(block), Origin::default())
                .iter()
                .map(print_statement)
                .collect(),
        )
    }

    fn row(
        &self,
        base: &[Printed],
        texts: Vec<String>,
        decompile: impl Fn(Range<usize>) -> Vec<Block>,
    ) -> Vec<Block> {
        let pieces =
            base.iter().enumerate().flat_map(|(at, (_, texts))| texts.iter().map(move |text| (at, text)));
        let (owners, old): (Vec<_>, Vec<_>) = pieces.unzip();
        let pairs = align(&old, &texts.iter().collect::<Vec<_>>(), |_, _| 0);

        // A block is unchanged when all of its text is still there in one piece.
        let (mut row, mut was) = (Vec::new(), Vec::new());
        let (mut changed_from, mut at) = (0, 0);
        while at <= texts.len() {
            let whole =
                pairs.get(at).copied().flatten().filter(|&old| old == 0 || owners[old - 1] != owners[old]);
            let unchanged = whole.filter(|&old| {
                (0..base[owners[old]].1.len()).all(|step| pairs.get(at + step) == Some(&Some(old + step)))
            });
            if unchanged.is_some() || at == texts.len() {
                row.extend(decompile(changed_from..at));
                was.resize(row.len(), None);
            }
            match unchanged.map(|old| owners[old]) {
                Some(owner) => {
                    row.push(base[owner].0.clone());
                    was.push(Some(owner));
                    at += base[owner].1.len();
                    changed_from = at;
                }
                None => at += 1,
            }
        }

        let likeness = |old: usize, new: usize| self.likeness(base[old].0, &row[new]);
        let pairs = align(&(0..base.len()).map(Some).collect::<Vec<_>>(), &was, likeness);
        for ((block, was), pair) in row.iter_mut().zip(was).zip(pairs) {
            if let (None, Some(old)) = (was, pair) {
                self.inherit(base[old].0, block);
            }
        }
        row
    }

    fn likeness(&self, old: &Block, new: &Block) -> usize {
        if old.same_kind(new) { 1 + shared(self.slot_texts(old), self.slot_texts(new)) } else { 0 }
    }

    fn slots(&self, block: &Block) -> impl Iterator<Item = &'a Slot> + use<'a> {
        self.registry.definition(block).into_iter().flat_map(|definition| definition.slots())
    }

    fn slot_texts(&self, block: &Block) -> impl Iterator<Item = (u16, String)> {
        self.slots(block).filter(|slot| !slot.ty.is_row()).map(|slot| match (slot.ty, block.input(slot.id)) {
            (SlotType::Code, Some(Input::Value(code))) => (slot.id, code.to_string()),
            _ => (slot.id, print_expression(&self.lowering().slot(block, slot, Origin::default()))),
        })
    }

    /// Makes a changed block the old one, with only those slots changed whose text is.
    fn inherit(&self, old: &Block, new: &mut Block) {
        let unchanged: Vec<_> =
            self.slot_texts(old).zip(self.slot_texts(new)).filter(|(old, new)| old == new).collect();
        let changed = std::mem::replace(new, old.clone());
        for slot in self.slots(old).filter(|slot| slot.ty.is_row()) {
            new.inputs.retain(|(id, _)| *id != slot.id);
            new.set_row(slot.id, self.inherit_row(old.row(slot.id), changed.row(slot.id)));
        }
        for (slot, mut input) in changed.inputs {
            if unchanged.iter().any(|((id, _), _)| *id == slot) {
                continue;
            }
            if let (Some(Input::Block(old)), Input::Block(new)) = (old.input(slot), &mut input)
                && old.same_kind(new)
            {
                self.inherit(old, new);
            }
            new.set_input(slot, input);
        }
    }

    pub fn inherit_row(&self, old: &[Block], new: &[Block]) -> Vec<Block> {
        let [was, is] =
            [old, new].map(|row| Vec::from_iter(row.iter().map(|it| self.print_statements(it).1)));
        let pairs = align(&was, &is, |before, after| self.likeness(&old[before], &new[after]));
        let blocks = new.iter().zip(is).zip(pairs).map(|((block, text), pair)| match pair {
            Some(at) if was[at] == text => old[at].clone(),
            _ => {
                let mut block = block.clone();
                pair.into_iter().for_each(|at| self.inherit(&old[at], &mut block));
                block
            }
        });
        blocks.collect()
    }
}
