//! Turns expressions and statements into blocks. What no block can say goes into a code block.

use super::pattern::{Match, Patterns, typed_value};
use crate::limits::{MAX_DEPTH, MAX_TEXT_BYTES};
use crate::registry::{BlockDefinition, Section, Target};
use crate::syntax::*;
use crate::{Block, Input, Registry};

pub(super) const WHEN: Target = Target::Row(Section::Condition);
pub(super) const THEN: Target = Target::Row(Section::Action);

/// `depth` is always the level at which the block being made will stand.
pub(super) struct Rows<'a>(Patterns<'a>);

impl<'a> Rows<'a> {
    pub fn new(registry: &'a Registry) -> Self {
        Self(Patterns::new(registry))
    }

    pub fn event(&self, expr: &'a Expr, depth: usize) -> Block {
        let found = self.0.expression(expr, |definition| definition.event);
        found
            .and_then(|found| self.block(found, depth))
            .unwrap_or_else(|| code("code_event", print_expression(expr)))
    }

    pub fn value(&self, expr: &'a Expr, target: Target, depth: usize) -> Block {
        let found = self.0.expression(expr, |definition| fits(definition, target));
        found
            .and_then(|found| self.block(found, depth))
            .unwrap_or_else(|| code("code_value", print_expression(expr)))
    }

    pub fn statements(&self, mut list: &'a [Stmt], target: Target, depth: usize) -> Vec<Block> {
        // In WHEN, a block that is one expression would count as a condition.
        let allowed = |definition: &BlockDefinition| {
            fits(definition, target) && (target == THEN || !definition.is_expression())
        };
        let (mut blocks, mut unmatched) = (Vec::with_capacity(list.len()), Vec::new());
        while let [first, ..] = list {
            let found = self.0.statements(list, allowed);
            let length = found.as_ref().map_or(1, |found| found.pattern.definition.template.len());
            let Some(block) = found.and_then(|found| self.block(found, depth)) else {
                unmatched.push(print_statement(first));
                list = &list[1..];
                continue;
            };
            blocks.extend(code_blocks("code", unmatched.drain(..), "\n"));
            blocks.push(block);
            list = &list[length..];
        }
        blocks.extend(code_blocks("code", unmatched, "\n"));
        blocks
    }

    /// Splits `a and b and c` into the blocks of a row, of which the first spans `first` conditions at least.
    pub fn conditions(&self, mut expr: &'a Expr, first: usize) -> Vec<&'a Expr> {
        let (mut conditions, mut left) = (Vec::new(), conjuncts(expr));
        while let ExprKind::Binary(BinaryOp::And, operands) = &expr.kind
            && left > first
            && !self.0.expression(expr, |it| fits(it, WHEN)).is_some_and(|found| found.pattern.is_compound())
        {
            conditions.push(&operands[1]);
            (expr, left) = (&operands[0], left - 1);
        }
        conditions.push(expr);
        conditions.reverse();
        conditions
    }

    /// Nothing, when the block would need inner blocks and there is no level left for them.
    fn block(&self, found: Match<'a, 'a>, depth: usize) -> Option<Block> {
        let mut block = found.pattern.block();
        block.inputs.reserve_exact(found.slots.len());
        for (slot, expr) in found.slots {
            let input = match typed_value(slot, expr) {
                Some(value) => Input::Value(value),
                None if depth < MAX_DEPTH => Input::Block(self.value(expr, Target::Slot(slot.ty), depth + 1)),
                None => return None,
            };
            block.set_input(slot.id, input);
        }
        Some(block)
    }
}

fn fits(definition: &BlockDefinition, target: Target) -> bool {
    !definition.event && definition.fits(target).is_ok()
}

/// How many conditions are joined by `and`, from the left.
pub(super) fn conjuncts(expr: &Expr) -> usize {
    match &expr.kind {
        ExprKind::Binary(BinaryOp::And, operands) => 1 + conjuncts(&operands[0]),
        _ => 1,
    }
}

fn code(id: &str, text: String) -> Block {
    Block {
        uid: None,
        category: "functions".into(),
        id: id.into(),
        inputs: vec![(1, Input::Value(text.into()))],
    }
}

/// As few code blocks as can hold the pieces.
pub(super) fn code_blocks(id: &str, pieces: impl IntoIterator<Item = String>, separator: &str) -> Vec<Block> {
    let mut texts: Vec<String> = Vec::new();
    for piece in pieces {
        match texts.last_mut() {
            Some(text) if text.len() + separator.len() + piece.len() <= MAX_TEXT_BYTES => {
                text.extend([separator, &piece])
            }
            _ => texts.push(piece),
        }
    }
    texts.into_iter().map(|text| code(id, text)).collect()
}
