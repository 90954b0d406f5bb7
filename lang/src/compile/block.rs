//! Builds the syntax of one block, by filling in its template.

use super::Lowering;
use super::slot::adopt_statement;
use crate::flat::Edit;
use crate::limits::{MAX_DEPTH, MAX_EXPRESSION_DEPTH};
use crate::registry::{BlockDefinition, Misfit, Section, Target};
use crate::suggest::{did_you_mean, quoted};
use crate::syntax::{Expr, ExprKind, Origin, Stmt, StmtKind, count_tokens, parse_statements};
use crate::{Block, Diagnostic, Input};

/// What a draft calls in place of a block that cannot be compiled.
pub(crate) const MISSING_BLOCK: &str = "missing_block";

/// What a node of syntax costs in memory, beside its text.
const NODE_BYTES: usize = 48;

/// A block's slots as syntax, ready for its template.
struct Filled {
    origin: Origin,
    slots: Vec<FilledSlot>,
}

struct FilledSlot {
    id: u16,
    expr: Option<Expr>,
    uses_left: usize,
}

impl<'a> Lowering<'a> {
    pub fn expression(&mut self, block: &'a Block, target: Target, parent: Origin) -> Expr {
        let origin = self.sites.add(parent, block.uid.as_deref(), None);
        let Some(definition) = self.admit(block, target, origin) else { return missing(block, origin) };
        let Some(template) = definition.expression() else { return missing(block, origin) };
        let mut filled = self.fill(block, definition, origin);
        self.instantiate(template, &mut filled)
    }

    pub(super) fn statements(
        &mut self,
        block: &'a Block,
        target: Target,
        parent: Origin,
        body: &mut Vec<Stmt>,
    ) {
        let start = body.len();
        let origin = self.sites.add(parent, block.uid.as_deref(), None);
        let Some(definition) = self.admit(block, target, origin) else {
            return body.push(Stmt::new(StmtKind::Expr(missing(block, origin)), origin.into()));
        };
        if let Some(slot) = definition.code_slot().filter(|_| !definition.is_expression()) {
            let origin = self.sites.add(origin, block.uid.as_deref(), Some(slot));
            if slot.is_file_code() {
                let message = format!("{} must be alone in a top-level sentence.", quoted(&definition.name));
                return self.report.add(origin, Diagnostic::error("misplaced", message));
            }
            body.extend(self.code(block, slot, origin, parse_statements));
            body[start..].iter_mut().for_each(|statement| adopt_statement(statement, origin));
        } else if let Some(template) = definition.expression() {
            let mut filled = self.fill(block, definition, origin);
            body.push(Stmt::new(StmtKind::Expr(self.instantiate(template, &mut filled)), origin.into()));
        } else {
            self.spend(origin, weight_of_code(&definition.output));
            let mut filled = self.fill(block, definition, origin);
            for mut statement in definition.template.iter().cloned() {
                statement.rewrite(origin, &mut |expr| *expr = self.instantiate(expr, &mut filled));
                body.push(statement);
            }
        }
        // A row has no blank lines and no comments beside its blocks, so neither would survive decompiling.
        for statement in &mut body[start..] {
            statement.gap = false;
            if let StmtKind::Comment { trailing, .. } = &mut statement.kind {
                *trailing = false;
            }
        }
    }

    /// Finds a block's definition, and reports where the block does not agree with it.
    fn admit(&mut self, block: &'a Block, target: Target, origin: Origin) -> Option<&'a BlockDefinition> {
        let Some(definition) = self.registry.definition(block) else {
            if self.report.has_room() {
                let kinds: Vec<_> = self
                    .registry
                    .blocks()
                    .map(|(category, block)| format!("{}.{}", category.id, block.id))
                    .collect();
                let hint = did_you_mean(&block.kind(), kinds.iter().map(String::as_str))
                    .or(Some("Put its definition back, or remove the block.".into()));
                let message = format!("This project has no block called {}.", quoted(&block.kind()));
                self.report.add(origin, Diagnostic::error("unknown-block", message).with_hint(hint));
            }
            return None;
        };
        if let Err(misfit) = definition.fits(target) {
            self.report.add(origin, misplaced(definition, misfit));
        }
        for (id, input) in block.inputs.iter().filter(|(id, _)| definition.slot(*id).is_none()) {
            let (held, removal) = match input {
                Input::Value(value) => {
                    (quoted(&value.to_string()), block.uid.as_ref().map(|uid| Edit::value(uid, id, None)))
                }
                Input::Block(inner) => ("a block".into(), inner.uid.as_deref().map(Edit::trash)),
            };
            let message =
                format!("{} holds {held} in slot {id}, but has no such slot.", quoted(&definition.name));
            let error =
                Diagnostic::error("unknown-slot", message).advise("The block's definition may have changed.");
            self.report.add(origin, Diagnostic { slot: Some(*id), ..error.with_edit("Remove it", removal) });
        }
        // Only defaults can nest deeper than a script does, and they may do so for ever.
        if self.depth >= MAX_DEPTH && self.budget >= 0 {
            self.report.add(origin, too_deep().advise("A slot's default block may lead back to itself."));
            self.budget = -1;
        }
        self.spend(origin, definition.output.len() * 2).then_some(definition)
    }

    fn fill(&mut self, block: &'a Block, definition: &'a BlockDefinition, origin: Origin) -> Filled {
        self.depth += 1;
        let slots = definition.slots().map(|slot| FilledSlot {
            id: slot.id,
            expr: Some(self.slot(block, slot, origin)),
            uses_left: slot.uses,
        });
        let filled = Filled { origin, slots: slots.collect() };
        self.depth -= 1;
        filled
    }

    fn instantiate(&mut self, template: &Expr, filled: &mut Filled) -> Expr {
        let origin = filled.origin;
        self.spend(origin, NODE_BYTES);
        let kind = match &template.kind {
            ExprKind::Slot(id) => return self.take(filled, *id).unwrap_or_else(|| zero(origin)),
            ExprKind::Call(name, arguments) => ExprKind::Call(
                name.clone(),
                arguments.iter().map(|each| self.instantiate(each, filled)).collect(),
            ),
            ExprKind::Unary(op, operand) => ExprKind::Unary(*op, Box::new(self.instantiate(operand, filled))),
            ExprKind::Binary(op, operands) => ExprKind::Binary(
                *op,
                Box::new(operands.each_ref().map(|each| self.instantiate(each, filled))),
            ),
            leaf => leaf.clone(),
        };
        let expr = Expr::new(kind, origin.into());
        if usize::from(expr.height) > MAX_EXPRESSION_DEPTH {
            self.report.add(origin, too_deep());
            return zero(origin);
        }
        expr
    }

    /// A slot's syntax: a copy, but for its last use.
    fn take(&mut self, filled: &mut Filled, id: u16) -> Option<Expr> {
        let slot = filled.slots.iter_mut().find(|slot| slot.id == id)?;
        slot.uses_left -= 1;
        if slot.uses_left == 0 {
            return slot.expr.take();
        }
        let expr = slot.expr.as_ref().filter(|_| self.budget >= 0)?;
        self.spend(filled.origin, weight(expr)).then(|| expr.clone())
    }
}

pub(super) fn weight(expr: &Expr) -> usize {
    let text = match &expr.kind {
        ExprKind::Name(name) | ExprKind::Constant(name) | ExprKind::Call(name, _) => name.len(),
        _ => expr.as_text().map_or(0, str::len),
    };
    NODE_BYTES + text + expr.operands().iter().map(weight).sum::<usize>()
}

/// Roughly, as two tokens make a node.
pub(super) fn weight_of_code(code: &str) -> usize {
    code.len() + count_tokens(code) * NODE_BYTES / 2
}

fn missing(block: &Block, origin: Origin) -> Expr {
    let kind = Expr::new(ExprKind::Literal(block.kind().into()), origin.into());
    Expr::new(ExprKind::Call(MISSING_BLOCK.into(), vec![kind]), origin.into())
}

pub(super) fn zero(origin: Origin) -> Expr {
    Expr::new(ExprKind::Literal(0.0.into()), origin.into())
}

fn too_deep() -> Diagnostic {
    Diagnostic::error("too-deep", "These blocks are nested too deeply.")
}

fn misplaced(definition: &BlockDefinition, misfit: Misfit) -> Diagnostic {
    let name = quoted(&definition.name);
    let message = match misfit {
        Misfit::OnlyIn(Section::Condition) => format!("{name} belongs in WHEN, not in THEN."),
        Misfit::OnlyIn(Section::Action) => format!("{name} belongs in THEN, not in WHEN."),
        Misfit::OnlyInSlots => format!("{name} only fits inside another block."),
        Misfit::OnlyInRows => format!("{name} does not fit inside another block."),
        Misfit::WrongType(wanted) => {
            format!("{name} gives {}, but this slot needs {}.", definition.returns.noun(), wanted.noun())
        }
    };
    Diagnostic::error("misplaced", message)
}
