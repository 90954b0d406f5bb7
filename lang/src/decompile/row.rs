//! Turns expressions and statements into blocks. What no block can say goes into a code block.

use super::pattern::{Content, Match, Patterns, typed_value};
use crate::compile::{SHORT, comments};
use crate::limits::{MAX_DEPTH, MAX_TEXT_BYTES};
use crate::registry::{BlockDefinition, Section, SlotType, Target};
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

    pub fn event(&self, expr: &Expr, depth: usize) -> Block {
        let found = self.0.expression(expr, |definition| definition.event);
        found
            .and_then(|found| self.block(found, depth))
            .unwrap_or_else(|| code("code_event", print_expression(expr)))
    }

    pub fn value(&self, expr: &Expr, target: Target, depth: usize) -> Block {
        let find = |target| self.0.expression(expr, |definition| fits(definition, target));
        let has_block = || expr.as_literal().is_some() || find(Target::Slot(SlotType::Any)).is_some();
        find(target)
            .or_else(|| {
                self.0.adapter(expr).filter(|found| fits(found.pattern.definition, target) && has_block())
            })
            .and_then(|found| self.block(found, depth))
            .unwrap_or_else(|| code("code_value", print_expression(expr)))
    }

    pub fn statements(&self, mut list: &[Stmt], target: Target, depth: usize) -> Vec<Block> {
        // In WHEN, a block that is one expression would count as a condition.
        let allowed = |definition: &BlockDefinition| {
            fits(definition, target) && (target == THEN || !definition.is_expression())
        };
        let (mut blocks, mut unmatched) = (Vec::with_capacity(list.len()), Vec::new());
        while let [first, ..] = list {
            let found = self.0.statements(list, allowed);
            let length = found.as_ref().map_or(1, |found| found.pattern.definition.template.len());
            let found = found.and_then(|found| self.block(found, depth)).map(|block| (block, length));
            let Some((block, length)) = found.or_else(|| Some((self.comment(first)?, 1))) else {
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
    pub fn conditions<'b>(&self, mut expr: &'b Expr, first: usize) -> Vec<&'b Expr> {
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

    fn comment(&self, statement: &Stmt) -> Option<Block> {
        let pattern = self.0.comment?;
        let (mut block, slot) = (pattern.block(), pattern.definition.code_slot()?);
        block.set_input(slot.id, Input::Value(plain_comment(statement)?.into()));
        Some(block)
    }

    pub fn function(&self, function: &Function) -> Option<Block> {
        let found = self.0.function(function)?;
        let [name, parameters] = found.pattern.definition.function?;
        let mut block = self.block(found, 2)?;
        block.set_input(name, Input::Value(function.name.as_str().into()));
        block.set_input(parameters, Input::Value(function.parameters.join(", ").into()));
        Some(block)
    }

    /// Nothing, when the block would need inner blocks and there is no level left for them.
    fn block(&self, found: Match, depth: usize) -> Option<Block> {
        let mut block = found.pattern.block();
        block.inputs.reserve_exact(found.slots.len());
        for (slot, content) in found.slots {
            let inner = |expr: &Expr| self.value(expr, slot.ty.target(), depth + 1);
            match content {
                Content::Name(name) => drop(block.set_input(slot.id, Input::Value(name.into()))),
                Content::Value(expr) => {
                    let typed = typed_value(slot, expr).map(Input::Value);
                    block.set_input(
                        slot.id,
                        typed.or_else(|| (depth < MAX_DEPTH).then(|| Input::Block(inner(expr))))?,
                    );
                }
                _ if depth >= MAX_DEPTH => return None,
                Content::Values(values) => block.set_row(slot.id, values.iter().map(inner).collect()),
                Content::Entries(entries) => {
                    let table = |entry: &[Expr]| Expr::new(ExprKind::Table(entry.into()), At::default());
                    block.set_row(slot.id, entries.chunks(2).map(|entry| inner(&table(entry))).collect());
                }
                Content::Actions { statements, braces } => {
                    block.set_row(slot.id, self.statements(statements, THEN, depth + 1));
                    if !braces {
                        block.set_input(slot.id, Input::Value(SHORT.into()));
                    }
                }
            }
        }
        Some(block)
    }
}

/// The words of a comment, if a block or a note with those words would give it back.
pub(super) fn plain_comment(statement: &Stmt) -> Option<&str> {
    let StmtKind::Comment { text, .. } = &statement.kind else { return None };
    text.strip_prefix("// ").filter(|words| comments(Some(words)).eq([text.clone()]))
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
    Block { inputs: vec![(1, Input::Value(text.into()))], ..Block::of_kind(&format!("functions.{id}")) }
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
