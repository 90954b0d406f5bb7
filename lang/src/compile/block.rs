//! Builds the syntax of one block, and reports where it does not agree with its definition.

use super::slot::adopt_statement;
use super::{Lowering, comments};
use crate::flat::Edit;
use crate::limits::MAX_DEPTH;
use crate::registry::{BlockDefinition, Misfit, Section, Target};
use crate::suggest::{did_you_mean, quoted};
use crate::syntax::{Expr, ExprKind, Origin, Stmt, StmtKind, count_tokens, parse_statements};
use crate::{Block, Diagnostic, Fix, Input};

/// What a draft calls in place of a block that cannot be compiled.
pub(crate) const MISSING_BLOCK: &str = "missing_block";

/// What a node of syntax costs in memory, beside its text.
pub(super) const NODE_BYTES: usize = 48;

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
                return self.report.add(origin, not_alone(definition));
            } else if slot.is_comment() {
                let text = self.typed_code(block, slot, origin);
                let lines = comments(Some(&text)).chain(text.trim().is_empty().then(|| "//".into()));
                body.extend(
                    lines.map(|text| Stmt::new(StmtKind::Comment { text, trailing: false }, origin.into())),
                );
            } else {
                body.extend(self.code(block, slot, origin, parse_statements));
                body[start..].iter_mut().for_each(|statement| adopt_statement(statement, origin));
            }
        } else if let Some(template) = definition.expression().filter(|_| definition.is_expression()) {
            let mut filled = self.fill(block, definition, origin);
            body.push(Stmt::new(StmtKind::Expr(self.instantiate(template, &mut filled)), origin.into()));
        } else {
            if definition.function.is_some() {
                self.report.add(origin, not_alone(definition));
            }
            body.extend(self.expand(block, definition, origin));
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
    pub(super) fn admit(
        &mut self,
        block: &'a Block,
        target: Target,
        origin: Origin,
    ) -> Option<&'a BlockDefinition> {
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
        for (id, row) in
            block.rows.iter().filter(|(id, _)| definition.slot(*id).is_none_or(|it| !it.ty.is_row()))
        {
            let message =
                format!("{} holds blocks in row {id}, but has no such row.", quoted(&definition.name));
            let edits = row.iter().filter_map(|inner| inner.uid.as_deref().map(Edit::trash)).collect();
            let fix = Some(Fix { label: "Remove them".into(), edits, replacement: None });
            let error =
                Diagnostic::error("unknown-slot", message).advise("The block's definition may have changed.");
            self.report.add(origin, Diagnostic { fix, ..error });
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

fn not_alone(definition: &BlockDefinition) -> Diagnostic {
    let message = format!("{} must be alone in a top-level sentence.", quoted(&definition.name));
    Diagnostic::error("misplaced", message)
}

pub(super) fn too_deep() -> Diagnostic {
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
